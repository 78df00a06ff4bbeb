package kafkarf.plan;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.Violation;

/** Something to know about a plan or its input, which stops nothing. */
public sealed interface Warning extends Reason {
  /** Those that need no detail. */
  enum Plain implements Warning {
    NO_RACKS,
    ISR_NOT_SHOWN,
    ISR_ASSUMED,
    MOVES_NOT_SHOWN,
    BENT_FOR_DISKS
  }

  record RackOfDownBrokers(List<Integer> brokers) implements Warning {}

  record MinIsrNotShown(List<String> topics) implements Warning {}

  record SizesMissing(List<PartitionId> partitions) implements Warning {}

  record WriteOutage(List<Object> partitions) implements Warning {}

  /** Every case of one guard that was lifted. */
  record AllowedPast(Guard guard, List<Violation> cases) implements Warning {}

  record SingleCopy(List<String> topics) implements Warning {}

  record NoneToSpare(List<String> topics) implements Warning {}

  record BrokersDown(List<Integer> brokers) implements Warning {}

  record ManyReplicas(List<Integer> brokers, int guidance) implements Warning {}

  record LeadersDropped(int partitions) implements Warning {}

  record SharedRacks(long partitions) implements Warning {}

  record PossiblyMoving(List<PartitionId> partitions) implements Warning {}

  record PlanNoLongerFits(List<PartitionId> partitions) implements Warning {}

  record HeldBack(Guard guard, List<Violation> cases) implements Warning {}

  record HoldBlocked(String topic, MinIsrGuard.Obstacle obstacle) implements Warning {}

  record DropsIntoElr(List<PartitionId> partitions) implements Warning {}

  record TooHot(List<PartitionId> partitions, long throttle, long needed) implements Warning {}

  record SharedQuota(List<String> topics) implements Warning {}

  record DisksUnmeasured(List<Integer> brokers) implements Warning {}
}
