package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kafkarf.model.ClusterState;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * A selected topic, with what it is to become.
 *
 * @param notLowered why it keeps a replication factor or min ISR that is above the target; null if
 *     it does not
 * @param byResource whether the target is that of a Strimzi resource, which declares every setting
 *     that the topic is to have of its own
 */
public record TopicGoal(
    Topic topic,
    PlanRequest.Target target,
    Scope.@Nullable WhyLeft notLowered,
    boolean byResource) {
  /** The topics that a request selects, in name order. */
  public static List<TopicGoal> of(ClusterState cluster, PlanRequest request) {
    Policy policy = request.policy();
    Policy.Match byFlags = new Policy.Match(request.target(), false);
    Function<String, Policy.@Nullable Match> rule =
        policy == null ? name -> byFlags : policy.matcher(cluster);
    boolean byResource = policy != null && policy.isOfResources();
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
        goals.add(new TopicGoal(selected.topic(), match.target(), notLowered, byResource));
      }
    }
    return goals;
  }

  /** Whether Strimzi's operator would delete a min ISR that the topic has of its own. */
  public boolean losesItsMinIsr(ClusterState cluster) {
    return byResource
        && target.minIsr() == 0
        && cluster
            .overrides()
            .getOrDefault(new SettingKey(Setting.MIN_ISR, topic.name()), Optional.empty())
            .isPresent();
  }

  /** The same where the input does not tell a topic's own value from an inherited one. */
  public boolean mayLoseItsMinIsr(ClusterState cluster) {
    return byResource
        && target.minIsr() == 0
        && topic.settings().minIsr() > 1
        && !cluster.overrides().containsKey(new SettingKey(Setting.MIN_ISR, topic.name()));
  }
}
