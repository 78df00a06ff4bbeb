package kafkarf.plan;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/** Something to know about a plan or its input, which stops nothing. */
public sealed interface Warning extends Reason {
  /** Those that need no detail. */
  enum Plain implements Warning {
    NO_RACKS,
    ISR_NOT_SHOWN,
    ISR_ASSUMED,
    MOVES_NOT_SHOWN,
    BENT_FOR_DISKS,
    MIN_ISR_FLAG_UNUSED,
    POLICY_COVERS_NOTHING,
    POLICY_HAS_TO_WAIT
  }

  record RackOfDownBrokers(List<Integer> brokers) implements Warning {}

  record MinIsrNotShown(List<String> topics) implements Warning {}

  record SizesMissing(List<PartitionId> partitions) implements Warning {}

  record WriteOutage(List<PartitionId> partitions) implements Warning {}

  record HeldHarmlessly(List<String> topics) implements Warning {}

  /** Every case of one guard that was lifted. */
  record AllowedPast(Guard guard, List<Violation> cases) implements Warning {}

  record SurvivesLess(String sentence) implements Warning {}

  record UncleanElection(List<String> topics) implements Warning {}

  record SingleCopy(List<String> topics) implements Warning {}

  record NoneToSpare(List<String> topics) implements Warning {}

  record BrokersDown(List<Integer> brokers) implements Warning {}

  record ManyReplicas(List<Integer> brokers, int guidance) implements Warning {}

  record LeadersDropped(int partitions) implements Warning {}

  record SharedRacks(long partitions) implements Warning {}

  record PossiblyMoving(List<PartitionId> partitions) implements Warning {}

  record PlanNoLongerFits(List<PartitionId> partitions) implements Warning {}

  record KeepsLagging(List<PartitionId> partitions) implements Warning {}

  record RackSpellings(List<String> racks) implements Warning {}

  record ExcludesNothing(String pattern) implements Warning {}

  record ShellTerm(String pattern, String meant) implements Warning {}

  record HiddenRule(int line, int earlier) implements Warning {}

  record ShellPattern(int line, String pattern, String meant) implements Warning {}

  record PolicyRefused(Violation first, Guard guard) implements Warning {}

  record PolicyUnplannable(Reason problem) implements Warning {}

  record UnusedKeys(List<String> keys) implements Warning {}

  record MinIsrNotLowered(List<String> topics, Scope.WhyLeft why) implements Warning {}

  record MinIsrNotRaised(List<String> topics) implements Warning {}

  record MinIsrWillWait(List<String> topics) implements Warning {}

  record MinIsrBlocked(String topic, MinIsrGuard.Obstacle obstacle) implements Warning {}

  record HeldBack(Guard guard, List<Violation> cases) implements Warning {}

  record HoldBlocked(String topic, MinIsrGuard.Obstacle obstacle) implements Warning {}

  record DropsIntoElr(List<PartitionId> partitions) implements Warning {}

  record TooHot(List<PartitionId> partitions, long throttle, long needed) implements Warning {}

  record SharedQuota(List<String> topics) implements Warning {}

  record CapacityUnknown(List<Integer> brokers) implements Warning {}

  record SmallVolume(List<Integer> brokers) implements Warning {}

  record FailedDirs(int broker, List<String> paths) implements Warning {}

  record Cordoned(List<Integer> brokers) implements Warning {}

  record Tiered(List<String> topics) implements Warning {}

  record DisksUnmeasured(List<Integer> brokers) implements Warning {}

  /** The cure for {@link KeptReplicas}. */
  record Replace(List<Integer> brokers) implements Warning {
    @Override
    public PlacementRules mended(PlacementRules rules) {
      return rules.alsoReplacing(brokers);
    }
  }

  record AddThenReplace(List<Integer> brokers, int lacking) implements Warning {}

  record DeadReplicas(List<Integer> brokers, List<PartitionId> partitions, Warning cure)
      implements Warning {
    @Override
    public @Nullable PlacementRules mended(PlacementRules rules) {
      return cure.mended(rules);
    }
  }

  record ExcludedLeaders(List<Integer> brokers, List<PartitionId> partitions, Warning cure)
      implements Warning {
    @Override
    public @Nullable PlacementRules mended(PlacementRules rules) {
      return cure.mended(rules);
    }
  }

  record NotDrained(List<Integer> brokers, List<PartitionId> partitions) implements Warning {}

  record NamesDownBrokers(List<Integer> brokers) implements Warning {}

  record RollbackNeeds(List<Integer> brokers) implements Warning {}

  record Leaderless(List<PartitionId> partitions, List<Integer> brokers) implements Warning {}

  record LopsidedLeaders(int broker, int led, int partitions, int ceiling) implements Warning {
    @Override
    public PlacementRules mended(PlacementRules rules) {
      return rules.balancingLeaders(true);
    }
  }

  /** The rules under which a plan would not have this warning; null if there are none. */
  default @Nullable PlacementRules mended(PlacementRules rules) {
    return null;
  }
}
