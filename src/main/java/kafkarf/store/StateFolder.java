package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;
import kafkarf.format.stored.Digests;
import kafkarf.format.stored.SavedRun;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.rollout.records.Ledger;
import org.jspecify.annotations.Nullable;

/**
 * Where records are kept for each cluster, in a folder named by its id.
 *
 * @param chosen whether the operator has named it. If not, a run goes on without it where it cannot
 *     be written.
 */
public record StateFolder(Path path, boolean chosen) {
  private static final Duration KEPT_FOR = Duration.ofDays(90);

  public static StateFolder of(@Nullable Path given, Map<String, String> environment) {
    String named = environment.getOrDefault("KAFKA_RF_STATE_DIR", "");
    if (given != null || !named.isEmpty()) {
      return new StateFolder((given != null ? given : Path.of(named)).toAbsolutePath(), true);
    }
    Path base = Path.of(environment.getOrDefault("XDG_STATE_HOME", ""));
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    return new StateFolder(
        (base.isAbsolute() ? base : home.resolve(".local/state")).resolve("kafka-rf"), false);
  }

  /** Whatever a broker gives as its cluster's id, it stays one name. */
  Path of(@Nullable String clusterId) {
    return path.resolve(
        clusterId == null || clusterId.isEmpty()
            ? "unknown"
            : URLEncoder.encode(clusterId, UTF_8).replace(".", "%2E"));
  }

  /** Where a plan may be recorded, on any cluster. */
  List<Path> homesOf(String planId) {
    File[] clusters = path.toFile().listFiles(File::isDirectory);
    return clusters == null
        ? List.of()
        : Stream.of(clusters).sorted().map(cluster -> cluster.toPath().resolve(planId)).toList();
  }

  /** What is borrowed from a cluster, for a command that runs no plan. */
  public Ledger ledger(@Nullable String clusterId) {
    Path file = of(clusterId).resolve(OwnFiles.LEDGER);
    return withRunners(
        Files.exists(file) ? StoredFormat.LEDGER.read(file) : rebuilt(of(clusterId)),
        of(clusterId),
        "");
  }

  /** What stands in for a ledger that is lost or damaged: the loans in each plan's record. */
  static Ledger rebuilt(Path cluster) {
    Ledger ledger = Ledger.EMPTY;
    for (File home : homesIn(cluster)) {
      SavedRun saved = readable(home.toPath());
      if (saved != null) {
        ledger =
            ledger.including(
                home.getName(),
                requireNonNullElse(saved.path(), home.toString()),
                false,
                saved.record(),
                Map.of());
      }
    }
    return ledger;
  }

  private static List<File> homesIn(Path cluster) {
    File[] homes = cluster.toFile().listFiles((folder, name) -> name.matches(Digests.SHA_256));
    return homes == null ? List.of() : Stream.of(homes).sorted().toList();
  }

  /** A record that is damaged is reported when its own plan is run. */
  static @Nullable SavedRun readable(Path home) {
    try {
      return StoredFormat.RUN.read(home.resolve(OwnFiles.RUN_RECORD));
    } catch (InputException absentOrDamaged) {
      return null;
    }
  }

  /**
   * Marks the claims that have a runner. The lock of this process's own plan is not tried: that
   * would release it.
   */
  static Ledger withRunners(Ledger ledger, Path cluster, String own) {
    return ledger.withRunners(id -> id.equals(own) || new RunLock(cluster.resolve(id)).isHeld());
  }

  /**
   * Deletes the records of plans that finished long ago. One with an undone topic is not finished,
   * and one that cannot be read is kept.
   */
  static void prune(Path cluster, Set<String> inUse, Instant now) {
    long cutoff = now.minus(KEPT_FOR).toEpochMilli();
    for (File home : homesIn(cluster)) {
      File record = new File(home, OwnFiles.RUN_RECORD);
      if (record.isFile()
          && record.lastModified() < cutoff
          && !inUse.contains(home.getName())
          && isFinished(readable(home.toPath()))
          && !new RunLock(home.toPath()).isHeld()) {
        Stream.of(OwnFiles.JOURNAL, OwnFiles.LOCK, OwnFiles.RUN_RECORD, "")
            .forEach(name -> new File(home, name).delete());
      }
    }
  }

  private static boolean isFinished(@Nullable SavedRun saved) {
    return saved != null
        && saved.record().undone().isEmpty()
        && !saved.record().afterUnrecordedRun();
  }
}
