/**
 * Decides how a plan runs: from the plan, the run record and an observation to the next actions, as
 * data. It does no I/O and reads no clock, and nor do the packages under it.
 */
@NullMarked
package kafkarf.rollout;

import org.jspecify.annotations.NullMarked;
