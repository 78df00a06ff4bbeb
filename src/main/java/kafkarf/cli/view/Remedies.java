package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import kafkarf.audit.Finding;

/**
 * Turns a finding's remedy into commands for the cluster that was audited.
 *
 * @param plan the start of a plan command for the same input
 * @param selection the flags that select the audited topics
 */
public record Remedies(CommandText plan, List<String> selection, ConnectionFlags connection) {
  private static final int MOST_NAMES = 8;
  private static final int MOST_EXCLUDED = 20;

  List<CommandText> commands(Finding.Remedy remedy) {
    if (remedy instanceof Finding.Replan replan) {
      return plans(replan);
    }
    if (remedy instanceof Finding.ShowStatus show) {
      return List.of(
          show.plan() == null
              ? connection.command("status")
              : connection.command("status", show.plan()));
    }
    if (remedy instanceof Finding.ClearThrottles throttles) {
      return connection.deleting(throttles.keys());
    }
    if (remedy instanceof Finding.ApplyPolicy policy) {
      return List.of(
          plan.option("--policy", policy.source())
              .with(selection.stream().filter(flag -> !flag.equals("--all-topics")).toList())
              .withIf(policy.lower(), "--lower"));
    }
    if (remedy instanceof Finding.AddPartitions add) {
      // kafka-topics.sh takes the name for a pattern.
      return List.of(
          CommandText.of("kafka-topics.sh")
              .with(connection.stock())
              .with("--alter", "--topic", add.topic().replace(".", "[.]"))
              .option("--partitions", add.partitions()));
    }
    List<String> flags = new ArrayList<>(connection.stock());
    Collections.replaceAll(flags, "--command-config", "--admin.config");
    flags.addAll(List.of("--election-type", "preferred", "--all-topic-partitions"));
    return List.of(CommandText.of("kafka-leader-election.sh").with(flags));
  }

  /**
   * One plan for the whole selection where that comes to the same, and else plans for a few topics
   * each.
   */
  private List<CommandText> plans(Finding.Replan replan) {
    List<String> names = replan.topics();
    boolean forAll =
        replan.leftOut().size() <= MOST_EXCLUDED
            && (replan.whole() || (names.size() > MOST_NAMES && replan.currentRf() > 0));
    List<String> target =
        CommandText.of()
            .unless(
                "--current-rf", forAll || replan.target().minIsr() == 0 ? replan.currentRf() : 0, 0)
            .with(PlanFlags.of(replan.target()))
            .with(PlanFlags.changing(replan.rules()))
            .words();
    if (forAll && !names.isEmpty()) {
      List<String> excluded =
          replan.leftOut().stream().map(name -> "--exclude-topic=" + name).toList();
      return List.of(
          plan.with(selection).with(excluded).with(target).withIf(replan.lower(), "--lower"));
    }
    List<CommandText> commands = new ArrayList<>();
    for (int at = 0; at < names.size(); at += MOST_NAMES) {
      commands.add(
          plan.topics(names.subList(at, Math.min(names.size(), at + MOST_NAMES))).with(target));
    }
    return commands;
  }
}
