/** Judges how far a plan has come, whether it is done, and which settings are left over. */
@NullMarked
package kafkarf.rollout.status;

import org.jspecify.annotations.NullMarked;
