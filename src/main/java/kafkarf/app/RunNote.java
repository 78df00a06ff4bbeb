package kafkarf.app;

import java.util.List;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Violation;

/** What a command that changes the cluster has to say around the run itself. */
public sealed interface RunNote extends Reason {
  record ChangeOfItsOwn(String file, String parent) implements RunNote {}

  record AlreadyInPlace(int partitions, int listed, String file) implements RunNote {}

  record MovingElsewhere(List<PartitionId> partitions) implements RunNote {}

  record RollBackParent(String parent) implements RunNote {}

  record PlanForRealRacks(String command) implements RunNote {}

  record AwaitCopies() implements RunNote {}

  record CancelFirst() implements RunNote {}

  record NeverRun(String file) implements RunNote {}

  record PassTheParent(String file, String parent) implements RunNote {}

  record NothingToSteer(String plan) implements RunNote {}

  record RunnerDidNotAnswer(String plan) implements RunNote {}

  record Saved(String folder) implements RunNote {}

  record TakingOver() implements RunNote {}

  record RunnerDidNotStop(String plan) implements RunNote {}

  record Electing(int partitions, int batch) implements RunNote {}

  record AddBrokersFirst(int brokers) implements RunNote {}

  record CancelFallsShort(List<Integer> brokers) implements RunNote {}

  record BeyondRecovery(List<PartitionId> partitions) implements RunNote {}

  record CancelCosts(List<Violation> cases) implements RunNote {}

  record CannotCancel(List<Violation> cases) implements RunNote {}

  record Elected(int partitions) implements RunNote {}

  record NotElected(List<PartitionId> partitions, String message) implements RunNote {}

  record NotGone(List<Integer> brokers) implements RunNote {}

  record StateNotWritable(String folder) implements RunNote {}

  record GoingOnWithout(String folder) implements RunNote {}

  record PassedOver(Reason problem) implements RunNote {}

  record MinIsrHeld(String topic, int now, int own, String plan) implements RunNote {}
}
