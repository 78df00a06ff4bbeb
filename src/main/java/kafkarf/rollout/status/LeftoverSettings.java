package kafkarf.rollout.status;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a run may have left behind: they differ from what the plan found in a way that
 * a run could have caused, and neither a record nor a topic's note accounts for them. Kafka's own
 * tools do leave such settings. Each keeps the plan from being done, until a cleanup resets it or
 * the operator accepts it.
 *
 * @param resets the changes that would bring each setting back to how the plan found it
 * @param inUse the resets that have to wait, because a move in flight relies on the rate
 * @param unknownThrottles the throttle settings on the plan's topics and brokers whose earlier
 *     values the plan did not record. They are only reported.
 * @param mayBeStale whether some settings were left out, because a run has only just written them
 *     and a read may be stale
 */
public record LeftoverSettings(
    List<Reset> resets,
    List<Reset> inUse,
    List<LoweredMinIsr> minIsr,
    List<SettingKey> unknownThrottles,
    boolean mayBeStale) {
  public static final LeftoverSettings NONE =
      new LeftoverSettings(List.of(), List.of(), List.of(), List.of(), false);

  /** A topic whose min ISR is lower than it was when the plan was made. */
  public record LoweredMinIsr(String topic, int planned, int now) {}

  /**
   * A change that would clear one leftover setting, from the override {@code now} to the override
   * {@code to}. Null means no override.
   *
   * @param known false if the plan did not record the setting's earlier value, so that {@code to}
   *     is inferred
   */
  public record Reset(SettingKey key, @Nullable String now, @Nullable String to, boolean known) {
    /**
     * The guard that the operator can lift to accept this setting as it is. The result means
     * nothing for a throttled-replicas list, which cannot be accepted.
     */
    public Guard guard() {
      if (key.setting() == Setting.UNCLEAN_ELECTION) {
        return Guard.UNCLEAN_ELECTION;
      }
      return key.setting().isRate() ? Guard.CHANGED_RATES : Guard.LOWERED_MIN_ISR;
    }

    /**
     * Converts this reset to the record that a run would have kept if it had borrowed the setting,
     * so that the setting can be put back like a borrowed one.
     */
    public SettingRecord asRecord() {
      Set<String> written = ThrottleList.parse(now);
      written.removeAll(ThrottleList.parse(to));
      return new SettingRecord(to, written);
    }

    /**
     * Whether the setting is a throttle rate of a broker that has a replica of a moving partition.
     */
    boolean isInUse(Observation seen) {
      return key.setting().isRate()
          && seen.reassignments().values().stream()
              .anyMatch(move -> move.replicas().contains(key.broker()));
    }
  }

  /**
   * Finds the settings that a run of the plan may have left changed with no record of them. The
   * observation has to be {@link Observation#without} the settings that are recorded as borrowed.
   */
  static LeftoverSettings of(Plan plan, Records records, Baseline baseline, Observation seen) {
    Plan same =
        plan.only(
            name ->
                seen.topics().containsKey(name)
                    && baseline.recreated(seen.topics().get(name)) == null);
    List<Reset> resets = new ArrayList<>(lists(same, seen));
    for (var topic : same.topics().entrySet()) {
      resets.add(minIsr(same, topic.getKey(), topic.getValue().minIsr(), seen));
      if (topic.getValue().uncleanElection()) {
        resets.add(uncleanElection(same, topic.getKey(), seen));
      }
    }
    // No run deletes a rate that it found.
    plan.found().keySet().stream()
        .filter(key -> key.setting().isRate() && seen.setting(key).own() != null)
        .forEach(key -> resets.add(reset(plan, key, seen, null)));
    resets.removeIf(reset -> Objects.equals(reset.now(), reset.to()));
    Set<SettingKey> differing = resets.stream().map(Reset::key).collect(toSet());
    List<SettingKey> unknown =
        throttles(plan, seen).stream()
            .filter(key -> !differing.contains(key) && !plan.found().containsKey(key))
            .filter(key -> !records.loans().isFreshlyWritten(key, seen.now()))
            .toList();
    boolean stale =
        resets.removeIf(reset -> records.loans().isFreshlyWritten(reset.key(), seen.now()));
    resets.sort(Comparator.comparing(Reset::key));
    List<LoweredMinIsr> lowered =
        resets.stream()
            .map(Reset::key)
            .filter(key -> key.setting() == Setting.MIN_ISR)
            .map(
                key ->
                    new LoweredMinIsr(
                        key.owner(),
                        requireNonNull(plan.topics().get(key.owner())).minIsr(),
                        seen.setting(key).minIsr()))
            .toList();
    List<Reset> inUse = resets.stream().filter(reset -> reset.isInUse(seen)).toList();
    resets.removeAll(inUse);
    return new LeftoverSettings(resets, inUse, lowered, unknown, stale);
  }

  /**
   * Builds the reset of a setting to the value that the plan found or, if the plan did not record
   * that, to {@code inferred}.
   */
  private static Reset reset(
      Plan plan, SettingKey key, Observation seen, @Nullable String inferred) {
    Optional<String> found = plan.found().get(key);
    return new Reset(
        key, seen.setting(key).own(), found == null ? inferred : found.orElse(null), found != null);
  }

  /**
   * Builds the reset that puts a topic's min ISR back, if a run seems to have lowered it and left
   * it so: the topic has an override that is lower than the plan found, and is not the plan's own
   * target. In every other case, an inherited value included, the reset changes nothing.
   */
  private static Reset minIsr(Plan plan, String topic, int planned, Observation seen) {
    SettingKey key = new SettingKey(Setting.MIN_ISR, topic);
    SettingValue now = seen.setting(key);
    boolean lowered =
        now.own() != null
            && now.minIsr() < planned
            && !Objects.equals(now.minIsr(), plan.minIsrTargets().get(topic));
    boolean inherits = new SettingValue(null, now.inherited()).minIsr() == planned;
    return lowered
        ? reset(plan, key, seen, inherits ? null : Integer.toString(planned))
        : new Reset(key, null, null, true);
  }

  /**
   * Builds the reset that allows unclean elections again, for a topic that allowed them when the
   * plan was made. The reset changes nothing unless an override has turned them off.
   */
  private static Reset uncleanElection(Plan plan, String topic, Observation seen) {
    SettingKey key = UncleanElections.keyOf(topic);
    SettingValue now = seen.setting(key);
    return UncleanElections.OFF.equals(now.own())
        ? reset(plan, key, seen, new SettingValue(null, now.inherited()).isOn() ? null : "true")
        : new Reset(key, null, null, true);
  }

  /**
   * Builds the resets that remove, from the throttled-replicas lists, the entries for the plan's
   * partitions that are not moving. If the plan did not record a list's earlier value, the entries
   * may be the operator's own. They are then removed only if there is an entry for a new replica,
   * or for a partition that a reassignment file listed and that was already in place.
   */
  private static List<Reset> lists(Plan plan, Observation seen) {
    Map<String, List<Move>> moves =
        plan.moves().stream().collect(groupingBy(move -> move.id().topic()));
    List<Reset> resets = new ArrayList<>();
    for (String topic : plan.watchedTopics()) {
      Set<String> followers =
          ThrottleList.parse(seen.setting(new SettingKey(Setting.FOLLOWER_REPLICAS, topic)).own());
      for (Setting list : Setting.LISTS) {
        Reset found = reset(plan, new SettingKey(list, topic), seen, null);
        Set<String> entries =
            ThrottleList.naming(
                topic,
                found.now(),
                id ->
                    plan.alreadyInPlace().containsKey(id) && !seen.reassignments().containsKey(id));
        boolean suspect = found.known() || !entries.isEmpty();
        for (Move move :
            found.now() == null ? List.<Move>of() : moves.getOrDefault(topic, List.of())) {
          suspect |=
              !Collections.disjoint(followers, ThrottleList.entries(move.id(), move.added()));
          Replicas named =
              seen.reassignments().containsKey(move.id())
                  ? Replicas.NONE
                  : move.from().plus(move.to());
          entries.addAll(ThrottleList.entries(move.id(), named));
        }
        entries.removeAll(ThrottleList.parse(found.to()));
        String to =
            suspect
                ? new SettingRecord(found.to(), entries).takenOutOf(found.key(), found.now())
                : found.now();
        resets.add(new Reset(found.key(), found.now(), to, found.known()));
      }
    }
    return resets;
  }

  private static List<SettingKey> throttles(Plan plan, Observation seen) {
    Set<String> topics = plan.watchedTopics();
    Set<Integer> brokers = plan.brokers();
    return seen.settings().keySet().stream()
        .filter(
            key ->
                key.setting().isRate()
                    ? brokers.contains(key.broker())
                    : key.setting().isList() && topics.contains(key.owner()))
        .filter(key -> !Objects.toString(seen.setting(key).own(), "").isBlank())
        .sorted()
        .toList();
  }

  public boolean isEmpty() {
    return resets.isEmpty() && inUse.isEmpty() && unknownThrottles.isEmpty();
  }

  /**
   * The leftover throttle rates and throttled-replicas lists, whether or not the plan knows their
   * earlier values. The rates in {@link #inUse} are left out.
   */
  public List<SettingKey> throttles() {
    return Stream.concat(
            resets.stream()
                .map(Reset::key)
                .filter(key -> key.setting().isRate() || key.setting().isList()),
            unknownThrottles.stream())
        .sorted()
        .toList();
  }

  /**
   * Whether these leftovers keep the plan from being done. A rate that a move in flight relies on
   * counts only for a cleanup, which promises that nothing is left.
   */
  boolean keepFromDone(RunOptions options) {
    boolean cleans = options.direction().goal() == Direction.Goal.CLEANUP;
    return !unaccepted(options.allowed()).isEmpty()
        || (cleans && !inUse.isEmpty() && !options.allows(Guard.CHANGED_RATES));
  }

  /**
   * The resets that are still needed, because the operator has not accepted the setting as it is by
   * lifting its guard.
   */
  public List<Reset> unaccepted(Set<Guard> allowed) {
    return resets.stream()
        .filter(reset -> reset.key().setting().isList() || !allowed.contains(reset.guard()))
        .toList();
  }
}
