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
 * A selected topic, with the replication factor and min ISR that it is to have.
 *
 * @param notLowered why the topic may not be lowered, should it be above the target; null if it may
 *     be
 * @param byResource whether the target comes from a Strimzi KafkaTopic resource. Such a resource
 *     declares every config override that the topic is to have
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

  /**
   * Whether Strimzi's operator would delete the topic's min ISR override, because the topic's
   * resource does not declare one.
   */
  public boolean losesItsMinIsr(ClusterState cluster) {
    return byResource
        && target.minIsr() == 0
        && cluster
            .overrides()
            .getOrDefault(new SettingKey(Setting.MIN_ISR, topic.name()), Optional.empty())
            .isPresent();
  }

  /**
   * Whether Strimzi's operator might delete the topic's min ISR: the resource declares none, and
   * the input does not show whether the topic's value is an override or inherited.
   */
  public boolean mayLoseItsMinIsr(ClusterState cluster) {
    return byResource
        && target.minIsr() == 0
        && topic.settings().minIsr() > 1
        && !cluster.overrides().containsKey(new SettingKey(Setting.MIN_ISR, topic.name()));
  }
}
