package kafkarf.report;

import java.util.Locale;
import java.util.StringJoiner;
import kafkarf.message.Words;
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
    if (!request.target().equals(PlanRequest.Target.SAME)) {
      aims.add("replication factor " + request.target().replicationFactor());
    }
    if (rules.balanceLeaders()) {
      aims.add("even leaders");
    }
    String title = aims.toString();
    return title.substring(0, 1).toUpperCase(Locale.ROOT) + title.substring(1);
  }
}
