package kafkarf.plan;

import java.util.List;
import java.util.Set;
import kafkarf.model.Partition;
import kafkarf.model.RackRules;
import kafkarf.model.Setting;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * What the operator asks a plan to do.
 *
 * @param target that of each selected topic, unless there is a {@code policy}
 * @param lower whether topics that were not named exactly may be lowered
 * @param allowed the guards that are lifted
 * @param throttle the rate that it is to run at, if one was given
 */
public record PlanRequest(
    Selection selection,
    Target target,
    @Nullable Policy policy,
    boolean lower,
    PlacementRules rules,
    RackRules racks,
    Staging staging,
    Set<Guard> allowed,
    @Nullable Long throttle) {

  /** What a topic is to become. Either number can be 0, which keeps what there is. */
  public record Target(int replicationFactor, int minIsr) {
    public static final Target SAME = new Target(0);

    public Target(int replicationFactor) {
      this(replicationFactor, 0);
    }

    /** Whether the topic has to gain replicas, or get a higher min ISR, to reach this. */
    public boolean isAbove(Topic topic) {
      return minIsr > topic.settings().assumedMinIsr()
          || topic.partitions().stream().anyMatch(p -> p.source().size() < replicationFactor);
    }

    /** Whether the topic has to lose replicas, or get a lower min ISR, to reach this. */
    public boolean isBelow(Topic topic) {
      return (minIsr > 0 && minIsr < topic.settings().assumedMinIsr())
          || (replicationFactor > 0
              && topic.partitions().stream().anyMatch(p -> p.source().size() > replicationFactor));
    }

    public int sizeOf(Partition partition) {
      return replicationFactor == 0 ? partition.replicas().size() : replicationFactor;
    }
  }

  /** A request for every topic that changes no replication factor. */
  public static PlanRequest keepingFactors(PlacementRules rules, RackRules racks) {
    return new PlanRequest(
        Selection.ALL, Target.SAME, null, false, rules, racks, Staging.DEFAULT, Set.of(), null);
  }

  /** The rate that a plan is to run at. The plan of a bare file has no request. */
  public static long throttleOf(@Nullable PlanRequest request) {
    return request == null || request.throttle == null ? Setting.DEFAULT_RATE : request.throttle;
  }

  public PlanRequest throttledAt(long rate) {
    return new PlanRequest(selection, target, policy, lower, rules, racks, staging, allowed, rate);
  }

  public PlanRequest asking(Target wanted, @Nullable Policy rulesByTopic) {
    return new PlanRequest(
        selection, wanted, rulesByTopic, lower, rules, racks, staging, allowed, throttle);
  }

  public PlanRequest lowering(boolean mayLower) {
    return new PlanRequest(
        selection, target, policy, mayLower, rules, racks, staging, allowed, throttle);
  }

  public PlanRequest with(Selection changed) {
    return new PlanRequest(
        changed, target, policy, lower, rules, racks, staging, allowed, throttle);
  }

  public PlanRequest with(PlacementRules changed) {
    return new PlanRequest(
        selection, target, policy, lower, changed, racks, staging, allowed, throttle);
  }

  /**
   * Whether it asks for the same result. Limits, stages and lifted guards only say how to get
   * there.
   */
  public boolean asksTheSameAs(PlanRequest other) {
    return aim().equals(other.aim());
  }

  private List<Object> aim() {
    return List.of(
        selection,
        target,
        policy == null ? "" : policy.digest(),
        lower,
        rules.withDisksUpTo(100),
        racks);
  }
}
