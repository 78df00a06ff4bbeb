/**
 * Writes, and how Kafka charges them to a replication throttle: what can start, what catches up,
 * and when it ends. Pure.
 */
package kafkarf.rollout.traffic;
