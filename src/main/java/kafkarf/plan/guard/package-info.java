/**
 * The guards: checks that a change is safe, shared by planning, checking and running. This package
 * does no I/O.
 */
@NullMarked
package kafkarf.plan.guard;

import org.jspecify.annotations.NullMarked;
