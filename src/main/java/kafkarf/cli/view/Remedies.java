package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import kafkarf.audit.Finding;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;

/**
 * Turns a finding's remedy into commands for the cluster that was audited.
 *
 * @param plan the start of a plan command for the same input
 * @param selection the flags that select the audited topics
 */
public record Remedies(CommandText plan, List<String> selection, ConnectionFlags connection) {
  private static final int MOST_NAMES = 8;

  List<CommandText> commands(Finding.Remedy remedy) {
    if (remedy instanceof Finding.Replan replan) {
      return plans(replan);
    }
    if (remedy instanceof Finding.ReplaceBrokers replace) {
      return List.of(plan.with(selection).brokers("--replace-brokers", replace.brokers()));
    }
    if (remedy instanceof Finding.BalanceLeaders) {
      return List.of(plan.with(selection).with("--balance-leaders"));
    }
    if (remedy instanceof Finding.ShowStatus show) {
      return List.of(CommandText.of("kafka-rf", "status", show.plan()).with(connection.own()));
    }
    if (remedy instanceof Finding.ClearThrottles throttles) {
      return connection.deleting(throttles.keys());
    }
    if (remedy instanceof Finding.SetMinIsr set) {
      return List.of(
          connection.setting(
              new SettingKey(Setting.MIN_ISR, set.topic()), Integer.toString(set.value())));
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

  private List<CommandText> plans(Finding.Replan replan) {
    List<String> target =
        CommandText.of()
            .option("--current-rf", replan.currentRf() > 0 ? replan.currentRf() : null)
            .option("--replication-factor", replan.replicationFactor())
            .withIf(replan.fixRacks(), "--fix-racks")
            .words();
    List<String> names = replan.topics();
    if (names.size() > MOST_NAMES && replan.currentRf() > 0) {
      return List.of(
          plan.with(selection)
              .with(target)
              .withIf(replan.currentRf() > replan.replicationFactor(), "--lower"));
    }
    List<CommandText> commands = new ArrayList<>();
    for (int at = 0; at < names.size(); at += MOST_NAMES) {
      commands.add(
          plan.topics(names.subList(at, Math.min(names.size(), at + MOST_NAMES))).with(target));
    }
    return commands;
  }
}
