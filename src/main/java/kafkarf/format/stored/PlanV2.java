package kafkarf.format.stored;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.SortedMap;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import org.jspecify.annotations.Nullable;

/**
 * Version 2 of plan.json, which adds {@code minIsrTargets}. A release that ignored those would run
 * half of the plan. A plan that has none is still written as version 1.
 */
public record PlanV2(
    String id,
    @Nullable String clusterId,
    @Nullable String source,
    Object options,
    @MayBeAbsent Object figures,
    @MayBeAbsent Object brokers,
    @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable Object replaced,
    List<PlanV1.TopicV1> topics,
    SortedMap<String, Integer> minIsrTargets,
    @MayBeAbsent @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<OverridesV1> found,
    List<PlanV1.StageV1> stages,
    @MayBeAbsent Object warnings,
    @MayBeAbsent @Nullable Object risks,
    SortedMap<String, String> files)
    implements StoredFormat.Version<PlanManifest> {

  /** The oldest version that holds the plan. */
  public static StoredFormat.Version<PlanManifest> ifNeeded(
      PlanV1 v1, SortedMap<String, Integer> minIsrTargets) {
    return minIsrTargets.isEmpty()
        ? v1
        : new PlanV2(
            v1.id(),
            v1.clusterId(),
            v1.source(),
            v1.options(),
            v1.figures(),
            v1.brokers(),
            v1.replaced(),
            v1.topics(),
            minIsrTargets,
            v1.found(),
            v1.stages(),
            v1.warnings(),
            v1.risks(),
            v1.files());
  }

  @Override
  public PlanManifest toModel() {
    return new PlanV1(
            id, clusterId, source, options, figures, brokers, replaced, topics, found, stages,
            warnings, risks, files)
        .toModel(minIsrTargets);
  }
}
