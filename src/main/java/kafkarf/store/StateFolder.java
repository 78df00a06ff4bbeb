package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;
import kafkarf.format.stored.Digests;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.Saved;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which kafka-rf keeps the records of runs on this machine. It has a folder for each
 * cluster, named by the cluster's id, and in that a "home" folder for each plan.
 *
 * @param chosen whether the operator named the folder. If not, and it cannot be written, a run may
 *     go on without it.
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

  /**
   * Returns the folder of a cluster. The id is escaped, so that whatever a broker reports stays a
   * single file name.
   */
  Path of(@Nullable String clusterId) {
    return path.resolve(
        clusterId == null || clusterId.isEmpty()
            ? "unknown"
            : URLEncoder.encode(clusterId, UTF_8).replace(".", "%2E"));
  }

  /**
   * Returns the folder that a plan would have under each cluster in the state folder, whether or
   * not it exists.
   */
  List<Path> homesOf(String planId) {
    File[] clusters = path.toFile().listFiles(File::isDirectory);
    return clusters == null
        ? List.of()
        : Stream.of(clusters).sorted().map(cluster -> cluster.toPath().resolve(planId)).toList();
  }

  /**
   * Reads which settings runs have borrowed from a cluster and must put back, for a command that
   * runs no plan.
   */
  public Loans loans(@Nullable String clusterId) {
    Path cluster = of(clusterId);
    Path file = cluster.resolve(OwnFiles.LOANS);
    return (Files.exists(file) ? StoredFormat.LOANS.read(file).record() : rebuilt(cluster))
        .withRunners(id -> isRunning(cluster.resolve(id)));
  }

  /**
   * Rebuilds the content of a lost or damaged loans.json from the borrowed settings in each plan's
   * run.json.
   */
  static Loans rebuilt(Path cluster) {
    Loans all = Loans.EMPTY;
    for (File home : homesIn(cluster)) {
      for (Saved<RunRecord> run : readable(home.toPath()).toList()) {
        String name = requireNonNullElse(run.path(), home.toString());
        all = all.including(home.getName(), name, false, run.record(), Map.of());
      }
    }
    return all;
  }

  /**
   * Returns the paths of the plans that have run on the cluster since the plan recorded in {@code
   * home} last did, the latest first.
   */
  static List<String> runAfter(Path home) {
    long own = readable(home).mapToLong(Saved::at).sum();
    return latestFirst(requireNonNull(home.getParent())).values().stream()
        .filter(run -> run.at() > own)
        .flatMap(run -> Stream.ofNullable(run.path()))
        .toList();
  }

  /**
   * Reads the run.json of each plan that has run on a cluster, by the folder that holds it, the
   * most recently saved first.
   */
  static Map<Path, Saved<RunRecord>> latestFirst(Path cluster) {
    Map<Path, Saved<RunRecord>> runs = new LinkedHashMap<>();
    homesIn(cluster).stream()
        .flatMap(home -> readable(home.toPath()).map(run -> Map.entry(home.toPath(), run)))
        .sorted(Comparator.comparingLong(run -> -run.getValue().at()))
        .forEach(run -> runs.put(run.getKey(), run.getValue()));
    return runs;
  }

  private static List<File> homesIn(Path cluster) {
    File[] homes = cluster.toFile().listFiles((folder, name) -> name.matches(Digests.SHA_256));
    return homes == null ? List.of() : Stream.of(homes).sorted().toList();
  }

  /**
   * Reads the run.json in a folder, as a stream that is empty if the file is absent or damaged.
   * Damage is reported only when that plan itself is run.
   */
  static Stream<Saved<RunRecord>> readable(Path home) {
    try {
      return Stream.of(StoredFormat.RUN.read(home.resolve(OwnFiles.RUN_RECORD)));
    } catch (InputException absentOrDamaged) {
      return Stream.of();
    }
  }

  /**
   * Whether a process is running the plan that is recorded in {@code home}. If the lock cannot be
   * checked, the answer is true, so that other runs leave that plan's borrowed settings alone.
   */
  public static boolean isRunning(Path home) {
    try {
      return new RunLock(home).isLocked();
    } catch (InputException cannotTell) {
      return true;
    }
  }

  /**
   * Deletes the records of plans that last ran more than 90 days ago. A record is kept if it is in
   * use, cannot be read, or lists topics that were rolled back by name.
   */
  static void prune(Path cluster, Predicate<String> inUse, Instant now) {
    long cutoff = now.minus(KEPT_FOR).toEpochMilli();
    for (File home : homesIn(cluster)) {
      File record = new File(home, OwnFiles.RUN_RECORD);
      if (record.isFile()
          && record.lastModified() < cutoff
          && !inUse.test(home.getName())
          && readable(home.toPath()).map(Saved::record).anyMatch(StateFolder::mayBeForgotten)
          && !isRunning(home.toPath())) {
        Stream.of(OwnFiles.JOURNAL, OwnFiles.LOCK, OwnFiles.RUN_RECORD, "")
            .forEach(name -> new File(home, name).delete());
      }
    }
  }

  /**
   * Whether an old run.json may be deleted. It may not if it lists topics that were rolled back
   * with --topic, because the cluster cannot show which those were.
   */
  private static boolean mayBeForgotten(RunRecord run) {
    return run.goal().undone().isEmpty();
  }
}
