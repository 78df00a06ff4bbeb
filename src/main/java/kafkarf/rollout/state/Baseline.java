package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.PartitionGuards;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import org.jspecify.annotations.Nullable;

/**
 * The cluster and topics as they were before the change, and the guards that compare an observation
 * with them.
 */
public final class Baseline {
  private final @Nullable String clusterId;
  private final Map<String, Plan.TopicStamp> stamps;

  /** The stamps that the plan lacks, and so the run record has to keep. */
  private final Map<String, Plan.TopicStamp> learned;

  /**
   * The observation is the run's first. If this is the plan's first execute, it also shows each min
   * ISR from before the change, which the plan may not have known.
   */
  public Baseline(Plan plan, Records records, Observation first, boolean executing) {
    RunRecord record = records.run();
    Observation seen = first.without(records.ledger().loans());
    String known =
        plan.clusterId() != null || record == null ? plan.clusterId() : record.clusterId();
    clusterId = known != null ? known : seen.clusterId();
    Map<String, Plan.TopicStamp> extra = new HashMap<>(record == null ? Map.of() : record.topics());
    for (Topic topic : seen.topics().values()) {
      Plan.TopicStamp planned = plan.topics().get(topic.name());
      if (planned != null) {
        Plan.TopicStamp last = extra.getOrDefault(topic.name(), planned);
        String id =
            planned.id() != null ? planned.id() : last.id() != null ? last.id() : topic.id();
        int minIsr = executing && record == null ? topic.settings().minIsr() : last.minIsr();
        if (!Objects.equals(id, planned.id())
            || Math.max(1, minIsr) != Math.max(1, planned.minIsr())) {
          extra.put(topic.name(), new Plan.TopicStamp(id, minIsr));
        }
      }
    }
    learned = Map.copyOf(extra);
    stamps = new HashMap<>(plan.topics());
    stamps.putAll(learned);
  }

  public @Nullable String clusterId() {
    return clusterId;
  }

  public Map<String, Plan.TopicStamp> learned() {
    return learned;
  }

  public boolean covers(String topic) {
    return stamps.containsKey(topic);
  }

  public @Nullable Violation wrongCluster(Observation seen) {
    return clusterId == null || seen.clusterId() == null || clusterId.equals(seen.clusterId())
        ? null
        : new Violation(
            Guard.WRONG_CLUSTER,
            new Violation.Entity("cluster", seen.clusterId()),
            new Violation.OtherCluster(clusterId));
  }

  public void requireSameCluster(Observation seen) {
    Violation wrong = wrongCluster(seen);
    if (wrong != null) {
      throw new RefusedException(List.of(wrong));
    }
  }

  public @Nullable Violation recreated(Topic topic) {
    Plan.TopicStamp stamp = stamps.get(topic.name());
    String planned = stamp == null ? null : stamp.id();
    if (planned == null || topic.id() == null || planned.equals(topic.id())) {
      return null;
    }
    Violation.Detail detail = new Violation.OtherTopic(topic.id(), planned);
    return new Violation(
        Guard.TOPIC_RECREATED, new Violation.Entity("topic", topic.name()), detail);
  }

  /** A topic's own min ISR, and not one that we are holding. */
  public static int ownMinIsr(@Nullable Loan loan, @Nullable SettingValue now) {
    if (now == null) {
      return TopicSettings.UNKNOWN_MIN_ISR;
    }
    if (loan != null && !loan.yielded() && (now.own() == null || loan.ours().contains(now.own()))) {
      return new SettingValue(loan.prior(), now.inherited()).minIsr();
    }
    return now.minIsr();
  }

  /**
   * What the guards say to one move, lifted or not. With min ISR held there is no write outage, and
   * a rollback may go below min ISR if the topic was there before the change.
   */
  public List<Violation> judge(
      Topic topic, Partition partition, Replicas target, RunOptions options) {
    List<Violation> found = new ArrayList<>();
    PartitionGuards.checkMove(topic, partition, target, found);
    boolean returnsToHowItWas =
        options.direction().isBack()
            && partition.inSync().containsAll(target.within(partition.replicas()))
            && topic.settings().minIsr()
                <= Math.max(1, requireNonNull(stamps.get(topic.name())).minIsr());
    found.removeIf(
        v ->
            (v.guard() == Guard.BELOW_MIN_ISR && returnsToHowItWas)
                || (v.guard() == Guard.WRITE_OUTAGE && options.limits().holdMinIsr()));
    return found;
  }
}
