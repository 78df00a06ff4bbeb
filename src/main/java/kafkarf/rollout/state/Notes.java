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
import kafkarf.rollout.records.NotedRates;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import org.jspecify.annotations.Nullable;

/**
 * The notes on a cluster's topics that the local records do not account for. A note is what a run
 * writes in a topic's config about what it borrowed. These notes come from runs that used another
 * state folder, or whose folder is lost. {@link #addTo} reads them into the records, and from there
 * on their settings are put back like any other.
 *
 * @param byTopic each topic's note as last observed
 */
public record Notes(SortedMap<String, NotedTopic> byTopic) {
  public static final Notes NONE = new Notes(Collections.emptySortedMap());

  /**
   * The placeholder plan id under which the records list the settings that this machine is to put
   * back for runs known only from their notes in topic configs.
   */
  private static final String TAKEN_OVER = "0".repeat(64);

  /**
   * The placeholder plan id for the settings that a run on another machine has noted in topic
   * configs, and is left to put back itself. This plan counts as running, and is never saved.
   */
  private static final String LEFT_ALONE = "f".repeat(64);

  /**
   * Finds the notes that runs have left in topic configs about the settings to put back, where the
   * local records do not account for them. It reads a single observation, for a command that is not
   * running a plan.
   */
  public static Notes in(Observation seen, Loans loans) {
    return NONE.after(
        seen,
        loans,
        key -> loans.isFreshlyWritten(key, seen.now()) ? null : seen.settings().get(key));
  }

  /**
   * Returns the records of the settings to put back, extended by the settings that unrecorded runs
   * have noted in the observed topics' configs.
   */
  public static Loans addedTo(Loans loans, Observation seen) {
    return in(seen, loans).addTo(loans, seen, seen.settings()::get, topic -> false, id -> false);
  }

  /**
   * Returns a plan's records, extended by the temporary settings that unrecorded runs have noted in
   * the observed topics' configs. If a topic outside the plan has a move in flight, its settings
   * are left for the run that wrote its note to put back.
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
   * Returns these notes (what unrecorded runs wrote in topic configs about the settings that they
   * changed), brought up to date with a newer observation of the cluster.
   *
   * @param trusted gives the value that a setting really has, or null if that cannot be told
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
    // Most topics have the same rates in their notes.
    Map<NotedRates, Boolean> explainsARate = new HashMap<>();
    next.values()
        .removeIf(
            noted ->
                noted.isRecordedIn(loans)
                    && !explainsARate.computeIfAbsent(
                        noted.rates(), first -> noted.explainsARate(loans, trusted)));
    return new Notes(next);
  }

  public Notes without(Set<String> topics) {
    SortedMap<String, NotedTopic> rest = new TreeMap<>(byTopic);
    rest.keySet().removeAll(topics);
    return new Notes(rest);
  }

  /**
   * Returns the records of the settings to put back, extended by the settings that unrecorded runs
   * have changed, according to these notes from topic configs.
   *
   * @param leftAlone the topics whose run may be alive on another machine, and is to put its own
   *     settings back
   * @param isOwnMove tells which moves in flight the caller throttles and protects itself, by its
   *     own flags
   */
  public Loans addTo(
      Loans loans,
      Observation seen,
      Function<SettingKey, @Nullable SettingValue> trusted,
      Predicate<String> leftAlone,
      Predicate<PartitionId> isOwnMove) {
    if (byTopic.isEmpty()) {
      return loans;
    }
    Loans all = loans;
    for (boolean left : List.of(false, true)) {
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

  /**
   * Builds the records for putting back the brokers' throttle rates that runs have noted in these
   * topics' configs. It covers the rates that may still be in force, and that the {@code known}
   * records do not account for.
   */
  private static Map<SettingKey, SettingRecord> rates(
      List<NotedTopic> topics,
      Loans known,
      Observation seen,
      Function<SettingKey, @Nullable SettingValue> trusted) {
    Map<SettingKey, SettingRecord> records = new HashMap<>();
    for (NotedRates rates : topics.stream().map(NotedTopic::rates).distinct().toList()) {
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

  /**
   * Picks which throttle values to record as written by a run to one broker's rate, from the values
   * that the run noted in a topic's config. With no {@code known} record, that is the noted value
   * which the broker has now, or all noted values if its rate was not read.
   */
  private static Set<String> writtenTo(
      NotedRates rates, @Nullable SettingValue now, @Nullable SettingRecord known) {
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

  /**
   * Describes, as if they were one plan, which temporary settings are still needed by the runs that
   * are known only from their notes in topic configs. Every move in flight on such a topic keeps
   * its settings, under the lowest noted throttle, unless a locally recorded plan or the caller is
   * responsible for the move.
   */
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

  /**
   * Returns the records of the settings to put back, without those that only runs on other machines
   * need and will put back themselves. The placeholder plan that stands for those runs is removed
   * too.
   */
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

  /**
   * The settings that this machine is to put back on behalf of runs that it has no record of. They
   * are known only from the notes that those runs left in topic configs.
   */
  public static Set<SettingKey> takenOverIn(Loans loans) {
    PlanNeeds taken = loans.plans().get(TAKEN_OVER);
    return taken == null ? Set.of() : taken.keys();
  }
}
