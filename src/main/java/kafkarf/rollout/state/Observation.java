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
 * The state of the cluster as one poll read it: brokers, reassignments, and the requested topics,
 * settings and sizes.
 *
 * @param listsFenced whether {@code brokers} includes the brokers that are down, as it does from
 *     Kafka 4
 * @param reassignments every move in flight; from the controller, so never stale
 * @param unresponsive the probed brokers that are listed as up, and did not answer
 * @param topics the requested topics that exist
 * @param settings the settings of the requested topics and brokers, as far as they could be read
 * @param logs the brokers' log directories; null unless sizes were requested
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
   * Which parts of the cluster an observation is to read.
   *
   * @param brokers the brokers whose rates to read
   * @param probed the brokers to ask directly whether they are alive
   * @param whole whether to add every other topic, and the rates of every other broker
   */
  public record Request(
      Set<String> topics, Set<Integer> brokers, Set<Integer> probed, boolean whole, boolean sizes) {
    /**
     * Requests everything that the start of a run, or a report on one, has to see: the whole
     * cluster, with sizes, and a probe of the plan's brokers.
     */
    public static Request full(Plan plan) {
      Set<Integer> brokers = plan.brokers();
      return new Request(plan.watchedTopics(), brokers, brokers, true, true);
    }

    /** Returns this request, extended to the topics and brokers that these settings belong to. */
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

    /** Requests only the plan's topics and the rates of its brokers, with no sizes or probes. */
    public static Request brief(Plan plan) {
      return new Request(plan.watchedTopics(), plan.brokers(), Set.of(), false, false);
    }

    /**
     * Returns a request for this request's topics and {@code more}, instead of the whole cluster.
     */
    public Request narrowedTo(Set<String> more) {
      Set<String> names = new HashSet<>(topics);
      names.addAll(more);
      return new Request(names, brokers, probed, false, sizes);
    }

    /**
     * Whether this request reads what is needed to measure a topic's write rate. Only a request
     * that asks for sizes and names topics does. It covers the named topics, and any topic with a
     * throttled-replicas list, since that topic shares their throttle.
     */
    public boolean meters(Topic topic) {
      return sizes
          && !topics.isEmpty()
          && (topic.settings().throttled() || topics.contains(topic.name()));
    }
  }

  /** The observed value of a setting. A setting that was not read counts as unset. */
  public SettingValue setting(SettingKey key) {
    return settings.getOrDefault(key, SettingValue.UNSET);
  }

  /** Whether a setting is the rate of a broker that has been unregistered. */
  public boolean isUnregistered(SettingKey key) {
    return listsFenced && key.setting().isRate() && !brokers.contains(key.broker());
  }

  /**
   * Picks the recorded settings that still have to be put back: the settings that show a value
   * which a run wrote, or may have one because they were not read or a write is unconfirmed.
   * Settings of deleted or recreated topics and of unregistered brokers are left out.
   */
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

  /** Returns this observation as it would be if the given borrowed settings had been put back. */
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

  /**
   * Whether a topic has been given the min ISR that the plan sets. False if the plan did not know
   * the old value, since the topic may then have had the new value all along.
   */
  private boolean hasNewMinIsr(String topic, Plan plan) {
    String own = setting(new SettingKey(Setting.MIN_ISR, topic)).own();
    return requireNonNull(plan.topics().get(topic)).minIsr() != TopicSettings.UNKNOWN_MIN_ISR
        && String.valueOf(plan.minIsrTargets().get(topic)).equals(own);
  }

  /**
   * Whether this observation asked for a topic, so that the topic's absence means that it does not
   * exist.
   */
  public boolean covers(String topic) {
    return request.whole() || request.topics().contains(topic);
  }

  public @Nullable Partition partition(PartitionId id) {
    Topic topic = topics.get(id.topic());
    return topic == null ? null : topic.partition(id.partition());
  }

  /**
   * The reassignments in flight that are not the plan's, each with its target list. A reassignment
   * is the plan's if its target is one of the replica lists that the plan takes the partition
   * through (its route).
   */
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

  /**
   * The reassignments in flight whose target is one of the replica lists that the plan has for the
   * partition, whoever submitted them.
   */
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

  /** The brokers' log directories with the replica sizes; empty if sizes were not requested. */
  public LogDirs sizes() {
    return logs == null ? LogDirs.NONE : logs;
  }
}
