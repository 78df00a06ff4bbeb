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
 * The folders that hold a plan's record, journal and lock: its own in the state folder, and the
 * plan folder. The first is known once both the cluster and the plan's id are.
 */
public final class RunPlaces {
  /** What a command does with the records. */
  public enum Use {
    READ,
    RUN,
    /** As for a run, but damage does not stop it. */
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
      // With no record, a kill would leave every borrowed setting changed for good.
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

  /** The cluster's part of the state folder; null until it is attached. */
  @Nullable Path cluster() {
    return cluster;
  }

  /** The plan's part of that. */
  @Nullable Path home() {
    return cluster == null || planId.isEmpty() ? null : cluster.resolve(planId);
  }

  /** Those of the two that can be written, the state folder's first. */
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

  /** The plan folder, and the plan's part of the state folder for every cluster. */
  List<Path> everywhere() {
    return Stream.concat(Stream.of(folder), state.homesOf(planId).stream()).toList();
  }

  boolean sharesState() {
    return home() != null && stateWritable;
  }

  /**
   * Reads a file, or gives null if there is none. A command that undoes is warned of damage, and
   * goes on without the file.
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

  /** Says once what is wrong with a file, which is then neither read nor written. */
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
