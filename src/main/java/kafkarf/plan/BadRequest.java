package kafkarf.plan;

import java.util.Collection;
import java.util.List;
import kafkarf.message.InputException;
import kafkarf.message.Reason;
import kafkarf.model.Brokers;
import kafkarf.model.PartitionId;

/** Why a request does not fit the cluster that it is for. */
public sealed interface BadRequest extends Reason {
  /** The part of a request that is at fault. */
  enum Part implements BadRequest {
    TOPICS,
    PLAN_TOPICS,
    EXCLUDED_TOPICS,
    BROKER_LIST,
    EXCLUDED_BROKERS,
    REPLACED_BROKERS,
    LOST_BROKERS,
    PLAN_TO_AUDIT,
    BYTE_BALANCE,
    STAGE_BYTES
  }

  record TooFewBrokers(int factor, List<Integer> up) implements BadRequest {}

  /** {@code where} is a {@link Part}, or the name of a file. */
  record UnknownBrokers(List<Integer> unknown, List<Integer> known, Object where)
      implements BadRequest {}

  record MinIsrAboveFactor(int minIsr, String topic, int factor) implements BadRequest {}

  record RacksMissing(List<Integer> brokers) implements BadRequest {}

  record NoRacksToFix() implements BadRequest {}

  record NoRacksKnown(String rack) implements BadRequest {}

  record UnknownRack(String rack, List<String> known) implements BadRequest {}

  record SizesNeeded(Part part) implements BadRequest {}

  record BadPattern(Part part, String pattern, String fault, BadRequest hint)
      implements BadRequest {}

  record AnyText() implements BadRequest {}

  record NotAShellPattern(String meant) implements BadRequest {}

  record TooHardAPattern(String pattern, String topic) implements BadRequest {}

  record NoLeaderAnywhere() implements BadRequest {}

  record NoIsrToJudgeBy() implements BadRequest {}

  record UnsureRow(String problem) implements BadRequest {}

  record UnknownTopic(String name, BadRequest hint) implements BadRequest {}

  record NoMatch(Part part, String pattern, BadRequest hint) implements BadRequest {}

  record DidYouMean(List<String> names) implements BadRequest {}

  record TopicsAre(List<String> names) implements BadRequest {}

  record NoTopicsVisible() implements BadRequest {}

  record UnknownPartitions(String file, List<PartitionId> partitions) implements BadRequest {}

  record PlanForOtherCluster(String plan, String planned, String actual) implements BadRequest {}

  record NoSuchStage(int stage, int stages) implements BadRequest {}

  /** Refuses ids that the operator gave and the cluster does not have. */
  static void requireBrokers(Brokers brokers, Collection<Integer> given, Object where) {
    List<Integer> unknown = brokers.unknown(given);
    if (!unknown.isEmpty()) {
      throw new InputException(new UnknownBrokers(unknown, brokers.ids(broker -> true), where));
    }
  }
}
