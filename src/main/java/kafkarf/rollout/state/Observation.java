package kafkarf.rollout.state;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import kafkarf.model.Brokers;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of the cluster at one time.
 *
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
   * @param whole whether to add every other topic
   */
  public record Request(
      Set<String> topics, Set<Integer> brokers, Set<Integer> probed, boolean whole, boolean sizes) {
    /** Everything that the start of a run, or a report on one, has to see. */
    public static Request full(Plan plan) {
      Set<Integer> brokers = new HashSet<>();
      plan.moves().forEach(move -> move.from().plus(move.to()).stream().forEach(brokers::add));
      return new Request(plan.watchedTopics(), brokers, brokers, true, true);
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
