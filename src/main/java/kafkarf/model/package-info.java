/** The cluster and the plan, as immutable values that cannot hold an invalid state. */
@NullMarked
package kafkarf.model;

import org.jspecify.annotations.NullMarked;
