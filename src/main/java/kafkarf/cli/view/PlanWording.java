package kafkarf.cli.view;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import kafkarf.cli.advice.Advice;
import kafkarf.cli.advice.CommandText;
import kafkarf.cli.advice.ConnectionFlags;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.DiskBudget;
import kafkarf.rollout.state.Direction;

/** Builds the kafka-rf commands that are printed in a plan folder's runbook. */
public final class PlanWording {
  private PlanWording() {}

  /**
   * The runbook's commands in order, each keyed by what it is for. They have the placeholder
   * HOST:PORT for the cluster.
   */
  public static Map<String, String> of(Proposal proposal) {
    Plan plan = proposal.plan();
    PlanRequest request = proposal.request();
    List<String> cluster = List.of("--bootstrap-server", "HOST:PORT");
    Advice advice =
        new Advice(
            ".",
            new ConnectionFlags("HOST:PORT", cluster, cluster),
            Direction.Goal.EXECUTE,
            new TreeSet<>(proposal.allowed()),
            request);
    Integer diskPercent =
        request == null || request.rules().maxDiskPercent() == DiskBudget.DEFAULT_PERCENT
            ? null
            : request.rules().maxDiskPercent();
    boolean copies = proposal.figures().copies() > 0;
    CommandText execute =
        advice.first(
            Direction.Goal.EXECUTE,
            proposal,
            diskPercent,
            copies ? Long.valueOf(proposal.throttle()) : null);
    Map<String, String> commands = new LinkedHashMap<>();
    commands.put("Check, changing nothing", execute.with("--dry-run").toString());
    if (plan.stages().size() > 1) {
      commands.put(
          "Run the first stage alone (exits 4)", execute.option("--until-stage", 1).toString());
    }
    commands.put("Run, or resume", execute.toString());
    commands.put("Verify (exits 0 only when done)", advice.status().toString());
    if (copies) {
      commands.put("Stop cleanly", advice.commandFor(".", "pause").toString());
    }
    commands.put(
        "Abort and roll back",
        advice
            .first(
                Direction.Goal.ROLLBACK,
                proposal,
                diskPercent,
                proposal.figures().drops() > 0 ? Long.valueOf(proposal.throttle()) : null)
            .toString());
    commands.put(
        "Write the evidence",
        advice.commandFor(".", "report").option("--out", "report.html").toString());
    return commands;
  }
}
