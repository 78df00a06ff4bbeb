/** How far a plan has come, and what is left over. */
@NullMarked
package kafkarf.rollout.status;

import org.jspecify.annotations.NullMarked;
