package kafkarf.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import kafkarf.message.Words;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/** Names a change, for the first line of its summary and of its runbook. */
public final class Title {
  private static final int MOST_AIMS = 2;

  private Title() {}

  /** Names what a request asks for, such as "Replication factor 3 with min ISR 2, rebalance". */
  public static String of(PlanRequest request) {
    return of(request, "");
  }

  /**
   * Names a plan by its aim and size, such as "Replication factor 3: 24 partitions in 2 topics". If
   * the plan lowers a replication factor, the title says so, because that deletes replicas.
   *
   * @param request null for the plan of a reassignment file
   */
  public static String of(@Nullable PlanRequest request, Plan plan) {
    int topics = plan.topics().size();
    String scope = Words.count(topics, "topic");
    if (!plan.moves().isEmpty()) {
      scope = Words.count(plan.moves().size(), "partition") + " in " + scope;
    }
    if (request == null) {
      return "Reassignment: " + scope;
    }
    boolean lowers = plan.moves().stream().anyMatch(move -> move.to().size() < move.from().size());
    boolean raises =
        lowers && plan.moves().stream().anyMatch(move -> move.to().size() > move.from().size());
    String way = raises ? "raising and lowering to " : "lowering to ";
    return of(request, lowers ? way : "") + ": " + scope;
  }

  /**
   * Names the two most important aims of a request, and adds "and more" if it has others.
   *
   * @param way a prefix for the replication factor or the policy, such as "lowering to ", or ""
   */
  private static String of(PlanRequest request, String way) {
    PlacementRules rules = request.rules();
    PlanRequest.Target target = request.target();
    List<String> aims = new ArrayList<>();
    if (request.policy() != null) {
      aims.add(way + "the policy");
    } else if (target.replicationFactor() > 0) {
      aims.add(
          way
              + "replication factor "
              + target.replicationFactor()
              + (target.minIsr() > 0 ? " with min ISR " + target.minIsr() : ""));
    } else if (target.minIsr() > 0) {
      aims.add("min ISR " + target.minIsr());
    }
    if (!rules.replacedBrokers().isEmpty()) {
      aims.add("replacement of " + Words.brokers(rules.replacedBrokers()));
    }
    if (!rules.leaders().demoted().isEmpty()) {
      aims.add("demotion of " + Words.brokers(rules.leaders().demoted()));
    }
    if (rules.fixRacks()) {
      aims.add(rules.rebalance() ? "rebalance" : "rack repair");
    }
    if (!rules.leaders().racks().isEmpty()) {
      aims.add("leaders in " + Words.some(rules.leaders().racks()));
    }
    if (rules.leaders().balanced()) {
      aims.add("even leaders");
    }
    String first = aims.stream().limit(MOST_AIMS).collect(joining(", "));
    return Words.capitalized(aims.size() > MOST_AIMS ? first + " and more" : first);
  }
}
