/** The guards: pure checks that a change is safe, shared by planning, checking and running. */
@NullMarked
package kafkarf.plan.guard;

import org.jspecify.annotations.NullMarked;
