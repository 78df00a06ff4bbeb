/**
 * Decides what a run of a plan does next. It takes the plan, the stored records and an observation
 * of the cluster, and returns the actions as data. Neither this package nor those under it do I/O
 * or read a clock.
 */
@NullMarked
package kafkarf.rollout;

import org.jspecify.annotations.NullMarked;
