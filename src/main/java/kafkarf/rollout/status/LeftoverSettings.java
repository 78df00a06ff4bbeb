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
import kafkarf.rollout.state.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * Settings that neither a record nor a note accounts for, and that differ from what the plan found
 * in a way that a run could have left. The stock tools do leave such. Each keeps the plan from
 * being done, until a cleanup resets it or the operator accepts it.
 *
 * @param resets what would bring each back to how the plan found it
 * @param inUse the same for the rates that a move in flight relies on, which have to stay for now
 * @param unknownThrottles those on the plan's topics and brokers that it did not note. They are
 *     only named.
 * @param mayBeStale whether some were left out, because a run has only just written to them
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
   * One override, and what to make it; null is unset.
   *
   * @param known false if the plan did not note it, so that {@code to} is inferred
   */
  public record Reset(SettingKey key, @Nullable String now, @Nullable String to, boolean known) {
    /** What accepts it as it is. Nothing accepts a list. */
    public Guard guard() {
      if (key.setting() == Setting.UNCLEAN_ELECTION) {
        return Guard.UNCLEAN_ELECTION;
      }
      return key.setting().isRate() ? Guard.CHANGED_RATES : Guard.LOWERED_MIN_ISR;
    }

    /** What a run would have recorded. */
    public SettingRecord asRecord() {
      Set<String> written = ThrottleList.parse(now);
      written.removeAll(ThrottleList.parse(to));
      return new SettingRecord(to, written);
    }

    /** Whether it is a rate that a move in flight relies on. */
    boolean isInUse(Observation seen) {
      return key.setting().isRate()
          && seen.reassignments().values().stream()
              .anyMatch(move -> move.replicas().contains(key.broker()));
    }
  }

  /** The observation is {@link Observation#without} what is recorded as borrowed. */
  static LeftoverSettings of(Plan plan, Records records, Baseline baseline, Observation seen) {
    Plan same =
        plan.only(
            name ->
                seen.topics().containsKey(name)
                    && baseline.recreated(seen.topics().get(name)) == null);
    List<Reset> resets = new ArrayList<>(lists(same, seen));
    for (var topic : same.topics().entrySet()) {
      resets.add(minIsr(same, topic.getKey(), topic.getValue().minIsr(), seen));
      resets.addAll(
          topic.getValue().uncleanElection()
              ? List.of(uncleanElection(same, topic.getKey(), seen))
              : List.of());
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
            .filter(key -> !records.loans().isFreshlyWritten(key, seen.now(), Timeouts.LAG))
            .toList();
    boolean stale =
        resets.removeIf(
            reset -> records.loans().isFreshlyWritten(reset.key(), seen.now(), Timeouts.LAG));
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

  /** Back to what the plan found or, if it did not note that, to what is inferred. */
  private static Reset reset(
      Plan plan, SettingKey key, Observation seen, @Nullable String inferred) {
    Optional<String> found = plan.found().get(key);
    return new Reset(
        key, seen.setting(key).own(), found == null ? inferred : found.orElse(null), found != null);
  }

  /** A hold is always an override, so an inherited value is none; nor is the plan's own target. */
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

  /** For a topic that the plan found with unclean elections allowed. */
  private static Reset uncleanElection(Plan plan, String topic, Observation seen) {
    SettingKey key = UncleanElections.keyOf(topic);
    SettingValue now = seen.setting(key);
    return UncleanElections.OFF.equals(now.own())
        ? reset(plan, key, seen, new SettingValue(null, now.inherited()).isOn() ? null : "true")
        : new Reset(key, null, null, true);
  }

  /**
   * Takes out the entries that name the plan's partitions at rest. Where the plan did not note a
   * topic's lists, only an entry for a new replica, or for a partition that a bare file found in
   * place, shows that they are not the operator's own.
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

  /** The rates and lists among them, whether or not the plan knows what they were. */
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
   * A rate that is in use is somebody's own for now, except to a cleanup, which promises that
   * nothing is left.
   */
  boolean keepFromDone(RunOptions options) {
    boolean cleans = options.direction().goal() == Direction.Goal.CLEANUP;
    return !unaccepted(options.allowed()).isEmpty()
        || (cleans && !inUse.isEmpty() && !options.allows(Guard.CHANGED_RATES));
  }

  /** Those that the operator has not accepted as they are. */
  public List<Reset> unaccepted(Set<Guard> allowed) {
    return resets.stream()
        .filter(reset -> reset.key().setting().isList() || !allowed.contains(reset.guard()))
        .toList();
  }
}
