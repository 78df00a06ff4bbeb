package kafkarf.audit;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.plan.PlanInput;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Selection;
import kafkarf.plan.placement.PlacementRules;

/**
 * Tries out plan requests on one state of a cluster, and caches each {@link Trial}, since planning
 * can take seconds.
 */
final class Trials {
  /**
   * The cache key: the parts of a request that decide its plan. It has the selected topics
   * themselves, so a pattern and a list of the same topics are equal.
   */
  private record Key(
      Set<String> topics,
      int currentRf,
      PlanRequest.Target target,
      boolean byPolicy,
      boolean lower,
      PlacementRules rules) {}

  private final PlanInput input;
  private final Map<Key, Trial> tried = new HashMap<>();

  Trials(PlanInput input) {
    this.input = input;
  }

  ClusterState cluster() {
    return input.cluster();
  }

  Trial of(PlanRequest request) {
    Set<String> topics =
        request.selection().resolve(cluster()).stream()
            .map(each -> each.topic().name())
            .collect(toSet());
    return tried.computeIfAbsent(
        new Key(
            topics,
            request.selection().currentRf(),
            request.target(),
            request.policy() != null,
            request.lower(),
            request.rules()),
        key -> new Trial(input, request, topics));
  }

  /**
   * The moves that a request would make, for those of its topics that can be placed at all, even if
   * a guard would refuse them today. The checks use the moves to see what a plan could gain.
   */
  List<Move> movesDespiteGuards(PlanRequest request) {
    List<String> topics = new ArrayList<>(request.selection().names());
    while (!topics.isEmpty()) {
      Trial trial = of(request.with(Selection.ofNames(topics, 0)));
      if (trial.draft() != null) {
        return trial.draft().bare().plan().moves();
      }
      topics.removeIf(trial.obstacles()::containsKey);
    }
    return List.of();
  }
}
