package kafkarf.lab;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * An acks=all producer that writes so many bytes a second, spread evenly over a topic's partitions,
 * until it is closed. It times each write.
 */
public final class WriteLoad implements AutoCloseable {
  private static final int RECORDS_A_SECOND = 100;

  private final KafkaProducer<byte[], byte[]> producer;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Queue<Double> millis = new ConcurrentLinkedQueue<>();
  private final Future<?> sending;
  private int sent;

  /** In batches, so that the rate holds when a busy machine is slow to acknowledge. */
  public WriteLoad(String bootstrap, String topic, long bytesPerSecond) {
    this(bootstrap, topic, bytesPerSecond, 500_000, 30);
  }

  /** Sends each record at once, for timing the writes. */
  public static WriteLoad unbatched(String bootstrap, String topic, long bytesPerSecond) {
    return new WriteLoad(bootstrap, topic, bytesPerSecond, 16_384, 0);
  }

  private WriteLoad(
      String bootstrap, String topic, long bytesPerSecond, int batchBytes, int lingerMillis) {
    producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                bootstrap,
                "acks",
                "all",
                "batch.size",
                batchBytes,
                "linger.ms",
                lingerMillis,
                "enable.idempotence",
                false),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    int partitions = producer.partitionsFor(topic).size();
    byte[] value = new byte[(int) (bytesPerSecond / RECORDS_A_SECOND)];
    sending =
        timer.scheduleAtFixedRate(
            () -> send(topic, partitions, value),
            0,
            1000 / RECORDS_A_SECOND,
            TimeUnit.MILLISECONDS);
    Wait.until("the writes flow", () -> millis.size() >= RECORDS_A_SECOND / 2);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  private void send(String topic, int partitions, byte[] value) {
    long start = System.nanoTime();
    // Few keys, so that a compacted topic has something to remove.
    byte[] key = {(byte) (sent % 7)};
    producer.send(
        new ProducerRecord<>(topic, sent++ % partitions, key, value),
        (where, error) -> millis.add((System.nanoTime() - start) / 1e6));
  }

  /** The 99th percentile of the writes since the last call, in milliseconds. */
  public double takeP99() {
    List<Double> sorted =
        Stream.generate(millis::poll).takeWhile(Objects::nonNull).sorted().toList();
    return sorted.get(sorted.size() * 99 / 100);
  }

  @Override
  public void close() {
    sending.cancel(false);
    timer.shutdown();
    TestFiles.unchecked(() -> timer.awaitTermination(1, TimeUnit.MINUTES));
    producer.close(Duration.ofSeconds(1));
  }
}
