/** What a run is asked to do, what it observes, and where each of its partitions stands. */
@NullMarked
package kafkarf.rollout.state;

import org.jspecify.annotations.NullMarked;
