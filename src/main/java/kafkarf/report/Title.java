package kafkarf.report;

import java.util.Locale;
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
    if (rules.balanceLeaders()) {
      aims.add("even leaders");
    }
    String title = aims.toString();
    return title.substring(0, 1).toUpperCase(Locale.ROOT) + title.substring(1);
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
