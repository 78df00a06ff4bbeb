package kafkarf.audit;

import java.util.List;
import java.util.Set;
import kafkarf.model.ClusterState;
import kafkarf.model.RackRules;
import kafkarf.model.Topic;
import kafkarf.plan.HiddenMoves;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Selection;
import kafkarf.plan.TopicGoal;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * Which topics an audit examines, and what it judges them by.
 *
 * @param policy the operator's policy, or null. It takes the place of the built-in advice on
 *     replication factors and min ISR
 * @param ignored the names of the findings that the operator accepts. No fix is made for them
 */
public record AuditScope(
    Selection selection, @Nullable Policy policy, Audit.Options options, Set<String> ignored) {

  List<TopicGoal> goals(ClusterState cluster) {
    PlanRequest request =
        PlanRequest.keepingFactors(PlacementRules.DEFAULT, RackRules.NONE)
            .with(selection)
            .asking(PlanRequest.Target.SAME, policy);
    return TopicGoal.of(cluster, request).stream()
        .filter(goal -> !goal.topic().settings().isLeftAlone())
        .toList();
  }

  /** The audited topics, each with only its audited partitions. */
  public List<Topic> topics(ClusterState cluster) {
    return selection.covered(goals(cluster).stream().map(TopicGoal::topic));
  }

  /** Runs every check, and returns the findings, worst first. */
  List<Finding> findings(Trials trials, List<Topic> topics, List<Audit.Held> held) {
    ClusterState cluster = trials.cluster();
    Findings findings = new Findings();
    new HealthChecks(cluster, topics, HiddenMoves.in(cluster, topics), findings).run();
    SettingChecks settings = new SettingChecks(cluster, topics, findings);
    settings.ofHolds(held);
    if (policy != null) {
      new PolicyChecks(cluster, policy, goals(cluster), findings).run();
    } else {
      settings.advise();
    }
    new LayoutChecks(cluster, topics, trials, findings).run();
    new SiteChecks(cluster.brokers(), policy == null, findings).run(topics);
    if (options.advisePartitions()) {
      PartitionAdvice.add(cluster, topics, options.consumers(), findings);
    }
    return findings.worstFirst();
  }
}
