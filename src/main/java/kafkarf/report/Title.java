package kafkarf.report;

import java.util.StringJoiner;
import kafkarf.message.Words;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.PlacementRules;

/** Names a change, for the first line of its summary and of its runbook. */
public final class Title {
  private Title() {}

  /** Such as "Replication factor 3 and even leaders". */
  public static String of(PlanRequest request) {
    PlacementRules rules = request.rules();
    StringJoiner aims = new StringJoiner(" and ");
    if (!rules.replacedBrokers().isEmpty()) {
      aims.add("replacement of " + Words.brokers(rules.replacedBrokers()));
    }
    if (request.policy() != null) {
      aims.add("the policy");
    }
    if (request.target().replicationFactor() > 0) {
      aims.add("replication factor " + request.target().replicationFactor());
    }
    if (request.target().minIsr() > 0) {
      aims.add("min ISR " + request.target().minIsr());
    }
    if (rules.fixRacks()) {
      aims.add(rules.rebalance() ? "a rebalance" : "a better rack spread");
    }
    if (rules.leaders().balanced()) {
      aims.add("even leaders");
    }
    if (!rules.leaders().demoted().isEmpty()) {
      aims.add("no leaders on " + Words.brokers(rules.leaders().demoted()));
    }
    if (!rules.leaders().racks().isEmpty()) {
      aims.add("leaders in " + Words.some(rules.leaders().racks()));
    }
    return Words.capitalized(aims.toString());
  }

  /** What a plan changes, such as "12 partitions of 3 topics". */
  public static String scope(Plan plan, int movingTopics) {
    int others = plan.topics().size() - movingTopics;
    if (movingTopics == 0) {
      return Words.count(others, "topic");
    }
    return Words.count(plan.moves().size(), "partition")
        + " of "
        + Words.count(movingTopics, "topic")
        + (others == 0 ? "" : ", and a new min ISR for " + Words.count(others, "other topic"));
  }
}
