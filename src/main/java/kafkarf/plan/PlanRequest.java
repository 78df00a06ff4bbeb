package kafkarf.plan;

import java.util.Map;
import java.util.Set;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * What the operator asks a plan to do.
 *
 * @param target that of each selected topic, unless {@code topicTargets} has another for it
 * @param lower whether topics that were not named exactly may be lowered
 * @param allowed the guards that are lifted
 * @param throttle the rate for the estimates and the runbook, if one was given
 */
public record PlanRequest(
    Selection selection,
    Target target,
    Map<String, Target> topicTargets,
    boolean lower,
    PlacementRules rules,
    boolean ignoreRacks,
    Staging staging,
    Set<Guard> allowed,
    @Nullable Long throttle) {

  /** What a topic is to become. */
  public record Target(int replicationFactor) {}

  public Target targetOf(String topic) {
    return topicTargets.getOrDefault(topic, target);
  }

  public int highestFactor() {
    return topicTargets.values().stream()
        .mapToInt(Target::replicationFactor)
        .reduce(target.replicationFactor(), Math::max);
  }
}
