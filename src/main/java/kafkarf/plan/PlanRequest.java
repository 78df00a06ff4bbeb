package kafkarf.plan;

import java.util.Map;
import java.util.Set;
import kafkarf.model.Partition;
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

  /** What a topic is to become. With a replication factor of 0, each partition keeps its own. */
  public record Target(int replicationFactor) {
    public static final Target SAME = new Target(0);

    public int sizeOf(Partition partition) {
      return equals(SAME) ? partition.replicas().size() : replicationFactor;
    }
  }

  /** A request for every topic that changes no replication factor. */
  public static PlanRequest keepingFactors(PlacementRules rules, boolean ignoreRacks) {
    return new PlanRequest(
        Selection.ALL,
        Target.SAME,
        Map.of(),
        false,
        rules,
        ignoreRacks,
        Staging.DEFAULT,
        Set.of(),
        null);
  }

  public PlanRequest with(PlacementRules changed) {
    return new PlanRequest(
        selection, target, topicTargets, lower, changed, ignoreRacks, staging, allowed, throttle);
  }

  public Target targetOf(String topic) {
    return topicTargets.getOrDefault(topic, target);
  }

  public int highestFactor() {
    return topicTargets.values().stream()
        .mapToInt(Target::replicationFactor)
        .reduce(target.replicationFactor(), Math::max);
  }
}
