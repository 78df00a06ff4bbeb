package kafkarf.format.stored;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.RunRecord.Mark;
import kafkarf.rollout.records.Saved;
import kafkarf.rollout.records.SettingRecord;
import org.jspecify.annotations.Nullable;

/** run.json. Version 2 added {@code undone}. */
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
    @MayBeAbsent boolean afterUnrecordedRun,
    @MayBeAbsent long savedAt,
    @MayBeAbsent @Nullable String path)
    implements StoredFormat.Fields<Saved<RunRecord>> {

  record StoredLimits(
      long throttle,
      int maxPartitions,
      int maxPerBroker,
      int maxDiskPercent,
      boolean holdMinIsr,
      @MayBeAbsent boolean noHoldMinIsr) {
    static StoredLimits of(Limits l) {
      return new StoredLimits(
          l.throttle(),
          l.maxPartitions(),
          l.maxPerBroker(),
          l.maxDiskPercent(),
          l.holdMinIsr() == MinIsrHold.ALWAYS,
          l.holdMinIsr() == MinIsrHold.NEVER);
    }

    Limits toModel() {
      MinIsrHold unasked = noHoldMinIsr ? MinIsrHold.NEVER : MinIsrHold.IF_HARMLESS;
      MinIsrHold hold = holdMinIsr ? MinIsrHold.ALWAYS : unasked;
      return new Limits(throttle, maxPartitions, maxPerBroker, maxDiskPercent, hold);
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
    return new StoredRun(
        run.marks().contains(Mark.ROLLING_BACK) ? "rollback" : "forward",
        run.clusterId(),
        StoredLimits.of(run.limits()),
        topics,
        new TreeSet<>(run.undone()),
        settings,
        run.marks().contains(Mark.FINISHED),
        run.marks().contains(Mark.ROLLBACK_FINISHED),
        run.marks().contains(Mark.CANCELLED),
        run.marks().contains(Mark.AFTER_UNRECORDED_RUN),
        savedAt,
        path);
  }

  @Override
  public Saved<RunRecord> toModel() {
    if (!List.of("forward", "rollback").contains(direction)) {
      throw new IllegalArgumentException("its direction is unknown");
    }
    Map<String, Plan.TopicStamp> stamps = new HashMap<>();
    topics.forEach(
        t -> stamps.put(t.name(), new Plan.TopicStamp(t.id(), t.minIsr(), t.minIsrInherited())));
    Map<SettingKey, SettingRecord> borrowed = new HashMap<>();
    for (StoredSetting s : settings) {
      borrowed.put(
          StoredFormat.key(s.setting(), s.owner(), s.prior()),
          new SettingRecord(s.prior(), s.ours()));
    }
    Set<Mark> marks =
        Mark.of(
            Map.of(
                Mark.ROLLING_BACK,
                direction.equals("rollback"),
                Mark.FINISHED,
                finished,
                Mark.ROLLBACK_FINISHED,
                rollbackFinished,
                Mark.CANCELLED,
                cancelled,
                Mark.AFTER_UNRECORDED_RUN,
                afterUnrecordedRun));
    Set<String> named = requireNonNullElse(undone, Set.of());
    return new Saved<>(
        new RunRecord(marks, limits.toModel(), clusterId, stamps, borrowed, named), savedAt, path);
  }
}
