/** The {@code Cluster} port on Kafka's {@code Admin} client, and the only user of kafka-clients. */
@NullMarked
package kafkarf.kafka;

import org.jspecify.annotations.NullMarked;
