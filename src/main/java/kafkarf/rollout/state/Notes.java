package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import org.jspecify.annotations.Nullable;

/**
 * The notes on a cluster's topics that the records here do not have: their runs used another state
 * folder, or that is lost. {@link #addTo} reads them into the records, and from there on a setting
 * is put back like any other.
 *
 * @param byTopic as last seen
 */
public record Notes(SortedMap<String, NotedTopic> byTopic) {
  public static final Notes NONE = new Notes(Collections.emptySortedMap());

  /** Stands for the plans whose notes are taken over. */
  private static final String TAKEN_OVER = "0".repeat(64);

  /** Stands for those that are left alone, as if they had a runner. It is never saved. */
  private static final String LEFT_ALONE = "f".repeat(64);

  /** The notes in one observation, for a command that is not running a plan. */
  public static Notes in(Observation seen, Loans loans) {
    return NONE.after(
        seen,
        loans,
        key ->
            loans.isFreshlyWritten(key, seen.now(), Timeouts.LAG)
                ? null
                : seen.settings().get(key));
  }

  /** The cluster's record with every note in an observation. */
  public static Loans addedTo(Loans loans, Observation seen) {
    return in(seen, loans).addTo(loans, seen, seen.settings()::get, topic -> false, id -> false);
  }

  /**
   * The same for a command about one plan, which leaves a topic outside it alone while that is
   * moving.
   */
  public static Records addedTo(Records records, Plan plan, Observation seen) {
    Loans loans = records.loans();
    Set<String> moving = seen.movingTopics();
    moving.removeAll(plan.watchedTopics());
    return records.with(
        records.run(),
        in(seen, loans).addTo(loans, seen, seen.settings()::get, moving::contains, id -> false));
  }

  /**
   * The same after another observation.
   *
   * @param trusted gives what a setting really holds, or null if that cannot be told
   */
  public Notes after(
      Observation seen, Loans loans, Function<SettingKey, @Nullable SettingValue> trusted) {
    SortedMap<String, NotedTopic> next = new TreeMap<>(byTopic);
    next.keySet().removeIf(seen::covers);
    for (Topic topic : seen.topics().values()) {
      if (topic.settings().throttled()) {
        Map<SettingKey, SettingValue> values = new HashMap<>();
        Setting.OF_TOPICS.forEach(
            setting ->
                values.compute(
                    new SettingKey(setting, topic.name()), (key, none) -> trusted.apply(key)));
        next.compute(
            topic.name(),
            (name, none) ->
                values.size() < Setting.OF_TOPICS.size()
                    ? byTopic.get(name)
                    : NotedTopic.of(topic, key -> requireNonNull(values.get(key)).own()));
      }
    }
    next.values()
        .removeIf(noted -> noted.isRecordedIn(loans) && !noted.explainsARate(loans, trusted));
    return new Notes(next);
  }

  public Notes without(Set<String> topics) {
    SortedMap<String, NotedTopic> rest = new TreeMap<>(byTopic);
    rest.keySet().removeAll(topics);
    return new Notes(rest);
  }

  /**
   * The cluster's record with what these notes account for.
   *
   * @param leftAlone the topics whose run may be alive on another machine, and is to put its own
   *     settings back
   * @param isOwnMove the moves in flight that the caller looks after by its own flags
   */
  public Loans addTo(
      Loans loans,
      Observation seen,
      Function<SettingKey, @Nullable SettingValue> trusted,
      Predicate<String> leftAlone,
      Predicate<PartitionId> isOwnMove) {
    Loans all = loans;
    for (boolean left : byTopic.isEmpty() ? List.<Boolean>of() : List.of(false, true)) {
      List<NotedTopic> topics =
          byTopic.values().stream().filter(noted -> leftAlone.test(noted.name()) == left).toList();
      for (NotedTopic noted : topics) {
        all = all.without(noted.outdatedIn(all));
      }
      if (!topics.isEmpty()) {
        Map<SettingKey, SettingRecord> settings = rates(topics, all, seen, trusted);
        topics.forEach(noted -> settings.putAll(noted.settings()));
        PlanNeeds needs = needs(topics, all, left, seen, isOwnMove);
        all = all.including(left ? LEFT_ALONE : TAKEN_OVER, needs, settings);
      }
    }
    return all;
  }

  /** The records of the noted rates that may still be in force, where they add to what is known. */
  private static Map<SettingKey, SettingRecord> rates(
      List<NotedTopic> topics,
      Loans known,
      Observation seen,
      Function<SettingKey, @Nullable SettingValue> trusted) {
    Map<SettingKey, SettingRecord> records = new HashMap<>();
    for (Note.Rates rates : topics.stream().map(NotedTopic::rates).distinct().toList()) {
      rates
          .earlier()
          .forEach(
              (key, earlier) -> {
                Set<String> written =
                    writtenTo(rates, trusted.apply(key), known.settings().get(key));
                earlier.ifPresent(written::remove);
                if (!written.isEmpty() && !seen.isUnregistered(key)) {
                  records.merge(
                      key,
                      new SettingRecord(earlier.orElse(null), written),
                      (one, other) -> one.mergedWith(key, other));
                }
              });
    }
    return records;
  }

  /** Those of a note's rates that a broker has, or may have if it was not read. */
  private static Set<String> writtenTo(
      Note.Rates rates, @Nullable SettingValue now, @Nullable SettingRecord known) {
    Set<String> written = new HashSet<>(rates.written());
    if (known == null) {
      written.removeIf(rate -> now != null && !rate.equals(now.own()));
    } else {
      // A run here may have taken the noted rate for the broker's own.
      written.removeIf(
          rate ->
              !rate.equals(known.original())
                  && (now == null || !rate.equals(now.own()) || known.showsIn(rate)));
    }
    return written;
  }

  /** Every move of a noted topic keeps what it has, unless some plan here answers for it. */
  private static PlanNeeds needs(
      List<NotedTopic> topics,
      Loans known,
      boolean left,
      Observation seen,
      Predicate<PartitionId> isOwnMove) {
    Set<String> names = topics.stream().map(NotedTopic::name).collect(toSet());
    Set<PartitionId> moves = new HashSet<>(seen.reassignments().keySet());
    moves.removeIf(id -> !names.contains(id.topic()) || isOwnMove.test(id));
    known.plans().values().forEach(plan -> moves.removeAll(plan.moves()));
    long throttle =
        topics.stream()
            .flatMap(noted -> noted.rates().written().stream())
            .mapToLong(Long::parseUnsignedLong)
            .filter(rate -> rate > 0)
            .min()
            .orElse(Limits.NO_THROTTLE);
    // A rate that a run here has changed is not covered by the note, and so cannot be left to it.
    Set<SettingKey> covered = new HashSet<>();
    known
        .settings()
        .forEach(
            (key, record) -> {
              if (key.setting().isRate()
                  && !record.overridden()
                  && topics.stream()
                      .anyMatch(
                          noted ->
                              record.written().stream()
                                  .allMatch(
                                      rate -> noted.rates().cover(key, rate, record.original())))) {
                covered.add(key);
              }
            });
    Limits limits = new Steering(false, throttle, null, null, null).over(Limits.DEFAULT);
    return new PlanNeeds(PlanNeeds.UNRECORDED, left, limits, covered, moves);
  }

  /** Takes out what is only there for the notes that are left alone. */
  public static Loans withoutLeftAlone(Loans loans) {
    Map<String, PlanNeeds> plans = new HashMap<>(loans.plans());
    PlanNeeds left = plans.remove(LEFT_ALONE);
    if (left == null) {
      return loans;
    }
    Set<SettingKey> theirs = new HashSet<>(left.keys());
    plans.values().forEach(plan -> theirs.removeAll(plan.keys()));
    return new Loans(loans.settings(), plans, loans.writtenAt()).without(theirs);
  }

  /** The settings that have been taken over from notes. */
  public static Set<SettingKey> takenOverIn(Loans loans) {
    PlanNeeds taken = loans.plans().get(TAKEN_OVER);
    return taken == null ? Set.of() : taken.keys();
  }
}
