package kafkarf.format;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/** A whole cluster as one JSON file. It holds no address, credential or time. */
public final class SnapshotFile {
  private record Shape(
      @Nullable String clusterId,
      List<String> unknown,
      List<BrokerShape> brokers,
      List<TopicShape> topics,
      List<PartitionShape> partitions) {}

  private record BrokerShape(
      int id, @Nullable String rack, boolean up, @Nullable Disk disk, boolean throttled) {}

  private record TopicShape(
      String name,
      @Nullable String id,
      int partitions,
      @Nullable Integer minIsr,
      boolean managedPlacement,
      boolean throttled,
      boolean markedForDeletion) {}

  private record PartitionShape(
      String topic,
      int partition,
      @Nullable Integer leader,
      List<Integer> replicas,
      List<Integer> isr,
      List<Integer> adding,
      List<Integer> removing,
      List<Integer> elr,
      @Nullable Long bytes) {}

  private SnapshotFile() {}

  /** Whether a file is empty or an earlier snapshot. */
  public static boolean mayReplace(Path file) {
    return file.toFile().length() == 0 || Stored.Kind.SNAPSHOT.labels(file);
  }

  public static String write(ClusterState cluster) {
    Iterable<Object> partitions =
        () ->
            cluster.topics().stream()
                .flatMap(topic -> topic.partitions().stream().map(p -> partition(topic, p)))
                .iterator();
    return Stored.Kind.SNAPSHOT.document(
        Json.object(
            "cluster_id",
            cluster.id(),
            "unknown",
            new TreeSet<>(cluster.gaps()),
            "brokers",
            Json.each(
                cluster.brokers().all(),
                b ->
                    Json.object(
                        "id",
                        b.id(),
                        "rack",
                        b.rack(),
                        "up",
                        b.up(),
                        "disk",
                        disk(b.disk()),
                        "throttled",
                        b.throttled())),
            "topics",
            Json.each(cluster.topics(), SnapshotFile::topic),
            "partitions",
            partitions));
  }

  static @Nullable Object disk(@Nullable Disk disk) {
    return disk == null
        ? null
        : Json.object("total_bytes", disk.totalBytes(), "used_bytes", disk.usedBytes());
  }

  private static Object topic(Topic topic) {
    TopicSettings settings = topic.settings();
    return Json.object(
        "name",
        topic.name(),
        "id",
        topic.id(),
        "partitions",
        topic.partitions().size(),
        "min_isr",
        settings.minIsrKnown() ? settings.minIsr() : null,
        "managed_placement",
        settings.managedPlacement(),
        "throttled",
        settings.throttled(),
        "marked_for_deletion",
        settings.markedForDeletion());
  }

  private static Object partition(Topic topic, Partition p) {
    return Json.object(
        "topic",
        topic.name(),
        "partition",
        p.index(),
        "leader",
        p.hasLeader() ? p.leader() : null,
        "replicas",
        p.replicas(),
        "isr",
        p.isr(),
        "adding",
        p.adding(),
        "removing",
        p.removing(),
        "elr",
        p.elr(),
        "bytes",
        p.bytes() < 0 ? null : p.bytes());
  }

  public static ClusterState read(Input input) {
    return Stored.read(
        input,
        Stored.Kind.SNAPSHOT,
        Shape.class,
        SnapshotFile::clusterOf,
        "Take it again with: kafka-rf snapshot --bootstrap-server HOST:PORT --out FILE");
  }

  private static ClusterState clusterOf(Shape shape) {
    Map<String, List<Partition>> partitions = new HashMap<>();
    for (PartitionShape p : shape.partitions()) {
      partitions
          .computeIfAbsent(p.topic(), name -> new ArrayList<>())
          .add(
              new Partition(
                  p.partition(),
                  Objects.requireNonNullElse(p.leader(), Partition.NO_LEADER),
                  Replicas.of(p.replicas()),
                  Replicas.of(p.isr()),
                  Replicas.of(p.adding()),
                  Replicas.of(p.removing()),
                  Replicas.of(p.elr()),
                  Objects.requireNonNullElse(p.bytes(), Partition.UNKNOWN_SIZE)));
    }
    List<Topic> topics = new ArrayList<>();
    for (TopicShape t : shape.topics()) {
      List<Partition> own = partitions.remove(t.name());
      if (own == null || own.size() != t.partitions()) {
        throw new IllegalArgumentException(
            "topic "
                + Words.quote(t.name())
                + " does not have its "
                + t.partitions()
                + " partitions");
      }
      own.sort(Comparator.comparingInt(Partition::index));
      topics.add(
          new Topic(
              t.name(),
              t.id(),
              own,
              new TopicSettings(
                  Objects.requireNonNullElse(t.minIsr(), TopicSettings.UNKNOWN_MIN_ISR),
                  t.managedPlacement(),
                  t.throttled(),
                  t.markedForDeletion())));
    }
    if (!partitions.isEmpty()) {
      throw new IllegalArgumentException("it has partitions of a topic that it does not list");
    }
    Brokers brokers =
        new Brokers(
            shape.brokers().stream()
                .map(b -> new Broker(b.id(), b.rack(), b.up(), b.disk(), b.throttled()))
                .toList());
    return new ClusterState(
        shape.clusterId(),
        brokers,
        topics,
        shape.unknown().stream()
            .map(gap -> Stored.constant(ClusterState.Gap.class, gap))
            .collect(Collectors.toSet()));
  }
}
