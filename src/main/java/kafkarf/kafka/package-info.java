/**
 * The {@code Cluster} port on Kafka's {@code Admin} client. It uses {@code run} and {@code model},
 * and is the only user of kafka-clients.
 */
@NullMarked
package kafkarf.kafka;

import org.jspecify.annotations.NullMarked;
