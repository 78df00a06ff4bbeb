package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * A selected topic, with what it is to become.
 *
 * @param notLowered why it keeps a replication factor or min ISR that is above the target; null if
 *     it does not
 */
public record TopicGoal(
    Topic topic, PlanRequest.Target target, Scope.@Nullable WhyLeft notLowered) {
  /** The topics that a request selects, in name order. */
  public static List<TopicGoal> of(ClusterState cluster, PlanRequest request) {
    Policy policy = request.policy();
    Policy.Match byFlags = new Policy.Match(request.target(), false);
    Function<String, Policy.@Nullable Match> rule =
        policy == null ? name -> byFlags : policy.matcher(cluster);
    List<TopicGoal> goals = new ArrayList<>();
    for (Selection.Selected selected : request.selection().resolve(cluster)) {
      String name = selected.topic().name();
      Policy.Match match = rule.apply(name);
      if (match != null) {
        Scope.WhyLeft notLowered = null;
        if (Topic.isInternal(name) && !selected.byName() && !match.byName()) {
          notLowered = Scope.WhyLeft.INTERNAL;
        } else if (!request.lower() && !(selected.byName() && policy == null)) {
          notLowered = Scope.WhyLeft.ABOVE_TARGET;
        }
        goals.add(new TopicGoal(selected.topic(), match.target(), notLowered));
      }
    }
    return goals;
  }
}
