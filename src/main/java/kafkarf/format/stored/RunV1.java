package kafkarf.format.stored;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.RunRecord;
import org.jspecify.annotations.Nullable;

/** Version 1 of run.json. */
public record RunV1(
    String direction,
    @Nullable String clusterId,
    LimitsV1 limits,
    List<TopicV1> topics,
    List<LoanV1> settings,
    @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean afterUnrecordedRun,
    @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long savedAt,
    @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String path)
    implements StoredFormat.Version<SavedRun> {
  record LimitsV1(
      long throttle,
      int maxPartitions,
      int maxPerBroker,
      int maxDiskPercent,
      boolean holdMinIsr,
      @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean noHoldMinIsr) {
    static LimitsV1 of(Limits l) {
      return new LimitsV1(
          l.throttle(),
          l.maxPartitions(),
          l.maxPerBroker(),
          l.maxDiskPercent(),
          l.holdMinIsr() == MinIsrHold.ALWAYS,
          l.holdMinIsr() == MinIsrHold.NEVER ? true : null);
    }

    Limits toModel() {
      MinIsrHold unasked =
          Boolean.TRUE.equals(noHoldMinIsr) ? MinIsrHold.NEVER : MinIsrHold.IF_HARMLESS;
      return new Limits(
          throttle,
          maxPartitions,
          maxPerBroker,
          maxDiskPercent,
          holdMinIsr ? MinIsrHold.ALWAYS : unasked);
    }
  }

  record TopicV1(
      String name,
      @Nullable String id,
      int minIsr,
      @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean minIsrInherited) {}

  record LoanV1(String setting, String owner, @Nullable String prior, List<String> ours) {}

  static RunV1 of(SavedRun saved) {
    RunRecord record = saved.record();

    List<TopicV1> topics = new ArrayList<>();
    new TreeMap<>(record.topics())
        .forEach(
            (name, stamp) ->
                topics.add(new TopicV1(name, stamp.id(), stamp.minIsr(), stamp.minIsrInherited())));
    List<LoanV1> loans = new ArrayList<>();
    for (var loan : new TreeMap<>(record.loans()).entrySet()) {
      SettingKey key = loan.getKey();
      List<String> ours = loan.getValue().ours().stream().sorted().toList();
      loans.add(new LoanV1(key.setting().key(), key.owner(), loan.getValue().prior(), ours));
    }
    String direction = record.rollingBack() ? "rollback" : "forward";
    return new RunV1(
        direction,
        record.clusterId(),
        LimitsV1.of(record.limits()),
        topics,
        loans,
        record.afterUnrecordedRun() ? true : null,
        saved.savedAt(),
        saved.path());
  }

  @Override
  public SavedRun toModel() {
    return toModel(Set.of());
  }

  SavedRun toModel(Set<String> undone) {
    if (!List.of("forward", "rollback").contains(direction)) {
      throw new IllegalArgumentException("its direction is unknown");
    }
    Map<String, Plan.TopicStamp> stamps = new HashMap<>();
    topics.forEach(
        topic ->
            stamps.put(
                topic.name(),
                new Plan.TopicStamp(topic.id(), topic.minIsr(), topic.minIsrInherited())));
    Map<SettingKey, Loan> loans = new HashMap<>();
    settings.forEach(
        loan ->
            loans.put(
                StoredFormat.key(loan.setting(), loan.owner(), loan.prior()),
                new Loan(loan.prior(), Set.copyOf(loan.ours()))));
    return new SavedRun(
        new RunRecord(
            direction.equals("rollback"),
            limits.toModel(),
            clusterId,
            stamps,
            loans,
            undone,
            Boolean.TRUE.equals(afterUnrecordedRun)),
        savedAt,
        path);
  }
}
