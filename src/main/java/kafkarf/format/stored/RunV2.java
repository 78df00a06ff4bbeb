package kafkarf.format.stored;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import org.jspecify.annotations.Nullable;

/**
 * Version 2 of run.json, which adds {@code undone}. A release that ignored that would redo those
 * topics.
 */
public record RunV2(
    String direction,
    @Nullable String clusterId,
    RunV1.LimitsV1 limits,
    List<RunV1.TopicV1> topics,
    SortedSet<String> undone,
    List<RunV1.LoanV1> settings,
    @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean afterUnrecordedRun,
    @Nullable Long savedAt,
    @Nullable String path)
    implements StoredFormat.Version<SavedRun> {
  static RunV2 of(SavedRun saved) {
    RunV1 v1 = RunV1.of(saved);
    return new RunV2(
        v1.direction(),
        v1.clusterId(),
        v1.limits(),
        v1.topics(),
        new TreeSet<>(saved.record().undone()),
        v1.settings(),
        v1.afterUnrecordedRun(),
        v1.savedAt(),
        v1.path());
  }

  @Override
  public SavedRun toModel() {
    return new RunV1(
            direction, clusterId, limits, topics, settings, afterUnrecordedRun, savedAt, path)
        .toModel(undone);
  }
}
