package kafkarf.cli.command;

import static kafkarf.message.Words.count;

import java.nio.file.Path;
import kafkarf.cli.view.Terminal;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredSnapshot;
import kafkarf.model.ClusterState;
import kafkarf.store.OutputFile;
import org.jspecify.annotations.Nullable;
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
public final class SnapshotCommand extends Subcommand {

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE|-",
      description =
          "The file to write, or - for stdout. Only an earlier snapshot is ever replaced.")
  private String out = "";

  @Mixin private ConnectionOptions connection = new ConnectionOptions(this);

  record SnapshotJson(
      String file, @Nullable String clusterId, int brokers, int topics, int partitions) {}

  public SnapshotCommand(Terminal terminal, Backend backend) {
    super(terminal, backend);
  }

  @Override
  public Integer call() {
    OutputFile file =
        out.equals("-")
            ? null
            : OutputFile.forA("snapshot", Path.of(out), StoredFormat.SNAPSHOT::labels);
    ClusterState state = connection.read(this::warn).cluster();
    String text = StoredFormat.SNAPSHOT.write(StoredSnapshot.of(state));
    if (file == null) {
      terminal.document(text);
      return Exit.DONE;
    }
    file.write(text);
    int brokers = state.brokers().size();
    int topics = state.topics().size();
    int partitions = state.partitionCount();
    if (json()) {
      terminal.json(new SnapshotJson(out, state.id(), brokers, topics, partitions));
    } else {
      String held = count(brokers, "broker") + ", " + count(topics, "topic");
      terminal.toStdout("Wrote " + out + ": " + held + ", " + count(partitions, "partition") + ".");
    }
    return Exit.DONE;
  }
}
