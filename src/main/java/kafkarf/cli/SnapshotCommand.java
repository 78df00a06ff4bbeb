package kafkarf.cli;

import static kafkarf.model.Words.count;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kafkarf.format.Input;
import kafkarf.format.Json;
import kafkarf.format.SnapshotFile;
import kafkarf.model.ClusterState;
import kafkarf.model.InputException;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.Survey;
import kafkarf.store.Durable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "snapshot",
    header = "Save a live cluster as one JSON file, to plan and audit without access to it.",
    customSynopsis = "kafka-rf snapshot --bootstrap-server HOSTS --out FILE [OPTIONS]",
    footer = {
      "  kafka-rf snapshot --bootstrap-server kafka:9092 --out prod.json",
      "  kafka-rf audit --snapshot prod.json"
    })
final class SnapshotCommand extends Subcommand {
  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Option(
      names = "--out",
      order = 1,
      required = true,
      paramLabel = "FILE|-",
      description =
          "The file to write, or - for stdout. Only an earlier snapshot is ever replaced.")
  private String out = "";

  SnapshotCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() {
    Path file = Path.of(out);
    if (!out.equals("-")
        && Files.exists(file)
        && !(Files.isRegularFile(file) && SnapshotFile.mayReplace(file))) {
      throw new InputException(
          file + " exists and is not a snapshot.", "Choose another name with --out.");
    }
    List<String> warnings = new ArrayList<>();
    ClusterState state;
    try (Cluster cluster = connection.connect(this)) {
      state = new Survey(cluster, Clock.SYSTEM).state(warnings::add);
    }
    terminal.warn(warnings);
    if (out.equals("-")) {
      terminal.out().print(SnapshotFile.write(state));
      return Exit.DONE;
    }
    try {
      Durable.replace(file, SnapshotFile.write(state));
    } catch (IOException e) {
      throw new InputException(
          "cannot write " + file + ": " + Input.reason(e) + ".",
          "Choose a place that you can write to with --out.",
          e);
    }
    if (json()) {
      terminal.json(
          Json.object(
              "file",
              out,
              "cluster_id",
              state.id(),
              "brokers",
              state.brokers().size(),
              "topics",
              state.topics().size(),
              "partitions",
              state.partitionCount(),
              "warnings",
              warnings));
    } else {
      terminal.result(
          "Wrote "
              + out
              + ": "
              + count(state.brokers().size(), "broker")
              + ", "
              + count(state.topics().size(), "topic")
              + ", "
              + count(state.partitionCount(), "partition")
              + ".");
    }
    return Exit.DONE;
  }
}
