package kafkarf.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafkarf.format.ClusterText;
import kafkarf.format.Described;
import kafkarf.format.Input;
import kafkarf.format.LogDirsReader;
import kafkarf.format.RackReader;
import kafkarf.format.SnapshotFile;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.InputException;
import kafkarf.model.Words;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.Survey;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The three ways to give a cluster. */
final class SourceOptions {
  @Option(
      names = "--describe",
      order = 100,
      paramLabel = "FILE|-",
      description =
          "Output of kafka-topics.sh --describe, of kcat -L, or of the stock --generate; or a"
              + " reassignment file.")
  private @Nullable String describe;

  @Option(
      names = "--racks",
      order = 101,
      paramLabel = "FILE|1:a,2:b",
      description =
          "With --describe: each broker's rack. CSV, id=rack lines, or output of"
              + " kafka-broker-api-versions.sh or kafka-cluster.sh list-endpoints.")
  private @Nullable String racks;

  @Option(
      names = "--log-dirs",
      order = 102,
      paramLabel = "FILE",
      description = "With --describe: output of kafka-log-dirs.sh, for partition sizes.")
  private @Nullable Path logDirs;

  @Option(
      names = "--min-isr",
      order = 103,
      paramLabel = "N",
      converter = Values.Positive.class,
      description = "min.insync.replicas of the topics that do not show it.")
  private @Nullable Integer minIsr;

  @Option(
      names = "--snapshot",
      order = 104,
      paramLabel = "FILE",
      description = "A file written by kafka-rf snapshot.")
  private @Nullable Path snapshot;

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  /**
   * Reads the cluster. With text input, {@code declared} brokers are added if the text never shows
   * them.
   */
  Described read(Subcommand command, Collection<Integer> declared) {
    if ((describe == null ? 0 : 1) + (snapshot == null ? 0 : 1) + (connection.given() ? 1 : 0)
        != 1) {
      throw new InputException(
          "give the cluster in exactly one way.",
          "Use --describe FILE, --snapshot FILE or --bootstrap-server HOSTS.");
    }
    if (describe == null && (racks != null || logDirs != null)) {
      throw new InputException(
          "--racks and --log-dirs go only with --describe.",
          "Leave them out: a snapshot or a live cluster has its own racks and sizes.");
    }
    Described described =
        describe != null
            ? readText(describe, command.terminal, declared)
            : Described.of(
                snapshot != null ? SnapshotFile.read(Input.read(snapshot)) : readLive(command));
    Integer given = minIsr;
    return given == null
        ? described
        : described.with(
            described
                .cluster()
                .mapTopics(
                    topic -> topic.settings().minIsrKnown() ? topic : topic.withMinIsr(given)));
  }

  /**
   * Its warnings go only to the screen, so that a cluster and its snapshot give the same plan
   * folder.
   */
  private ClusterState readLive(Subcommand command) {
    try (Cluster cluster = connection.connect(command)) {
      return new Survey(cluster, Clock.SYSTEM)
          .state(warning -> command.terminal.warn(List.of(warning)));
    }
  }

  private Described readText(String file, Terminal terminal, Collection<Integer> declared) {
    List<Broker> racked =
        racks == null
            ? List.of()
            : RackReader.isInline(racks) && !new File(racks).exists()
                ? RackReader.readInline(racks)
                : RackReader.read(Input.read(Path.of(racks)));
    Described described =
        ClusterText.read(
            file.equals("-") ? Input.read("stdin", terminal.in()) : Input.read(Path.of(file)));
    Map<Integer, Broker> brokers = new HashMap<>();
    declared.forEach(id -> brokers.put(id, Broker.of(id, null, true)));
    described.cluster().brokers().all().forEach(broker -> brokers.put(broker.id(), broker));
    racked.forEach(
        broker ->
            brokers.merge(
                broker.id(),
                broker,
                (seen, listed) -> Broker.of(seen.id(), listed.rack(), seen.up() && listed.up())));
    ClusterState cluster = described.cluster().withBrokers(new Brokers(brokers.values()));
    if (logDirs != null) {
      cluster = cluster.with(LogDirsReader.read(Input.read(logDirs)));
      if (!cluster.hasSizes()) {
        throw new InputException(
            logDirs + " has the size of none of these partitions.",
            "Check that it comes from the same cluster.");
      }
    }
    return described.with(cluster);
  }

  /** The flags that give a later command the same cluster. */
  String asFlags() {
    return ((describe == null ? "" : " --describe " + Words.shell(describe))
            + (racks == null ? "" : " --racks " + Words.shell(racks))
            + (logDirs == null ? "" : " --log-dirs " + Words.shell(logDirs.toString()))
            + (snapshot == null ? "" : " --snapshot " + Words.shell(snapshot.toString()))
            + (connection.given() ? " " + connection.asFlags() : "")
            + (minIsr == null ? "" : " --min-isr " + minIsr))
        .strip();
  }
}
