/**
 * The records that are stored between runs: each plan's goal and limits, and the settings borrowed
 * from a cluster.
 */
@NullMarked
package kafkarf.rollout.records;

import org.jspecify.annotations.NullMarked;
