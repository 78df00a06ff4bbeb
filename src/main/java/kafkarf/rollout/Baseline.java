package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import kafkarf.guard.PartitionGuards;
import kafkarf.model.Guard;
import kafkarf.model.Limits;
import kafkarf.model.Loan;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.RefusedException;
import kafkarf.model.Replicas;
import kafkarf.model.RunRecord;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.model.Violation;
import org.jspecify.annotations.Nullable;

/**
 * The cluster and topics as they were before the change, and the guards that compare a look with
 * them.
 */
final class Baseline {
  private final @Nullable String clusterId;
  private final Map<String, Plan.TopicStamp> stamps;

  /** The stamps that the plan lacks, and so the run record has to keep. */
  private final Map<String, Plan.TopicStamp> learned;

  /**
   * The look is the run's first. Before a first execute it shows the min ISR from before the
   * change.
   */
  Baseline(Plan plan, @Nullable RunRecord record, Look look, boolean executing) {
    String known =
        plan.clusterId() != null || record == null ? plan.clusterId() : record.clusterId();
    clusterId = known != null ? known : look.clusterId();
    Map<String, Plan.TopicStamp> extra = new HashMap<>(record == null ? Map.of() : record.topics());
    plan.topics()
        .forEach(
            (name, planned) -> {
              Topic topic = look.topics().get(name);
              if (record == null && topic != null) {
                Plan.TopicStamp seen =
                    new Plan.TopicStamp(
                        planned.id() != null ? planned.id() : topic.id(),
                        executing ? topic.settings().minIsr() : planned.minIsr());
                if (!Objects.equals(seen.id(), planned.id())
                    || Math.max(1, seen.minIsr()) != Math.max(1, planned.minIsr())) {
                  extra.put(name, seen);
                }
              }
            });
    learned = Map.copyOf(extra);
    stamps = new HashMap<>(plan.topics());
    stamps.putAll(learned);
  }

  RunRecord record(boolean rollingBack, Limits limits, Map<SettingKey, Loan> loans) {
    return new RunRecord(rollingBack, limits, clusterId, learned, loans);
  }

  @Nullable Violation wrongCluster(Look look) {
    return clusterId == null || look.clusterId() == null || clusterId.equals(look.clusterId())
        ? null
        : new Violation(
            Guard.WRONG_CLUSTER,
            "cluster " + look.clusterId(),
            "is not cluster " + clusterId + ", which this plan is for");
  }

  void requireSameCluster(Look look) {
    Violation wrong = wrongCluster(look);
    if (wrong != null) {
      throw new RefusedException(List.of(wrong));
    }
  }

  @Nullable Violation recreated(Topic topic) {
    Plan.TopicStamp stamp = stamps.get(topic.name());
    return stamp == null
            || stamp.id() == null
            || topic.id() == null
            || stamp.id().equals(topic.id())
        ? null
        : new Violation(
            Guard.TOPIC_RECREATED,
            "topic " + topic.name(),
            "has the id " + topic.id() + ", but the plan is for one with the id " + stamp.id());
  }

  /** A topic's own min ISR, and not one that we are holding. */
  static int ownMinIsr(@Nullable Loan loan, @Nullable SettingValue now) {
    if (now == null) {
      return TopicSettings.UNKNOWN_MIN_ISR;
    }
    return minIsr(
        loan != null && !loan.yielded() && (now.own() == null || loan.ours().contains(now.own()))
            ? new SettingValue(loan.prior(), now.inherited())
            : now);
  }

  static int minIsr(SettingValue value) {
    String effective = value.effective();
    return effective == null ? 1 : Integer.parseInt(effective.strip());
  }

  /**
   * What the guards say to one move, less what the orders or a rollback's exemption answer. Lifted
   * guards are included.
   */
  List<Violation> judge(Topic topic, Partition partition, Replicas target, Orders orders) {
    List<Violation> found = new ArrayList<>();
    PartitionGuards.checkMove(topic, partition, target, found);
    boolean returnsToHowItWas =
        orders.goal() == Orders.Goal.ROLLBACK
            && partition.inSync().containsAll(target.within(partition.replicas()))
            && topic.settings().minIsr()
                <= Math.max(1, requireNonNull(stamps.get(topic.name())).minIsr());
    found.removeIf(
        v ->
            (v.guard() == Guard.BELOW_MIN_ISR && returnsToHowItWas)
                || (v.guard() == Guard.WRITE_OUTAGE && orders.limits().holdMinIsr()));
    return found;
  }
}
