package kafkarf.audit;

import java.util.Comparator;
import java.util.List;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Survival;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.Figures;
import kafkarf.plan.HiddenMoves;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster survives, and what to change.
 *
 * @param topics worst first
 * @param whole the number of all partitions, and the least that any survives; null without topics
 */
public record Audit(List<Resilience> topics, @Nullable Resilience whole, List<Finding> findings) {

  /**
   * What a topic's weakest partition survives.
   *
   * @param assigned if every replica on a broker that is up were in sync
   * @param today with the ISR as it is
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
   * Advice on partition counts: whether to give it, and how many consumers a group has (0 if
   * unknown).
   */
  public record Options(boolean advisePartitions, int consumers) {}

  /**
   * A topic whose min ISR a run has lowered, with that run's plan if that is known, and whether it
   * has a runner.
   */
  public record Held(String topic, @Nullable String plan, boolean running) {}

  /**
   * Audits some of a cluster's topics, which may have only some of their partitions. A policy takes
   * the place of our own opinions on factors and min ISR.
   */
  public static Audit of(
      ClusterState cluster,
      List<Topic> selected,
      List<Held> held,
      Options options,
      @Nullable PolicyChecks policy) {
    List<Resilience> topics =
        selected.stream().map(topic -> resilience(topic, cluster.brokers())).toList();
    Findings findings = new Findings();
    List<PartitionId> suspect = HiddenMoves.in(cluster, selected);
    new HealthChecks(cluster, selected, suspect, findings).run();
    SafeAdvice advice = SafeAdvice.of(cluster, selected, suspect);
    SettingChecks settings = new SettingChecks(cluster, findings);
    settings.ofHolds(selected, held);
    if (policy != null) {
      policy.addTo(findings, cluster);
    } else {
      settings.advise(selected);
    }
    new LayoutChecks(cluster, advice, findings).run(selected);
    new SiteChecks(cluster.brokers(), selected, findings).run();
    if (options.advisePartitions()) {
      PartitionAdvice.add(cluster, selected, options.consumers(), findings);
    }
    Resilience whole = topics.stream().reduce(Resilience::with).orElse(null);
    Comparator<Resilience> worstFirst =
        Comparator.comparing(Resilience::today, Survival::compare)
            .thenComparing(Resilience::assigned, Survival::compare);
    return new Audit(
        topics.stream().sorted(worstFirst).toList(),
        whole,
        findings.worstFirst().stream().map(advice::tried).toList());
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

  /** Replicas that are still being added do not count. */
  static Figures.Range factorOf(Topic topic) {
    return Figures.Range.of(
        topic.partitions().stream().mapToInt(p -> p.source().size()).summaryStatistics());
  }
}
