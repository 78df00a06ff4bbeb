/** What outlives a process: the record of each plan, and the settings borrowed from a cluster. */
@NullMarked
package kafkarf.rollout.records;

import org.jspecify.annotations.NullMarked;
