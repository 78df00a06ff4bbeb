/**
 * Decides how a plan runs: from the plan, the run record, a look at the cluster and the limits to
 * the next actions, as data. It does no I/O and reads no clock, and uses {@code guard} and {@code
 * model}.
 */
@NullMarked
package kafkarf.rollout;

import org.jspecify.annotations.NullMarked;
