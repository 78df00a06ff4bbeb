package kafkarf.cli.command;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.app.DescribedCluster;
import kafkarf.app.SavedNotes;
import kafkarf.cli.advice.CommandText;
import kafkarf.format.input.BrokerStates;
import kafkarf.format.input.ByteSizes;
import kafkarf.format.input.DescribedSizes;
import kafkarf.format.input.Input;
import kafkarf.format.input.LogDirsReader;
import kafkarf.format.input.RackReader;
import kafkarf.message.InputException;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.LogDirs;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The options that give plan, check and audit their cluster, and supply what describe text does not
 * show: sizes, disk capacities and min ISR.
 */
public final class SourceOptions {
  @Mixin public ClusterOptions cluster;

  @Option(
      names = "--log-dirs",
      paramLabel = "FILE",
      description = "With --describe: output of kafka-log-dirs.sh, for partition sizes.")
  private @Nullable Path logDirs;

  @Option(
      names = "--disk-capacity",
      paramLabel = "SIZE|1:2TB,2:4TB",
      description = "With --log-dirs: the disk of every broker or of each, for the disk guard.")
  private @Nullable String diskCapacity;

  @Option(
      names = "--min-isr",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "min.insync.replicas of the topics that do not show it. It sets nothing.")
  private @Nullable Integer minIsr;

  private final Subcommand command;

  SourceOptions(Subcommand command) {
    this.command = command;
    cluster = new ClusterOptions(command);
  }

  /**
   * Reads the cluster. With text input, {@code declared} brokers are added if the text never shows
   * them.
   */
  DescribedCluster read(RackOptions racks, Collection<Integer> declared) {
    cluster.requireOne();
    if (!isText() && logDirs != null) {
      throw new InputException(
          "--log-dirs goes only with --describe.",
          "Leave it out: a snapshot or a live cluster has its own sizes.");
    }
    if (diskCapacity != null && logDirs == null) {
      throw new InputException(
          "--disk-capacity goes only with --log-dirs, which shows how much is in use.",
          "Add --log-dirs FILE, or leave it out.");
    }
    DescribedCluster described = cluster.saved();
    if (described == null) {
      // These warnings go only to the screen, so that a cluster and its snapshot give the same
      // plan folder.
      described = cluster.connection.read(command::warn);
    } else {
      described =
          SavedNotes.read(
              isText() ? completed(described, racks.listing(), declared) : described,
              command::warn);
    }
    int given = Objects.requireNonNullElse(minIsr, TopicSettings.UNKNOWN_MIN_ISR);
    UnaryOperator<Topic> fill = t -> t.settings().minIsrKnown() ? t : t.withMinIsr(given);
    if (minIsr != null
        && described.cluster().topics().stream().allMatch(t -> t.settings().minIsrKnown())) {
      return described.warning(
          List.of(
              Problem.FLAG_UNUSED.notice(
                  "--min-isr has no effect: it only stands in for a value that the input does not"
                      + " show, and every topic shows its own.",
                  "To change min.insync.replicas, plan with --set-min-isr N.")));
    }
    return minIsr == null ? described : described.with(described.cluster().mapTopics(fill));
  }

  boolean isText() {
    return cluster.describe != null;
  }

  private DescribedCluster completed(
      DescribedCluster text, RackReader.Listing racked, Collection<Integer> declared) {
    LogDirs logs = logDirs == null ? LogDirs.NONE : LogDirsReader.read(Input.read(logDirs));
    BrokerStates brokers = new BrokerStates(text.cluster());
    brokers.add(racked);
    brokers.add(logs);
    brokers.declare(declared);
    DescribedCluster described = brokers.applyTo(text);
    if (logDirs != null) {
      described =
          DescribedSizes.add(
              described, logs, capacities(racked.brokers(), described.cluster().brokers()));
      if (!described.cluster().hasSizes()) {
        throw new InputException(
            logDirs + " has the size of none of these partitions.",
            "Check that it comes from the same cluster.");
      }
    }
    return described;
  }

  /**
   * The disk capacity of each broker in bytes, from the {@code --racks} table and from {@code
   * --disk-capacity}, which overrides the table.
   */
  private Map<Integer, Long> capacities(List<Broker> racked, Brokers brokers) {
    Map<Integer, Long> capacities = new HashMap<>();
    racked.stream()
        .filter(b -> b.disk() != null)
        .forEach(b -> capacities.put(b.id(), requireNonNull(b.disk()).totalBytes()));
    for (String item : diskCapacity == null ? new String[0] : diskCapacity.split(",", -1)) {
      Matcher parts = Pattern.compile("\\s*(?:(\\d{1,9})\\s*[:=])?(.*[a-zA-Z])\\s*").matcher(item);
      Long size = parts.matches() ? ByteSizes.parse(parts.group(2)) : null;
      if (size == null) {
        throw new InputException(
            "--disk-capacity: " + Words.quote(item) + " is not a size with its unit.",
            "Write 2TB for every broker, or 1:2TB,2:1.5TiB for each.");
      }
      List<Integer> ids =
          parts.group(1) == null
              ? brokers.ids(b -> true)
              : List.of(Integer.valueOf(parts.group(1)));
      brokers.require(ids, "--disk-capacity");
      ids.forEach(id -> capacities.put(id, size));
    }
    return capacities;
  }

  /** The start of a plan command for the same cluster. */
  CommandText planCommand(RackOptions racks) {
    return CommandText.of("kafka-rf", "plan").with(flags(racks).words());
  }

  /** The flags that give another command the same cluster. */
  CommandText flags(RackOptions racks) {
    return CommandText.of()
        .option("--describe", cluster.describe)
        .option("--racks", isText() ? racks.argument : null)
        .option("--log-dirs", logDirs)
        .option("--disk-capacity", diskCapacity)
        .option("--snapshot", cluster.snapshot)
        .with(cluster.isLive() ? cluster.connection.flags().own() : List.of())
        .option("--min-isr", minIsr);
  }
}
