package kafkarf.app;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Turns describe text or a snapshot into an {@link Observation}, so that status judges saved input
 * with the same code as a live cluster. What the input does not show is marked as not read.
 */
record SavedObservation(ClusterState cluster, Plan plan, Records records) {

  Observation at(long now) {
    Map<SettingKey, SettingValue> settings = new HashMap<>();
    cluster
        .overrides()
        .forEach((key, own) -> settings.put(key, new SettingValue(own.orElse(null), null)));
    Map<String, Topic> topics = new HashMap<>();
    Map<PartitionId, Reassignment> moving = new HashMap<>();
    cluster.topics().forEach(topic -> addSettings(topic, settings));
    cluster
        .inForce()
        .forEach(
            (key, value) ->
                settings.put(
                    key,
                    new SettingValue(
                        value, settings.getOrDefault(key, SettingValue.UNSET).inherited())));
    for (Topic topic : cluster.topics()) {
      String held = cluster.inForce().get(new SettingKey(Setting.MIN_ISR, topic.name()));
      // Without the size of each replica, a partition's size says nothing of progress.
      topics.put(
          topic.name(),
          (held == null ? topic : topic.withMinIsr(Integer.parseInt(held.strip())))
              .mapPartitions(p -> p.withBytes(Partition.UNKNOWN_SIZE)));
      topic.partitions().stream()
          .filter(Partition::moving)
          .forEach(p -> moving.put(topic.idOf(p), p.reassignment()));
    }
    return new Observation(
        now,
        Observation.Request.full(plan),
        cluster.id(),
        brokers(),
        false,
        Set.of(),
        moving,
        topics,
        settings,
        null,
        LogOffsets.NONE);
  }

  /**
   * The brokers, each marked as up or down. Describe text shows a broker only by its replicas, so a
   * broker of the plan that has no replica yet is taken to be up.
   */
  private Brokers brokers() {
    if (cluster.id() != null) {
      return cluster.brokers();
    }
    Set<Integer> missed = new HashSet<>();
    cluster
        .topics()
        .forEach(
            topic -> topic.partitions().forEach(p -> p.source().minus(p.inSync()).addTo(missed)));
    Set<Integer> ids = new HashSet<>(plan.brokers());
    ids.addAll(cluster.brokers().ids(any -> true));
    return new Brokers(
        ids.stream()
            .map(id -> Broker.of(id, null, cluster.brokers().isUp(id) || !missed.contains(id)))
            .toList());
  }

  private void addSettings(Topic topic, Map<SettingKey, SettingValue> settings) {
    SettingKey key = new SettingKey(Setting.MIN_ISR, topic.name());
    String value = Integer.toString(topic.settings().assumedMinIsr());
    Optional<String> own = cluster.overrides().get(key);
    Plan.TopicStamp before = stampOf(topic.name());
    String inheritedBefore =
        before == null || hadItsOwn(key, before) ? null : Integer.toString(before.assumedMinIsr());
    if (own != null) {
      settings.put(
          key, new SettingValue(own.orElse(null), own.isEmpty() ? value : inheritedBefore));
    } else if (topic.settings().minIsrKnown()) {
      // Text does not say whether min ISR is the topic's own or inherited. If it equals the value
      // inherited before the change, and the plan does not set it, take it to be inherited still.
      boolean inherits =
          value.equals(inheritedBefore)
              && !Objects.equals(topic.settings().minIsr(), plan.minIsrTargets().get(topic.name()));
      settings.put(key, new SettingValue(inherits ? null : value, inheritedBefore));
      Setting.LISTS.forEach(
          list -> settings.put(new SettingKey(list, topic.name()), SettingValue.UNSET));
    } else if (value.equals(inheritedBefore)) {
      settings.put(key, SettingValue.UNSET);
    }
  }

  private Plan.@Nullable TopicStamp stampOf(String topic) {
    RunRecord run = records.run();
    return run != null && run.topics().containsKey(topic)
        ? run.topics().get(topic)
        : plan.topics().get(topic);
  }

  private boolean hadItsOwn(SettingKey key, Plan.TopicStamp before) {
    return before.minIsrInherited() != null
        ? !before.minIsrInherited()
        : plan.found().getOrDefault(key, Optional.empty()).isPresent();
  }

  /** Lists, for the operator, what this input cannot show about the plan. */
  List<String> unseen() {
    List<String> absent = new ArrayList<>();
    List<String> withoutMinIsr = new ArrayList<>();
    boolean identified = plan.clusterId() != null && cluster.id() != null;
    boolean withoutSettings = false;
    for (String name : new TreeSet<>(plan.watchedTopics())) {
      Topic topic = cluster.topic(name);
      Plan.TopicStamp before = stampOf(name);
      if (topic == null) {
        absent.add(name);
      } else if (before != null) {
        identified |= topic.id() != null && before.id() != null;
        withoutSettings |= !topic.settings().minIsrKnown();
        if (!topic.settings().minIsrKnown()
            && (before.minIsr() > 1 || plan.minIsrTargets().containsKey(name))) {
          withoutMinIsr.add(name);
        }
      }
    }
    boolean text = cluster.overrides().isEmpty();
    Map<String, Boolean> applies = new LinkedHashMap<>();
    applies.put(Words.some(absent) + ": deleted, or left out of the input", !absent.isEmpty());
    applies.put(
        "anything since it was saved, how far a copy has got, or a broker that had crashed in the"
            + " seconds before",
        true);
    applies.put(
        "that it is of the plan's cluster: there is no cluster id or topic id to compare",
        !identified);
    boolean hidesMoves = cluster.gaps().contains(ClusterState.Gap.MOVES);
    applies.put(
        "moves in flight: a partition in mid-move shows as out of sync, or as drift", hidesMoves);
    applies.put(
        "whether a throttle rate is left on a broker; kafka-configs.sh --describe --entity-type"
            + " brokers lists them",
        text && !plan.moves().isEmpty());
    // Describe text of a topic that has no settings does show that it has no list.
    applies.put(
        "whether a throttled-replicas list is left on a topic; kafka-topics.sh --describe shows"
            + " them",
        text && hidesMoves && withoutSettings && !plan.moves().isEmpty());
    applies.put(
        "min.insync.replicas of %s, which may have been left lowered"
            .formatted(Words.some(withoutMinIsr)),
        !withoutMinIsr.isEmpty());
    applies.put(
        "whether a min ISR is the topic's own or inherited",
        text && (plan.needsHold() || !plan.minIsrTargets().isEmpty()));
    return applies.keySet().stream().filter(applies::get).toList();
  }
}
