package kafkarf.cli;

import java.util.ArrayList;
import java.util.List;
import kafkarf.audit.Finding;
import kafkarf.model.Words;

/** Spells a remedy as commands for the cluster that was audited. */
record Remedies(SourceOptions source, SelectionOptions selection, boolean ignoreRacks) {
  private static final int MOST_NAMES = 8;

  List<String> spell(Finding.Remedy remedy) {
    String connect = source.connection.asStockFlags();
    if (remedy instanceof Finding.Replan replan) {
      return plans(replan);
    }
    if (remedy instanceof Finding.ClearThrottles throttles) {
      return Advice.clearing(source.connection, throttles.keys());
    }
    if (remedy instanceof Finding.SetMinIsr set) {
      return List.of(
          "kafka-configs.sh "
              + connect
              + " --alter --entity-type topics --entity-name "
              + Words.shell(set.topic())
              + " --add-config min.insync.replicas="
              + set.value());
    }
    if (remedy instanceof Finding.AddPartitions add) {
      // kafka-topics.sh takes the name for a pattern.
      return List.of(
          "kafka-topics.sh "
              + connect
              + " --alter --topic "
              + Words.shell(add.topic().replace(".", "[.]"))
              + " --partitions "
              + add.partitions());
    }
    return List.of(
        "kafka-leader-election.sh "
            + connect.replace("--command-config", "--admin.config")
            + " --election-type preferred --all-topic-partitions");
  }

  private List<String> plans(Finding.Replan replan) {
    String start =
        "kafka-rf plan " + source.asFlags() + (ignoreRacks ? " --disable-rack-aware" : "");
    String end =
        (replan.currentRf() > 0 ? " --current-rf " + replan.currentRf() : "")
            + " --replication-factor "
            + replan.replicationFactor()
            + (replan.fixRacks() ? " --fix-racks" : "");
    List<String> names = replan.topics();
    if (names.size() > MOST_NAMES && replan.currentRf() > 0) {
      return List.of(
          start
              + selection.asFlags()
              + end
              + (replan.currentRf() > replan.replicationFactor() ? " --lower" : ""));
    }
    List<String> commands = new ArrayList<>();
    for (int at = 0; at < names.size(); at += MOST_NAMES) {
      commands.add(
          start
              + Advice.topicFlags(names.subList(at, Math.min(names.size(), at + MOST_NAMES)))
              + end);
    }
    return commands;
  }
}
