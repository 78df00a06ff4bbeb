package kafkarf.audit;

import java.util.Comparator;
import java.util.List;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.Survival;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanInput;
import org.jspecify.annotations.Nullable;

/**
 * The result of an audit: how many failures each topic survives, and the findings about what to
 * change.
 *
 * @param topics what each audited topic survives, worst first
 * @param whole the number of all partitions, and the least that any survives; null without topics
 * @param mender works out the commands for the findings, on demand: on a large cluster each takes
 *     seconds
 */
public record Audit(
    List<Resilience> topics, @Nullable Resilience whole, List<Finding> findings, Mender mender) {

  /**
   * How many failures a topic survives, which is what its weakest partition survives.
   *
   * @param assigned what it would survive if every replica on a broker that is up were in sync
   * @param today what it survives with the ISR as it is
   */
  public record Resilience(
      String topic,
      int partitions,
      Figures.Range replicationFactor,
      TopicSettings settings,
      Survival assigned,
      Survival today) {
    private Resilience with(Resilience other) {
      int all = partitions + other.partitions;
      return new Resilience(
          "",
          all,
          replicationFactor,
          settings,
          assigned.worst(other.assigned),
          today.worst(other.today));
    }
  }

  /**
   * The options of an audit: whether to advise on partition counts, and how many consumers a group
   * has (0 if unknown).
   */
  public record Options(boolean advisePartitions, int consumers) {}

  /**
   * A topic whose min ISR a run has temporarily lowered. {@code plan} is that run's plan, or null
   * if unknown, and {@code running} says whether a process is running the plan now.
   */
  public record Held(String topic, @Nullable String plan, boolean running) {}

  /**
   * Audits the selected topics, which may have only some of their partitions. The cluster must
   * already have the racks that {@code RackChoice} decides on.
   */
  public static Audit of(PlanInput input, List<Topic> selected, List<Held> held, AuditScope scope) {
    List<Resilience> topics =
        selected.stream().map(topic -> resilience(topic, input.cluster().brokers())).toList();
    Trials trials = new Trials(input);
    List<Finding> findings = scope.findings(trials, selected, held);
    Comparator<Resilience> worstFirst =
        Comparator.comparing(Resilience::today, Survival::compare)
            .thenComparing(Resilience::assigned, Survival::compare);
    return new Audit(
        topics.stream().sorted(worstFirst).toList(),
        wholeOf(topics),
        findings,
        new Mender(scope, trials, findings));
  }

  static @Nullable Resilience wholeOf(List<Resilience> topics) {
    return topics.stream().reduce(Resilience::with).orElse(null);
  }

  public int partitions() {
    return whole == null ? 0 : whole.partitions();
  }

  static Resilience resilience(Topic topic, Brokers brokers) {
    Survival assigned = Survival.UNLIMITED;
    Survival today = Survival.UNLIMITED;
    for (Partition partition : topic.partitions()) {
      assigned = assigned.worst(Survival.atRest(partition.source(), topic.settings(), brokers));
      today =
          today.worst(
              Survival.of(
                  partition.inSync(), partition.replicas().size(), topic.settings(), brokers));
    }
    int partitions = topic.partitions().size();
    return new Resilience(
        topic.name(), partitions, factorOf(topic), topic.settings(), assigned, today);
  }

  /**
   * The least and the greatest replication factor among the topic's partitions. Replicas that a
   * move is still adding do not count.
   */
  static Figures.Range factorOf(Topic topic) {
    return Figures.Range.of(
        topic.partitions().stream().mapToInt(p -> p.source().size()).summaryStatistics());
  }
}
