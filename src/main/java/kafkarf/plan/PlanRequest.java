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
 * @param target what each selected topic is to become, unless there is a {@code policy}
 * @param lower whether topics that were not named exactly may get a lower replication factor or min
 *     ISR
 * @param allowed the guards (safety checks) that the operator has waived
 * @param throttle the throttle rate that the plan is to run at; null if none was given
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

  /**
   * The replication factor and min ISR that a topic is to have. Either number can be 0, which keeps
   * the present value.
   */
  public record Target(int replicationFactor, int minIsr) {
    public static final Target SAME = new Target(0);

    public Target(int replicationFactor) {
      this(replicationFactor, 0);
    }

    /**
     * Whether this target is above the topic: the topic has to gain replicas, or get a higher min
     * ISR.
     */
    public boolean isAbove(Topic topic) {
      return minIsr > topic.settings().assumedMinIsr()
          || topic.partitions().stream().anyMatch(p -> p.source().size() < replicationFactor);
    }

    /**
     * Whether this target is below the topic: the topic has to lose replicas, or get a lower min
     * ISR.
     */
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

  /**
   * The throttle rate that a plan is to run at: the request's, or else the default. The request is
   * null for the plan of a reassignment file.
   */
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
   * Whether the two requests ask for the same end result. Limits, stages and lifted guards are not
   * compared, since they only say how to get there.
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
