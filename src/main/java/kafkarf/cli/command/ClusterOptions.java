package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;
import kafkarf.app.DescribedCluster;
import kafkarf.app.PlanStatus;
import kafkarf.app.StatusChecking;
import kafkarf.app.Watcher;
import kafkarf.format.input.ClusterText;
import kafkarf.format.input.Input;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.plan.guard.Guard;
import kafkarf.run.Clock;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunLocks;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which cluster to read: describe text, a snapshot, or a live connection. */
public final class ClusterOptions {
  @Option(
      names = "--describe",
      paramLabel = "FILE|-",
      description =
          "Output of kafka-topics.sh --describe or of kcat -L. Where no ISR is needed, also a"
              + " reassignment file or the stock --generate.")
  @Nullable String describe;

  @Option(
      names = "--snapshot",
      paramLabel = "FILE",
      description = "A file written by kafka-rf snapshot.")
  @Nullable Path snapshot;

  @Mixin public ConnectionOptions connection;

  private final Subcommand command;
  private @Nullable ForkJoinTask<@Nullable DescribedCluster> ahead;

  ClusterOptions(Subcommand command) {
    this.command = command;
    connection = new ConnectionOptions(command, this::isSaved);
  }

  boolean isSaved() {
    return describe != null || snapshot != null;
  }

  boolean given() {
    return isSaved() || isLive();
  }

  /** The cluster's file or address as it was given; null if there is none that is safe to print. */
  @Nullable String name() {
    if (describe != null) {
      return describe;
    }
    return snapshot != null ? snapshot.toString() : connection.printableAddress();
  }

  /** Says in words where the cluster was read from, such as "the snapshot prod.json". */
  public String source() {
    if (describe != null) {
      return describe.equals("-")
          ? "pasted describe text"
          : "the describe text " + Path.of(describe).getFileName();
    }
    return snapshot != null ? "the snapshot " + snapshot.getFileName() : "the live cluster";
  }

  boolean isLive() {
    return connection.address() != null;
  }

  /** Reads the cluster from the describe text or the snapshot; null if a live cluster was given. */
  @Nullable DescribedCluster saved() {
    requireOne();
    if (describe != null) {
      return ClusterText.read(
          describe.equals("-")
              ? Input.read("stdin", command.terminal.in())
              : Input.read(Path.of(describe)));
    }
    return snapshot == null
        ? null
        : DescribedCluster.of(StoredFormat.SNAPSHOT.read(Input.read(snapshot)));
  }

  /**
   * Starts to read the describe text or the snapshot on another thread, so that it is ready for
   * {@link #status} once the plan has been opened.
   */
  void readAhead() {
    ahead = isSaved() ? ForkJoinTask.<@Nullable DescribedCluster>adapt(this::saved).fork() : null;
  }

  void requireOne() {
    if (!given()
        || Stream.of(describe, snapshot, connection.bootstrap).filter(Objects::nonNull).count()
            > 1) {
      throw new InputException(
          "give the cluster in exactly one way.",
          "Use --bootstrap-server HOSTS (or set KAFKA_RF_BOOTSTRAP_SERVER), --describe FILE or"
              + " --snapshot FILE.");
    }
  }

  /**
   * Checks where a plan stands on the given cluster, whether live or saved. Returns null if nobody
   * reads the {@code --watch} output any more.
   */
  @Nullable PlanStatus status(
      PlanArgument plan, Set<Guard> allowed, @Nullable Watcher<PlanStatus> watcher) {
    Clock clock = command.backend.clock();
    StatusChecking checking =
        new StatusChecking(plan, new RunLocks(plan.places(), clock)::isLocked, clock);
    // Load first, so that a damaged record is reported whatever else is wrong.
    plan.records().load();
    DescribedCluster saved = ahead == null ? saved() : ahead.join();
    if (saved == null) {
      return checking.check(connection::connect, allowed, watcher);
    }
    if (watcher != null) {
      throw new InputException(
          "--watch needs a live cluster.", "Leave it out, or use --bootstrap-server HOSTS.");
    }
    command.terminal.warn(saved.warnings());
    return checking.check(saved, allowed);
  }
}
