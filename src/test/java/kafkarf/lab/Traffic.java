package kafkarf.lab;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.NotEnoughReplicasAfterAppendException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * An acks=all producer that writes keyed, numbered records until it is closed. It never retries, so
 * every refusal shows.
 */
public final class Traffic implements AutoCloseable {
  private record Acknowledged(String key, String value, TopicPartition partition, long offset) {}

  private final String bootstrap;
  private final List<String> topics;
  private final KafkaProducer<String, String> producer;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Queue<Acknowledged> acknowledged = new ConcurrentLinkedQueue<>();
  private final AtomicInteger refused = new AtomicInteger();
  private final Future<?> sending;
  private int sent;

  /** Sends twenty records a second to each topic. */
  public Traffic(String bootstrap, String... topics) {
    this.bootstrap = bootstrap;
    this.topics = List.of(topics);
    producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                bootstrap,
                "acks",
                "all",
                "retries",
                0,
                "enable.idempotence",
                false,
                "linger.ms",
                5,
                "max.in.flight.requests.per.connection",
                1,
                "request.timeout.ms",
                10_000,
                "delivery.timeout.ms",
                15_000),
            new StringSerializer(),
            new StringSerializer());
    sending =
        timer.scheduleWithFixedDelay(
            () -> this.topics.forEach(this::send), 0, 50, TimeUnit.MILLISECONDS);
    awaitMore();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  private void send(String topic) {
    String key = topic + "-" + sent % 31;
    String value = Integer.toString(sent++);
    producer.send(
        new ProducerRecord<>(topic, key, value),
        (RecordMetadata where, Exception error) -> {
          if (error == null) {
            acknowledged.add(
                new Acknowledged(
                    key, value, new TopicPartition(topic, where.partition()), where.offset()));
          } else if (error instanceof NotEnoughReplicasException
              || error instanceof NotEnoughReplicasAfterAppendException) {
            refused.incrementAndGet();
          }
        });
  }

  /** Waits for ten more acknowledgements from each topic. */
  public void awaitMore() {
    int before = acknowledged.size();
    for (String topic : topics) {
      Wait.until(
          "records of " + topic + " are acknowledged",
          () ->
              acknowledged.stream()
                      .skip(before)
                      .filter(record -> record.partition().topic().equals(topic))
                      .count()
                  >= 10);
    }
  }

  /** Writes refused for too few in-sync replicas. */
  public int refused() {
    return refused.get();
  }

  /**
   * Stops, and checks that each acknowledged record is where it was said to be, and each key in one
   * partition, in order. Returns their number.
   */
  public int assertNothingLost() {
    close();
    Map<String, String> stored = readAll();
    Map<String, Acknowledged> latest = new HashMap<>();
    for (Acknowledged record : acknowledged) {
      assertThat(stored.get(record.partition() + "@" + record.offset()))
          .as("%s", record)
          .isEqualTo(record.key() + "=" + record.value());
      Acknowledged before = latest.put(record.key(), record);
      if (before != null) {
        assertThat(record.partition()).isEqualTo(before.partition());
        assertThat(record.offset() > before.offset())
            .isEqualTo(Integer.parseInt(record.value()) > Integer.parseInt(before.value()));
      }
    }
    return acknowledged.size();
  }

  private Map<String, String> readAll() {
    Map<String, String> stored = new HashMap<>();
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                bootstrap,
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                50),
            new StringDeserializer(),
            new StringDeserializer())) {
      Map<TopicPartition, LongSummaryStatistics> offsets =
          acknowledged.stream()
              .collect(groupingBy(Acknowledged::partition, summarizingLong(Acknowledged::offset)));
      consumer.assign(offsets.keySet());
      offsets.forEach((partition, range) -> consumer.seek(partition, range.getMin()));
      Wait.until(
          "every acknowledged record is read",
          () -> {
            for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(200))) {
              stored.put(
                  new TopicPartition(record.topic(), record.partition()) + "@" + record.offset(),
                  record.key() + "=" + record.value());
            }
            return offsets.entrySet().stream()
                .allMatch(range -> consumer.position(range.getKey()) > range.getValue().getMax());
          });
    }
    return stored;
  }

  @Override
  public void close() {
    sending.cancel(false);
    timer.shutdown();
    TestFiles.unchecked(() -> timer.awaitTermination(1, TimeUnit.MINUTES));
    producer.close(Duration.ofSeconds(20));
  }
}
