package kafkarf.format.stored;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.Saved;
import kafkarf.rollout.records.SettingRecord;
import org.jspecify.annotations.Nullable;

/**
 * The fields of run.json, which records a plan's runs: their direction, limits and outcome, and the
 * settings to put back. Version 2 added {@code undone}.
 */
public record StoredRun(
    String direction,
    @Nullable String clusterId,
    StoredLimits limits,
    List<StoredTopic> topics,
    @MayBeAbsent @Nullable SortedSet<String> undone,
    List<StoredSetting> settings,
    @MayBeAbsent boolean finished,
    @MayBeAbsent boolean rollbackFinished,
    @MayBeAbsent boolean cancelled,
    @MayBeAbsent boolean notStarted,
    @MayBeAbsent @Nullable StoredPart part,
    @MayBeAbsent @Nullable SortedMap<String, SortedSet<Integer>> underMinIsr,
    @MayBeAbsent long savedAt,
    @MayBeAbsent @Nullable String path)
    implements StoredFormat.Fields<Saved<RunRecord>> {

  record StoredLimits(
      long throttle,
      int maxPartitions,
      int maxPerBroker,
      int maxDiskPercent,
      boolean holdMinIsr,
      @MayBeAbsent boolean noHoldMinIsr,
      @MayBeAbsent boolean electLeaders) {
    static StoredLimits of(Limits l) {
      return new StoredLimits(
          l.throttle(),
          l.maxPartitions(),
          l.maxPerBroker(),
          l.maxDiskPercent(),
          l.holdMinIsr() == MinIsrHold.ALWAYS,
          l.holdMinIsr() == MinIsrHold.NEVER,
          l.elects());
    }

    Limits toModel() {
      MinIsrHold unasked = noHoldMinIsr ? MinIsrHold.NEVER : MinIsrHold.IF_HARMLESS;
      MinIsrHold hold = holdMinIsr ? MinIsrHold.ALWAYS : unasked;
      return new Limits(throttle, maxPartitions, maxPerBroker, maxDiskPercent, hold, electLeaders);
    }
  }

  record StoredPart(String direction, SortedSet<String> topics, @MayBeAbsent boolean cancelled) {
    static StoredPart of(PlanGoal.Aim part) {
      return new StoredPart(
          directionOf(part),
          new TreeSet<>(part.topics()),
          part.ending() == PlanGoal.Ending.CANCELLED);
    }

    PlanGoal.Aim toModel() {
      return new PlanGoal.Aim(
          isBack(direction), topics, cancelled ? PlanGoal.Ending.CANCELLED : PlanGoal.Ending.OPEN);
    }
  }

  record StoredTopic(
      String name,
      @Nullable String id,
      int minIsr,
      @MayBeAbsent @Nullable Boolean minIsrInherited) {}

  record StoredSetting(
      String setting, String owner, @Nullable String prior, SortedSet<String> ours) {}

  public static StoredRun of(RunRecord run, long savedAt, @Nullable String path) {
    List<StoredTopic> topics = new ArrayList<>();
    new TreeMap<>(run.topics())
        .forEach(
            (name, t) ->
                topics.add(new StoredTopic(name, t.id(), t.minIsr(), t.minIsrInherited())));
    List<StoredSetting> settings = new ArrayList<>();
    for (var each : new TreeMap<>(run.settings()).entrySet()) {
      SettingKey key = each.getKey();
      SortedSet<String> written = new TreeSet<>(each.getValue().written());
      settings.add(
          new StoredSetting(key.setting().key(), key.owner(), each.getValue().original(), written));
    }
    PlanGoal goal = run.goal();
    return new StoredRun(
        directionOf(goal.whole()),
        run.clusterId(),
        StoredLimits.of(run.limits()),
        topics,
        new TreeSet<>(goal.undone()),
        settings,
        goal.wasExecuted(),
        goal.wasRolledBack(),
        goal.whole().ending() == PlanGoal.Ending.CANCELLED,
        goal.whole().ending() == PlanGoal.Ending.NOT_STARTED,
        goal.part() == null ? null : StoredPart.of(goal.part()),
        byTopic(run.fallenNeighbours()),
        savedAt,
        path);
  }

  static SortedMap<String, SortedSet<Integer>> byTopic(Set<PartitionId> partitions) {
    SortedMap<String, SortedSet<Integer>> numbers = new TreeMap<>();
    partitions.forEach(
        id -> numbers.computeIfAbsent(id.topic(), topic -> new TreeSet<>()).add(id.partition()));
    return numbers;
  }

  static Set<PartitionId> partitions(Map<String, SortedSet<Integer>> byTopic) {
    Set<PartitionId> partitions = new HashSet<>();
    byTopic.forEach(
        (topic, numbers) ->
            numbers.forEach(number -> partitions.add(new PartitionId(topic, number))));
    return partitions;
  }

  private static String directionOf(PlanGoal.Aim aim) {
    return aim.back() ? "rollback" : "forward";
  }

  private static boolean isBack(String direction) {
    if (!List.of("forward", "rollback").contains(direction)) {
      throw new IllegalArgumentException("its direction is unknown");
    }
    return direction.equals("rollback");
  }

  private PlanGoal.Ending ending() {
    if (finished || rollbackFinished) {
      return PlanGoal.Ending.REACHED;
    }
    if (cancelled) {
      return PlanGoal.Ending.CANCELLED;
    }
    return notStarted ? PlanGoal.Ending.NOT_STARTED : PlanGoal.Ending.OPEN;
  }

  @Override
  public Saved<RunRecord> toModel() {
    Map<String, Plan.TopicStamp> stamps = new HashMap<>();
    topics.forEach(
        t -> stamps.put(t.name(), new Plan.TopicStamp(t.id(), t.minIsr(), t.minIsrInherited())));
    Map<SettingKey, SettingRecord> borrowed = new HashMap<>();
    for (StoredSetting s : settings) {
      borrowed.put(
          StoredFormat.key(s.setting(), s.owner(), s.prior()),
          new SettingRecord(s.prior(), s.ours()));
    }
    PlanGoal goal =
        new PlanGoal(
            new PlanGoal.Aim(isBack(direction), Set.of(), ending()),
            part == null ? null : part.toModel(),
            requireNonNullElse(undone, Set.of()));
    return new Saved<>(
        new RunRecord(
            goal,
            limits.toModel(),
            clusterId,
            stamps,
            borrowed,
            partitions(requireNonNullElse(underMinIsr, Map.of()))),
        savedAt,
        path);
  }
}
