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

/** The three ways to give a cluster. */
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

  /** The file or the address. */
  @Nullable String name() {
    return describe != null
        ? describe
        : snapshot != null ? snapshot.toString() : connection.printableAddress();
  }

  /** What was given, for people. */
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

  /** What describe text or a snapshot shows; null for a live cluster. */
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

  /** Starts to read it on another thread, for {@link #status}, while a plan is being opened. */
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

  /** Where a plan stands, by whichever was given; null if the watcher has gone. */
  @Nullable PlanStatus status(
      PlanArgument plan, Set<Guard> allowed, @Nullable Watcher<PlanStatus> watcher) {
    Clock clock = command.backend.clock();
    StatusChecking checking =
        new StatusChecking(plan, new RunLocks(plan.places(), clock)::isLocked, clock);
    // A damaged record is reported whatever else is wrong.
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
