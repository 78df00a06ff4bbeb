package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import kafkarf.audit.Audit;
import kafkarf.audit.Finding;

/**
 * Turns a finding's remedy into commands for the cluster that was audited.
 *
 * @param plan the start of a plan command for the same input
 * @param selection the flags that select the audited topics
 * @param audit of the cluster as it is, which knows the topics that no plan is advised for
 */
public record Remedies(
    CommandText plan, List<String> selection, Audit audit, ConnectionFlags connection) {
  private static final int MOST_NAMES = 8;
  private static final int MOST_EXCLUDED = 20;

  List<CommandText> commands(Finding.Remedy remedy) {
    if (remedy instanceof Finding.Replan replan) {
      return plans(replan);
    }
    if (remedy instanceof Finding.ReplaceBrokers replace) {
      return forAll(
          replace.topics(),
          audit.unplannable(),
          CommandText.of().brokers("--replace-brokers", replace.brokers()));
    }
    if (remedy instanceof Finding.BalanceLeaders || remedy instanceof Finding.Rebalance) {
      // The finding promises a figure for all the topics together.
      return audit.degraded().isEmpty()
          ? List.of(
              plan.with(selection)
                  .with(remedy instanceof Finding.Rebalance ? "--rebalance" : "--balance-leaders"))
          : List.of();
    }
    if (remedy instanceof Finding.ShowStatus show) {
      return List.of(CommandText.of("kafka-rf", "status", show.plan()).with(connection.own()));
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

  /** One plan for the whole selection, unless it could do nothing for the topics concerned. */
  private List<CommandText> forAll(
      List<String> concerned, Set<String> leftOut, CommandText change) {
    List<String> excluded = leftOut.stream().map(name -> "--exclude-topic=" + name).toList();
    return leftOut.containsAll(concerned) || leftOut.size() > MOST_EXCLUDED
        ? List.of()
        : List.of(plan.with(selection).with(excluded).with(change.words()));
  }

  private List<CommandText> plans(Finding.Replan replan) {
    List<String> names =
        replan.topics().stream().filter(name -> !audit.degraded().contains(name)).toList();
    boolean byFactor =
        names.size() > MOST_NAMES
            && replan.currentRf() > 0
            && audit.degraded().size() <= MOST_EXCLUDED;
    List<String> target =
        CommandText.of()
            .unless(
                "--current-rf",
                byFactor || replan.target().minIsr() == 0 ? replan.currentRf() : 0,
                0)
            .with(PlanFlags.of(replan.target()))
            .withIf(replan.fixRacks(), "--fix-racks")
            .words();
    if (byFactor) {
      return forAll(
          names, audit.degraded(), CommandText.of().with(target).withIf(replan.lower(), "--lower"));
    }
    List<CommandText> commands = new ArrayList<>();
    for (int at = 0; at < names.size(); at += MOST_NAMES) {
      commands.add(
          plan.topics(names.subList(at, Math.min(names.size(), at + MOST_NAMES))).with(target));
    }
    return commands;
  }
}
