package kafkarf.rollout.status;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Route;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * Settings that look borrowed, and that no record accounts for. The stock tools or a run whose
 * record is lost may have left them, so the plan serves as the record. Only a cleanup changes them.
 *
 * @param resets what would bring each back to how the plan found it
 * @param throttles those on the plan's topics and brokers, where the plan has no record and did not
 *     find them so
 * @param inUse those of the resets' rates that a move in flight relies on, so that they cannot be
 *     reset yet
 * @param afterUnrecordedRun whether something has run the plan without a record, and may have left
 *     settings behind. If not, a rate that differs, or unclean elections that are off, are more
 *     likely the operator's own.
 */
public record LeftoverSettings(
    List<Reset> resets,
    List<LoweredMinIsr> minIsr,
    List<SettingKey> throttles,
    Set<SettingKey> inUse,
    boolean afterUnrecordedRun) {
  public static final LeftoverSettings NONE =
      new LeftoverSettings(List.of(), List.of(), List.of(), Set.of(), false);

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

    /** The loan that a run would have recorded. */
    public Loan asLoan() {
      Set<String> ours = ThrottleList.parse(now);
      ours.removeAll(ThrottleList.parse(to));
      return new Loan(to, ours);
    }
  }

  public static LeftoverSettings of(Plan plan, Records records, Observation observed) {
    Observation seen = observed.without(records.ledger().loans());
    Baseline baseline = new Baseline(plan, records, observed, false);
    Plan same =
        plan.only(
            name ->
                seen.topics().containsKey(name)
                    && baseline.recreated(seen.topics().get(name)) == null);
    List<LoweredMinIsr> lowered = new ArrayList<>();
    List<Reset> resets = new ArrayList<>();
    same.topics()
        .forEach((topic, planned) -> resets.add(minIsr(same, topic, planned.minIsr(), seen)));
    same.moves().stream()
        .collect(Collectors.groupingBy(move -> move.id().topic()))
        .forEach((topic, moves) -> resets.addAll(lists(same, topic, moves, seen)));
    same.topics().keySet().stream()
        .filter(topic -> requireNonNull(same.topics().get(topic)).uncleanElection())
        .forEach(topic -> resets.add(uncleanElection(same, topic, seen)));
    resets.addAll(rates(plan, seen));
    resets.removeIf(reset -> Objects.equals(reset.now(), reset.to()));
    List<SettingKey> throttles = throttles(plan, seen);
    // A plan without moves, as a cleanup runs, reads too little to tell that all is in order.
    boolean looksInOrder = !plan.moves().isEmpty() && resets.isEmpty() && throttles.isEmpty();
    resets.removeIf(reset -> mayBeStale(reset.key(), records.ledger(), seen));
    resets.sort(Comparator.comparing(Reset::key));
    for (Reset reset : resets) {
      if (reset.key().setting() == Setting.MIN_ISR) {
        String topic = reset.key().owner();
        lowered.add(
            new LoweredMinIsr(
                topic,
                requireNonNull(plan.topics().get(topic)).minIsr(),
                seen.setting(reset.key()).minIsr()));
      }
    }
    Set<SettingKey> inUse = inUse(resets, seen);
    List<Reset> idle = resets.stream().filter(reset -> !inUse.contains(reset.key())).toList();
    RunRecord record = records.run();
    boolean signs =
        idle.stream().anyMatch(reset -> reset.key().setting().isList())
            || (record == null
                ? hasBegun(same, seen) || shareARate(idle)
                : record.afterUnrecordedRun());
    return signs && !(looksInOrder && unread(plan, seen).isEmpty())
        ? new LeftoverSettings(resets, lowered, throttles, inUse, true)
        : new LeftoverSettings(
            idle, lowered, record == null ? throttles : List.of(), Set.of(), false);
  }

  /** The plan's brokers that are still registered, and whose rates were not read. */
  public static List<Integer> unread(Plan plan, Observation seen) {
    return plan.brokers().stream()
        .sorted()
        .map(broker -> SettingKey.of(Setting.LEADER_RATE, broker))
        .filter(key -> !seen.settings().containsKey(key) && !seen.isUnregistered(key))
        .map(SettingKey::broker)
        .toList();
  }

  private static Set<SettingKey> inUse(List<Reset> resets, Observation seen) {
    Set<Integer> busy = new HashSet<>();
    seen.reassignments().values().forEach(move -> move.replicas().addTo(busy));
    return resets.stream()
        .map(Reset::key)
        .filter(key -> key.setting().isRate() && busy.contains(key.broker()))
        .collect(toSet());
  }

  private static boolean mayBeStale(SettingKey key, Ledger ledger, Observation seen) {
    Long at = ledger.writtenAt().get(key);
    return at != null && seen.now() - at < Timeouts.QUIET;
  }

  /** A tool that throttles a copy gives both rates of both its ends one value. */
  private static boolean shareARate(List<Reset> resets) {
    return resets.stream()
        .filter(reset -> reset.key().setting().isRate())
        .collect(Collectors.groupingBy(reset -> requireNonNull(reset.now()), Collectors.counting()))
        .values()
        .stream()
        .anyMatch(count -> count > Setting.RATES.size());
  }

  private static boolean hasBegun(Plan plan, Observation seen) {
    return Route.of(plan).entrySet().stream()
        .anyMatch(
            each -> {
              Partition now = seen.partition(each.getKey());
              return now != null && each.getValue().locate(now) > 0;
            });
  }

  /** A hold is always an override, so an inherited value is none; nor is the plan's own target. */
  private static Reset minIsr(Plan plan, String topic, int planned, Observation seen) {
    SettingKey key = new SettingKey(Setting.MIN_ISR, topic);
    SettingValue now = seen.setting(key);
    Optional<String> found = plan.found().get(key);
    if (now.own() == null
        || now.minIsr() >= planned
        || Objects.equals(now.minIsr(), plan.minIsrTargets().get(topic))) {
      return new Reset(key, now.own(), now.own(), true);
    }
    if (found != null) {
      return new Reset(key, now.own(), found.orElse(null), true);
    }
    boolean inherits = new SettingValue(null, now.inherited()).minIsr() == planned;
    return new Reset(key, now.own(), inherits ? null : Integer.toString(planned), false);
  }

  /** For a topic that the plan found with unclean elections allowed. */
  private static Reset uncleanElection(Plan plan, String topic, Observation seen) {
    SettingKey key = UncleanElections.keyOf(topic);
    SettingValue now = seen.setting(key);
    Optional<String> found = plan.found().get(key);
    if (!UncleanElections.OFF.equals(now.own())) {
      return new Reset(key, now.own(), now.own(), true);
    }
    return found != null
        ? new Reset(key, now.own(), found.orElse(null), true)
        : new Reset(
            key, now.own(), new SettingValue(null, now.inherited()).isOn() ? null : "true", false);
  }

  /**
   * Takes out the entries that name the plan's replicas at rest. Where the plan did not note a
   * topic's lists, only an entry for a replica that it adds shows that they are not the operator's
   * own.
   */
  private static List<Reset> lists(Plan plan, String topic, List<Move> moves, Observation seen) {
    Set<String> followers =
        ThrottleList.parse(seen.setting(new SettingKey(Setting.FOLLOWER_REPLICAS, topic)).own());
    List<Reset> resets = new ArrayList<>();
    for (Setting list : Setting.LISTS) {
      SettingKey key = new SettingKey(list, topic);
      String now = seen.setting(key).own();
      Optional<String> found = plan.found().get(key);
      if (now == null
          || (found == null
              && moves.stream()
                  .allMatch(
                      move ->
                          Collections.disjoint(
                              followers, ThrottleList.entries(move.id(), move.added()))))) {
        continue;
      }
      String prior = found == null ? null : found.orElse(null);
      Set<String> entries = new HashSet<>();
      moves.stream()
          .filter(move -> !seen.reassignments().containsKey(move.id()))
          .forEach(
              move -> entries.addAll(ThrottleList.entries(move.id(), move.from().plus(move.to()))));
      entries.removeAll(ThrottleList.parse(prior));
      resets.add(new Reset(key, now, new Loan(prior, entries).takenOutOf(key, now), found != null));
    }
    return resets;
  }

  /** No run deletes a rate that it found. */
  private static List<Reset> rates(Plan plan, Observation seen) {
    List<Reset> resets = new ArrayList<>();
    plan.found()
        .forEach(
            (key, found) -> {
              String now = seen.setting(key).own();
              if (key.setting().isRate() && now != null) {
                resets.add(new Reset(key, now, found.orElse(null), true));
              }
            });
    return resets;
  }

  private static List<SettingKey> throttles(Plan plan, Observation seen) {
    List<SettingKey> set =
        seen.settings().keySet().stream()
            .filter(key -> key.setting().isRate() || key.setting().isList())
            .filter(key -> !Objects.toString(seen.setting(key).own(), "").isBlank())
            .toList();
    if (set.isEmpty()) {
      return set;
    }
    Set<String> topics = plan.watchedTopics();
    Set<Integer> brokers = plan.brokers();
    return set.stream()
        .filter(
            k -> k.setting().isRate() ? brokers.contains(k.broker()) : topics.contains(k.owner()))
        .filter(key -> !Optional.ofNullable(seen.setting(key).own()).equals(plan.found().get(key)))
        .sorted()
        .toList();
  }

  /** The same, also naming the throttles that were there before a run. */
  public LeftoverSettings with(LeftoverSettings before) {
    List<SettingKey> both =
        Stream.concat(throttles.stream(), before.throttles.stream()).distinct().sorted().toList();
    return new LeftoverSettings(resets, minIsr, both, inUse, afterUnrecordedRun);
  }

  public boolean isEmpty() {
    return resets.isEmpty() && throttles.isEmpty();
  }

  /** The throttles that no reset covers, because the plan does not know what they were. */
  public List<SettingKey> unknown() {
    Set<SettingKey> covered = resets.stream().map(Reset::key).collect(toSet());
    return throttles.stream().filter(key -> !covered.contains(key)).toList();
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
