/**
 * Measures producers' writes and models how Kafka charges them to a replication throttle, to tell
 * which copies can start, whether they catch up, and when they end. Does no I/O.
 */
@NullMarked
package kafkarf.rollout.traffic;

import org.jspecify.annotations.NullMarked;
