package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import kafkarf.model.Brokers;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.rollout.records.SettingRecord;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of the cluster at one time.
 *
 * @param listsFenced whether a broker that is down is among the brokers, as from Kafka 4
 * @param reassignments every move in flight; from the controller, so never stale
 * @param unresponsive the probed brokers that are listed as up, and did not answer
 * @param topics the requested topics that exist
 * @param settings those of the requested topics and brokers that could be read
 * @param logs null unless sizes were requested
 */
public record Observation(
    long now,
    Request request,
    @Nullable String clusterId,
    Brokers brokers,
    boolean listsFenced,
    Set<Integer> unresponsive,
    Map<PartitionId, Reassignment> reassignments,
    Map<String, Topic> topics,
    Map<SettingKey, SettingValue> settings,
    @Nullable LogDirs logs,
    LogOffsets offsets) {

  /**
   * What to observe.
   *
   * @param brokers the brokers whose rates to read
   * @param probed the brokers to ask directly whether they are alive
   * @param whole whether to add every other topic, and the rates of every other broker
   */
  public record Request(
      Set<String> topics, Set<Integer> brokers, Set<Integer> probed, boolean whole, boolean sizes) {
    /** Everything that the start of a run, or a report on one, has to see. */
    public static Request full(Plan plan) {
      Set<Integer> brokers = plan.brokers();
      return new Request(plan.watchedTopics(), brokers, brokers, true, true);
    }

    /** The same with the topics and brokers of these settings too. */
    public Request and(Set<SettingKey> keys) {
      Set<String> names = new HashSet<>(topics);
      Set<Integer> ids = new HashSet<>(brokers);
      for (SettingKey key : keys) {
        if (key.setting().isRate()) {
          ids.add(key.broker());
        } else {
          names.add(key.owner());
        }
      }
      return new Request(names, ids, probed, whole, sizes);
    }

    /** The plan's partitions and settings alone. */
    public static Request brief(Plan plan) {
      return new Request(plan.watchedTopics(), plan.brokers(), Set.of(), false, false);
    }

    /** The same with these topics too, in place of the whole cluster. */
    public Request narrowedTo(Set<String> more) {
      Set<String> names = new HashSet<>(topics);
      names.addAll(more);
      return new Request(names, brokers, probed, false, sizes);
    }

    /**
     * Whether a topic's writes are measured: those that were asked for are, and those that share
     * their throttle.
     */
    public boolean meters(Topic topic) {
      return sizes
          && !topics.isEmpty()
          && (topic.settings().throttled() || topics.contains(topic.name()));
    }
  }

  /** A setting that was not read counts as unset. */
  public SettingValue setting(SettingKey key) {
    return settings.getOrDefault(key, SettingValue.UNSET);
  }

  /** Whether a setting is the rate of a broker that has been unregistered. */
  public boolean isUnregistered(SettingKey key) {
    return listsFenced && key.setting().isRate() && !brokers.contains(key.broker());
  }

  /** Those of the recorded settings that have what was written, or may have. */
  public SortedMap<SettingKey, SettingRecord> stillBorrowed(
      Map<SettingKey, SettingRecord> records) {
    SortedMap<SettingKey, SettingRecord> owed = SettingRecord.toPutBack(records);
    owed.entrySet().removeIf(each -> isStale(each.getKey(), each.getValue()));
    return owed;
  }

  private boolean isStale(SettingKey key, SettingRecord record) {
    Topic topic = topics.get(key.owner());
    if (key.setting().isRate()
        ? isUnregistered(key)
        : covers(key.owner()) && (topic == null || record.predates(topic))) {
      return true;
    }
    return settings.containsKey(key) && !record.inDoubt(now) && !record.showsIn(setting(key).own());
  }

  /** The same as it would be with these settings put back. */
  public Observation without(Map<SettingKey, SettingRecord> records) {
    Map<SettingKey, SettingValue> own = new HashMap<>(settings);
    Map<String, Topic> restored = new HashMap<>(topics);
    stillBorrowed(records)
        .forEach(
            (key, record) -> {
              own.computeIfPresent(
                  key, (k, v) -> new SettingValue(record.takenOutOf(k, v.own()), v.inherited()));
              restored.computeIfPresent(
                  key.owner(),
                  (name, topic) ->
                      topic.withSettings(
                          TopicSettings.of(name, own).withCap(topic.settings().capped())));
            });
    return new Observation(
        now,
        request,
        clusterId,
        brokers,
        listsFenced,
        unresponsive,
        reassignments,
        restored,
        own,
        logs,
        offsets);
  }

  /**
   * Whether some partition has left its original list for another of the plan's, or some topic has
   * been given its new min ISR.
   */
  public boolean hasBegun(Plan plan) {
    return Route.of(plan).entrySet().stream()
            .anyMatch(each -> each.getValue().locate(partition(each.getKey())) > 0)
        || plan.minIsrTargets().keySet().stream().anyMatch(topic -> hasNewMinIsr(topic, plan));
  }

  /** Where the plan did not know the old value, the topic may have had the new one all along. */
  private boolean hasNewMinIsr(String topic, Plan plan) {
    String own = setting(new SettingKey(Setting.MIN_ISR, topic)).own();
    return requireNonNull(plan.topics().get(topic)).minIsr() != TopicSettings.UNKNOWN_MIN_ISR
        && String.valueOf(plan.minIsrTargets().get(topic)).equals(own);
  }

  public boolean covers(String topic) {
    return request.whole() || request.topics().contains(topic);
  }

  public @Nullable Partition partition(PartitionId id) {
    Topic topic = topics.get(id.topic());
    return topic == null ? null : topic.partition(id.partition());
  }

  /** The moves in flight that are not toward a list of the plan, with their targets. */
  public Map<PartitionId, Replicas> foreignMoves(Function<PartitionId, @Nullable Route> routes) {
    Map<PartitionId, Replicas> foreign = new TreeMap<>();
    reassignments.forEach(
        (id, move) -> {
          Route route = routes.apply(id);
          if (route == null || route.exactly(move.target()) == Route.OFF) {
            foreign.put(id, move.target());
          }
        });
    return foreign;
  }

  public Set<String> movingTopics() {
    return reassignments.keySet().stream()
        .map(PartitionId::topic)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** The moves in flight that are toward a list of a plan. */
  public SortedMap<PartitionId, Reassignment> movesOf(Plan plan) {
    SortedMap<PartitionId, Reassignment> own = new TreeMap<>(reassignments);
    own.keySet().removeAll(foreignMoves(Route.of(plan)::get).keySet());
    return own;
  }

  /** The topics whose settings could not be read. */
  public List<String> unreadTopics() {
    return topics.values().stream()
        .filter(topic -> !topic.settings().minIsrKnown())
        .map(Topic::name)
        .sorted()
        .toList();
  }

  /** The sizes, or none. */
  public LogDirs sizes() {
    return logs == null ? LogDirs.NONE : logs;
  }
}
