package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import kafkarf.app.DescribedCluster;
import kafkarf.app.PlanStatus;
import kafkarf.app.StatusChecking;
import kafkarf.cli.view.Terminal;
import kafkarf.format.input.ClusterText;
import kafkarf.format.input.Input;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.Guard;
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

  private @Nullable ForkJoinTask<@Nullable DescribedCluster> ahead;

  public ClusterOptions(Backend backend) {
    connection = new ConnectionOptions(backend);
  }

  public boolean given() {
    return describe != null || snapshot != null || connection.given();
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

  public boolean isLive() {
    return connection.given();
  }

  /** What describe text or a snapshot shows; null for a live cluster. */
  public @Nullable DescribedCluster saved(Terminal terminal) {
    requireOne();
    if (describe != null) {
      return ClusterText.read(
          describe.equals("-")
              ? Input.read("stdin", terminal.in())
              : Input.read(Path.of(describe)));
    }
    return snapshot == null
        ? null
        : DescribedCluster.of(StoredFormat.SNAPSHOT.read(Input.read(snapshot)));
  }

  /** Starts to read it on another thread, for {@link #status}, while a plan is being opened. */
  public void readAhead(Terminal terminal) {
    ahead = ForkJoinTask.<@Nullable DescribedCluster>adapt(() -> saved(terminal)).fork();
  }

  void requireOne() {
    if ((describe == null ? 0 : 1) + (snapshot == null ? 0 : 1) + (isLive() ? 1 : 0) != 1) {
      throw new InputException(
          "give the cluster in exactly one way.",
          "Use --describe FILE, --snapshot FILE or --bootstrap-server HOSTS.");
    }
  }

  /** Where a plan stands, by whichever was given; null if the watcher has gone. */
  public @Nullable PlanStatus status(
      PlanArgument plan,
      Set<Guard> allowed,
      StatusChecking.@Nullable Watcher watcher,
      Terminal terminal,
      boolean verbose) {
    StatusChecking checking =
        new StatusChecking(
            plan,
            new RunLocks(plan.places()),
            () -> connection.connect(verbose),
            connection.clock());
    // A damaged record is reported whatever else is wrong.
    plan.records().load();
    DescribedCluster saved = ahead == null ? saved(terminal) : ahead.join();
    if (saved == null) {
      return checking.check(allowed, watcher);
    }
    if (watcher != null) {
      throw new InputException(
          "--watch needs a live cluster.", "Leave it out, or use --bootstrap-server HOSTS.");
    }
    terminal.warn(Warning.texts(saved.warnings()));
    return checking.check(saved, allowed);
  }
}
