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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * Settings that look borrowed, and that no record accounts for. The stock tools or a run whose
 * record is lost may have left them, so the plan serves as the record. Only a cleanup changes them.
 *
 * @param resets what would bring each back to how the plan found it
 * @param throttles those on the plan's topics and brokers, where the plan has no record and did not
 *     find them so
 * @param unknownMinIsrs the topics whose min ISR may be held, and whose own value the plan did not
 *     note
 * @param unread the brokers whose rates cannot be read
 * @param afterUnrecordedRun whether something has run the plan without a record, and may have left
 *     settings behind. If not, a rate that differs, or unclean elections that are off, are more
 *     likely the operator's own.
 * @param mayBeStale whether some were left out, because another run has only just written to them
 */
public record LeftoverSettings(
    List<Reset> resets,
    List<LoweredMinIsr> minIsr,
    List<SettingKey> throttles,
    List<String> unknownMinIsrs,
    List<Integer> unread,
    boolean afterUnrecordedRun,
    boolean mayBeStale) {
  public static final LeftoverSettings NONE =
      new LeftoverSettings(List.of(), List.of(), List.of(), List.of(), List.of(), false, false);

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
    public boolean isInUse(Observation seen) {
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
    List<SettingKey> throttles = throttles(plan, seen);
    List<String> unknownMinIsrs = unknownMinIsrs(same, seen);
    List<Integer> unread = unread(plan, seen);
    boolean inOrder = Stream.of(resets, throttles, unknownMinIsrs, unread).allMatch(List::isEmpty);
    boolean stale =
        resets.removeIf(
            reset -> records.shared().isFreshlyWritten(reset.key(), seen.now(), Timeouts.LAG));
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
    List<Reset> idle = resets.stream().filter(reset -> !reset.isInUse(seen)).toList();
    boolean signs =
        idle.stream().anyMatch(reset -> reset.key().setting().isList())
            || (records.run() == null
                ? seen.hasBegun(same) || shareARate(idle)
                : records.run().afterUnrecordedRun()
                    || (records.goal().wasRolledBack() && seen.hasBegun(same)));
    return signs && !inOrder
        ? new LeftoverSettings(resets, lowered, throttles, unknownMinIsrs, unread, true, stale)
        : new LeftoverSettings(
            idle,
            lowered,
            records.run() == null ? throttles : List.of(),
            List.of(),
            List.of(),
            false,
            stale);
  }

  private static List<Integer> unread(Plan plan, Observation seen) {
    return plan.brokers().stream()
        .sorted()
        .map(broker -> SettingKey.of(Setting.LEADER_RATE, broker))
        .filter(key -> !seen.settings().containsKey(key) && !seen.isUnregistered(key))
        .map(SettingKey::broker)
        .toList();
  }

  /** A tool that throttles a copy gives both rates of both its ends one value. */
  private static boolean shareARate(List<Reset> resets) {
    List<String> rates =
        resets.stream()
            .filter(reset -> reset.key().setting().isRate())
            .map(reset -> requireNonNull(reset.now()))
            .toList();
    return rates.stream()
        .anyMatch(rate -> Collections.frequency(rates, rate) > Setting.RATES.size());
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

  private static List<String> unknownMinIsrs(Plan plan, Observation seen) {
    Map<String, Integer> held = new TreeMap<>();
    plan.alreadyInPlace()
        .forEach((id, list) -> held.merge(id.topic(), list.size() > 1 ? 1 : 0, Math::max));
    plan.moves().stream()
        .filter(move -> move.from().size() != move.to().size())
        .forEach(
            move ->
                held.merge(
                    move.id().topic(), Move.harmlessMinIsr(move.from(), move.to()), Math::max));
    return held.keySet().stream()
        .map(topic -> new SettingKey(Setting.MIN_ISR, topic))
        // A plan from text notes no settings, but knows each min ISR that the text showed.
        .filter(
            key ->
                plan.clusterId() != null
                    || !plan.topics().containsKey(key.owner())
                    || plan.topics().get(key.owner()).minIsr() == TopicSettings.UNKNOWN_MIN_ISR)
        .filter(
            key -> !plan.found().containsKey(key) && !plan.minIsrTargets().containsKey(key.owner()))
        .filter(
            key ->
                seen.setting(key).own() != null
                    && seen.setting(key).minIsr() <= held.getOrDefault(key.owner(), 0))
        .map(SettingKey::owner)
        .toList();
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
        .filter(key -> !Optional.ofNullable(seen.setting(key).own()).equals(plan.found().get(key)))
        .sorted()
        .toList();
  }

  /** The same, also naming the throttles that were there before a run. */
  public LeftoverSettings with(LeftoverSettings before) {
    List<SettingKey> both =
        Stream.concat(throttles.stream(), before.throttles.stream()).distinct().sorted().toList();
    return new LeftoverSettings(
        resets, minIsr, both, unknownMinIsrs, unread, afterUnrecordedRun, mayBeStale);
  }

  public boolean isEmpty() {
    return resets.isEmpty() && throttles.isEmpty() && unknownMinIsrs.isEmpty();
  }

  /** The throttles that no reset covers, because the plan does not know what they were. */
  public List<SettingKey> unknownThrottles() {
    Set<SettingKey> covered = resets.stream().map(Reset::key).collect(toSet());
    return throttles.stream().filter(key -> !covered.contains(key)).toList();
  }

  boolean keepFromDone(RunOptions options) {
    return !blocking(options.allowed()).isEmpty()
        || (!options.direction().submitsMoves() && leaveDoubt(options));
  }

  /**
   * The guards that would accept what an unrecorded run may have left, and no cleanup can put back.
   * A cancel and a cleanup promise that nothing is left, so they go by this too.
   */
  public Set<Guard> doubts(RunOptions options) {
    Set<Guard> doubts =
        new TreeSet<>(unknownMinIsrs.isEmpty() ? Set.of() : Set.of(Guard.LOWERED_MIN_ISR));
    if (afterUnrecordedRun
        && (!options.goneBrokers().containsAll(unread)
            || unknownThrottles().stream().anyMatch(key -> key.setting().isRate()))) {
      doubts.add(Guard.CHANGED_RATES);
    }
    doubts.removeAll(options.allowed());
    return doubts;
  }

  boolean leaveDoubt(RunOptions options) {
    return !doubts(options).isEmpty();
  }

  /** Those of the resets that keep the plan from being done. */
  public List<Reset> blocking(Set<Guard> allowed) {
    return unaccepted(allowed).stream()
        .filter(
            reset ->
                afterUnrecordedRun
                    || reset.key().setting().isList()
                    || reset.key().setting() == Setting.MIN_ISR)
        .toList();
  }

  /** Those that the operator has not accepted as they are. */
  public List<Reset> unaccepted(Set<Guard> allowed) {
    return resets.stream()
        .filter(reset -> reset.key().setting().isList() || !allowed.contains(reset.guard()))
        .toList();
  }
}
