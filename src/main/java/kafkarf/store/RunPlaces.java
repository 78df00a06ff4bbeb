package kafkarf.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import org.jspecify.annotations.Nullable;

/**
 * The two folders that hold a plan's run.json, journal and lock: the plan folder, and the plan's
 * "home", which is CLUSTER_ID/PLAN_ID in the state folder. The home is known only once both ids
 * are. This class also remembers which of the files there are damaged.
 */
public final class RunPlaces {
  /**
   * How a command uses the records of a plan: it only reads them, runs the plan, or undoes a run.
   */
  public enum Use {
    READ,
    RUN,
    /**
     * The command undoes a run, as rollback and cancel do. It writes run records, and goes on even
     * if an existing record is damaged.
     */
    UNDO
  }

  private final Path folder;
  private final StateFolder state;
  private final Use use;
  private final Consumer<Notice> warn;
  private final Set<Path> damaged = new HashSet<>();
  private String planId = "";
  private @Nullable Path cluster;
  private boolean stateWritable;

  RunPlaces(Path folder, StateFolder state, Use use, Consumer<Notice> warn) {
    this.folder = folder;
    this.state = state;
    this.use = use;
    this.warn = warn;
  }

  void identify(String id) {
    planId = id;
  }

  void attach(@Nullable String clusterId) {
    Path found = state.of(clusterId);
    cluster = found;
    stateWritable =
        found.isAbsolute()
            && DurableFiles.canWriteIn(found.resolve(planId))
            && DurableFiles.canWriteIn(found);
    if (use != Use.READ && !stateWritable) {
      if (state.chosen()) {
        throw stateNotWritable();
      }
      // The run could be recorded nowhere, so a kill would leave the settings that it borrows
      // changed for good.
      if (use == Use.RUN && (PlanZip.holds(folder) || !DurableFiles.canWriteIn(folder))) {
        throw stateNotWritable();
      }
      warn.accept(
          Problem.STATE_NOT_WRITABLE.notice(
              "Cannot write to the state folder %s, so other plans will not know what this run borrows, and only a plan folder that can be written keeps its record."
                  .formatted(state.path()),
              "Name another with --state-dir."));
    }
  }

  String planId() {
    return planId;
  }

  boolean onlyReads() {
    return use == Use.READ;
  }

  Path folder() {
    return folder;
  }

  /**
   * Returns the cluster's folder in the state folder, or null until {@link #attach} has named the
   * cluster.
   */
  @Nullable Path cluster() {
    return cluster;
  }

  /**
   * Returns the plan's folder in the state folder, CLUSTER_ID/PLAN_ID, or null until both ids are
   * known.
   */
  @Nullable Path home() {
    return cluster == null || planId.isEmpty() ? null : cluster.resolve(planId);
  }

  /**
   * Returns the folders in which this run can write its records: the plan's folder in the state
   * folder and then the plan folder, each only if it is writable.
   */
  List<Path> writable() {
    List<Path> places = new ArrayList<>();
    Path home = home();
    if (home != null && stateWritable) {
      places.add(home);
    }
    if (!planId.isEmpty() && !PlanZip.holds(folder) && Files.isWritable(folder)) {
      places.add(folder);
    }
    return places;
  }

  /**
   * Returns every folder that may hold a record of this plan: the plan folder, and the plan's
   * folder under each cluster in the state folder.
   */
  List<Path> everywhere() {
    return Stream.concat(Stream.of(folder), state.homesOf(planId).stream()).toList();
  }

  boolean sharesState() {
    return home() != null && stateWritable;
  }

  /**
   * Reads a record file with the given reader, or returns null if the file does not exist. A
   * damaged file throws, except for a command that undoes, which gets a warning and null. A file in
   * a newer format always throws.
   */
  <T> @Nullable T read(Path file, Supplier<T> reader) {
    try {
      return isDamaged(file) || !Files.exists(file) ? null : reader.get();
    } catch (InputException e) {
      if (use != Use.UNDO || e.cure().equals(StoredFormat.UPGRADE)) {
        throw e;
      }
      passOver(file, e.problem());
      return null;
    }
  }

  /**
   * Warns that a file cannot be used, and marks it as damaged, so that this command neither reads
   * nor writes it again.
   */
  void passOver(Path file, String problem) {
    damaged.add(file);
    warn.accept(passedOver(problem));
  }

  boolean isDamaged(Path file) {
    return damaged.contains(file);
  }

  boolean hasDamagedRecord() {
    return damaged.stream().anyMatch(file -> !file.endsWith(OwnFiles.JOURNAL));
  }

  private InputException stateNotWritable() {
    return new InputException(
        "cannot write to the state folder " + state.path() + ".",
        "Mend its permissions, or name another with --state-dir or KAFKA_RF_STATE_DIR. Nothing was"
            + " changed.");
  }

  /** The warning for a file that cannot be used. */
  public static Notice passedOver(String problem) {
    return Problem.FILE_UNUSABLE.notice(problem + " Going on without it; it is left as it is.");
  }
}
