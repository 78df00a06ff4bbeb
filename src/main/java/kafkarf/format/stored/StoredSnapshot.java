package kafkarf.format.stored;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.BrokerDefault;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a snapshot file, version 1, which describes a whole cluster. It holds no address,
 * credential or time.
 */
public record StoredSnapshot(
    @Nullable String clusterId,
    List<String> unknown,
    List<BrokerV1> brokers,
    List<TopicV1> topics,
    List<PartitionV1> partitions,
    @MayBeAbsent @Nullable List<OverridesV1> settings,
    @MayBeAbsent @Nullable List<BorrowedV1> borrowed,
    @MayBeAbsent @Nullable SortedMap<String, Integer> defaultFactors)
    implements StoredFormat.Fields<ClusterState> {
  record BorrowedV1(String setting, String owner, String value) {}

  record DiskV1(long totalBytes, long usedBytes, @MayBeAbsent @Nullable List<DiskV1> volumes) {
    static DiskV1 of(Disk d) {
      return new DiskV1(
          d.totalBytes(), d.usedBytes(), d.volumes().stream().map(DiskV1::of).toList());
    }

    Disk toModel() {
      return new Disk(
          totalBytes,
          usedBytes,
          volumes == null ? List.of() : volumes.stream().map(DiskV1::toModel).toList(),
          List.of());
    }
  }

  record BrokerV1(
      int id,
      @Nullable String rack,
      boolean up,
      @Nullable DiskV1 disk,
      boolean throttled,
      @MayBeAbsent boolean cordoned,
      @MayBeAbsent @Nullable List<String> failedDirs) {
    static BrokerV1 of(Broker b) {
      DiskV1 disk = b.disk() == null ? null : DiskV1.of(b.disk());
      return new BrokerV1(
          b.id(), b.rack(), b.up(), disk, b.throttled(), b.cordoned(), b.failedDirs());
    }

    Broker toModel() {
      return new Broker(
          id,
          rack,
          up,
          disk == null ? null : disk.toModel(),
          throttled,
          cordoned,
          requireNonNullElse(failedDirs, List.of()));
    }
  }

  record TopicV1(
      String name,
      @Nullable String id,
      int partitions,
      @Nullable Integer minIsr,
      boolean managedPlacement,
      boolean throttled,
      boolean markedForDeletion,
      @MayBeAbsent boolean tiered,
      @MayBeAbsent boolean diskless,
      @MayBeAbsent boolean uncleanElection,
      @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean minIsrCapped) {
    static TopicV1 of(Topic t) {
      TopicSettings s = t.settings();
      Integer minIsr = s.minIsrKnown() ? s.minIsr() : null;
      int size = t.partitions().size();
      return new TopicV1(
          t.name(),
          t.id(),
          size,
          minIsr,
          s.managedPlacement(),
          s.throttled(),
          s.markedForDeletion(),
          s.tiered(),
          s.diskless(),
          s.uncleanElection(),
          s.capped() ? null : false);
    }

    Topic toModel(@Nullable List<Partition> own) {
      if (own == null || own.size() != partitions) {
        throw new IllegalArgumentException(
            "topic " + Words.quote(name) + " does not have its " + partitions + " partitions");
      }
      own.sort(Comparator.comparingInt(Partition::index));
      int known = requireNonNullElse(minIsr, TopicSettings.UNKNOWN_MIN_ISR);
      return new Topic(
          name,
          id,
          own,
          new TopicSettings(
              known,
              managedPlacement,
              throttled,
              markedForDeletion,
              tiered,
              diskless,
              uncleanElection,
              !Boolean.FALSE.equals(minIsrCapped),
              0));
    }
  }

  record PartitionV1(
      String topic,
      int partition,
      @Nullable Integer leader,
      List<Integer> replicas,
      List<Integer> isr,
      List<Integer> adding,
      List<Integer> removing,
      List<Integer> elr,
      @Nullable Long bytes) {
    static PartitionV1 of(Topic topic, Partition p) {
      return new PartitionV1(
          topic.name(),
          p.index(),
          p.hasLeader() ? p.leader() : null,
          p.replicas().toList(),
          p.isr().toList(),
          p.adding().toList(),
          p.removing().toList(),
          p.elr().toList(),
          p.bytes() < 0 ? null : p.bytes());
    }

    Partition toModel() {
      return new Partition(
          partition,
          requireNonNullElse(leader, Partition.NO_LEADER),
          Replicas.of(replicas),
          Replicas.of(isr),
          Replicas.of(adding),
          Replicas.of(removing),
          Replicas.of(elr),
          requireNonNullElse(bytes, Partition.UNKNOWN_SIZE));
    }
  }

  public static StoredSnapshot of(ClusterState cluster) {
    SortedMap<String, Integer> defaults = new TreeMap<>();
    cluster.defaults().forEach((setting, factor) -> defaults.put(setting.key(), factor));
    return new StoredSnapshot(
        cluster.id(),
        cluster.gaps().stream().sorted().map(Words::name).toList(),
        cluster.brokers().all().stream().map(BrokerV1::of).toList(),
        cluster.topics().stream().map(TopicV1::of).toList(),
        cluster.topics().stream()
            .flatMap(topic -> topic.partitions().stream().map(p -> PartitionV1.of(topic, p)))
            .toList(),
        OverridesV1.of(cluster.overrides()),
        new TreeMap<>(cluster.inForce())
            .entrySet().stream()
                .map(
                    e ->
                        new BorrowedV1(
                            e.getKey().setting().key(), e.getKey().owner(), e.getValue()))
                .toList(),
        defaults);
  }

  @Override
  public ClusterState toModel() {
    Map<String, List<Partition>> byTopic = new HashMap<>();
    partitions.forEach(
        p -> byTopic.computeIfAbsent(p.topic(), name -> new ArrayList<>()).add(p.toModel()));
    List<Topic> all =
        topics.stream().map(topic -> topic.toModel(byTopic.remove(topic.name()))).toList();
    if (!byTopic.isEmpty()) {
      throw new IllegalArgumentException("it has partitions of a topic that it does not list");
    }
    Brokers members = new Brokers(brokers.stream().map(BrokerV1::toModel).toList());
    var gaps = unknown.stream().map(gap -> StoredFormat.constant(ClusterState.Gap.class, gap));
    Map<BrokerDefault, Integer> defaults = new EnumMap<>(BrokerDefault.class);
    for (BrokerDefault setting : BrokerDefault.values()) {
      defaults.compute(
          setting, (key, none) -> defaultFactors == null ? null : defaultFactors.get(key.key()));
    }
    Map<SettingKey, String> inForce =
        requireNonNullElse(borrowed, List.<BorrowedV1>of()).stream()
            .collect(
                toMap(
                    b -> StoredFormat.key(b.setting(), b.owner(), b.value()),
                    BorrowedV1::value,
                    (a, b) -> b));
    return new ClusterState(
        clusterId,
        members,
        all,
        gaps.collect(toSet()),
        OverridesV1.toModel(settings),
        inForce,
        defaults);
  }
}
