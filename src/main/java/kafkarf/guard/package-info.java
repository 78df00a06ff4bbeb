/**
 * The guards: pure checks that a change is safe, shared by planning, checking and running. It uses
 * only {@code model}.
 */
@NullMarked
package kafkarf.guard;

import org.jspecify.annotations.NullMarked;
