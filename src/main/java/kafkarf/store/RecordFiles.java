package kafkarf.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.stored.LedgerV1;
import kafkarf.format.stored.SavedRun;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.ExplainedException;
import kafkarf.model.Plan;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.run.Clock;
import kafkarf.run.RunStore;
import org.jspecify.annotations.Nullable;

/**
 * A plan's run.json, in each of its places, and its cluster's loans.json. The loans in a run.json
 * count only where the ledger has not seen them: after a run with another state folder, or under
 * the first release.
 */
final class RecordFiles implements RunStore {
  private static final long TURN_WITHIN = 120_000;
  private static final long POLL = 5;

  private final Clock clock = Clock.SYSTEM;
  private final RunPlaces places;
  private final String name;
  private final Approval approval;
  private final @Nullable Plan plan;
  private @Nullable String clusterId;
  private final Set<String> leftTo = new HashSet<>();
  private long savedAt;
  private @Nullable RunRecord savedRecord;

  /** As last read or saved; null until the cluster is attached. */
  private @Nullable Ledger ledger;

  RecordFiles(RunPlaces places, String name, Approval approval, @Nullable Plan plan) {
    this.approval = approval;
    this.places = places;
    this.name = name;
    this.plan = plan;
  }

  @Override
  public void attach(@Nullable String id) {
    clusterId = id;
    places.attach(id);
  }

  @Override
  public void leaveTo(Set<String> plans) {
    leftTo.addAll(plans);
  }

  @Override
  public boolean isDamaged() {
    return places.hasDamagedRecord();
  }

  @Override
  public Records load() {
    Path home = places.home();
    SavedRun inFolder = read(places.folder());
    SavedRun inState = home == null ? null : read(home);
    long folderTime = timeOf(inFolder, places.folder());
    long stateTime = home == null ? Long.MIN_VALUE : timeOf(inState, home);
    savedAt = Math.max(savedAt, Math.max(folderTime, stateTime));
    Ledger known = ledger();
    if (inFolder == null || (inState != null && stateTime >= folderTime && isFor(inFolder))) {
      RunRecord record =
          inState != null
              ? inState.record()
              : savedRecord != null ? savedRecord : onAnotherCluster();
      // The same text gives the same plan again after its topics were recreated.
      boolean afresh = inFolder == null && places.writable().contains(places.folder());
      return new Records(
          places.planId(),
          name,
          approval,
          record != null && afresh ? record.withoutTopicIds() : record,
          known);
    }
    RunRecord record = inFolder.record();
    if (isFor(inFolder)) {
      boolean running =
          places.onlyReads()
              && !PlanZip.holds(places.folder())
              && new RunLock(places.folder()).isHeld();
      known =
          known.including(
              places.planId(), name, running, record, plan == null ? Map.of() : plan.topics());
    }
    // The first release knows nothing of undone topics.
    boolean keepsUndone = inState != null && inFolder.savedAt() == null;
    return new Records(
        places.planId(),
        name,
        approval,
        keepsUndone ? record.withUndone(requireNonNull(inState).record().undone()) : record,
        known);
  }

  /**
   * A plan made from text is for the cluster that it first ran on, even if it cannot note that
   * itself.
   */
  private @Nullable RunRecord onAnotherCluster() {
    return clusterId == null || plan == null || plan.clusterId() != null
        ? null
        : places.everywhere().stream()
            .map(place -> StateFolder.readable(place))
            .filter(saved -> saved != null && !isFor(saved))
            .map(SavedRun::record)
            .findFirst()
            .orElse(null);
  }

  private boolean isFor(SavedRun saved) {
    String recorded = saved.record().clusterId();
    return clusterId == null || recorded == null || recorded.equals(clusterId);
  }

  private @Nullable SavedRun read(Path place) {
    Path file = place.resolve(OwnFiles.RUN_RECORD);
    return places.read(file, () -> StoredFormat.RUN.read(file));
  }

  private static long timeOf(@Nullable SavedRun saved, Path place) {
    if (saved == null) {
      return Long.MIN_VALUE;
    }
    try {
      return saved.savedAt() != null
          ? saved.savedAt()
          : Files.getLastModifiedTime(place.resolve(OwnFiles.RUN_RECORD)).toMillis();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Ledger ledger() {
    refreshLedger();
    Ledger known = requireNonNullElse(ledger, Ledger.EMPTY);
    return known.withRunners(
        id -> leftTo.contains(id) || requireNonNull(known.claims().get(id)).running());
  }

  /**
   * Where the file is damaged or cannot be written, what this process has saved stands in for it.
   */
  private void refreshLedger() {
    Path cluster = places.cluster();
    if (cluster != null && (savedRecord == null || places.sharesState())) {
      Path file = cluster.resolve(OwnFiles.LEDGER);
      Ledger read = places.read(file, () -> StoredFormat.LEDGER.read(file));
      if (read != null || savedRecord == null) {
        ledger =
            StateFolder.withRunners(
                read != null ? read : StateFolder.rebuilt(cluster),
                cluster,
                places.onlyReads() ? "" : places.planId());
      }
    }
  }

  /** The ledger goes first: a run.json is taken to be no news once the state folder has it. */
  @Override
  public void save(RunRecord record, Ledger next) {
    Path cluster = places.cluster();
    if (cluster != null && places.sharesState()) {
      if (savedRecord == null || !next.equals(ledger)) {
        write(cluster.resolve(OwnFiles.LEDGER), StoredFormat.LEDGER.write(LedgerV1.of(next)));
      }
      if (savedRecord == null) {
        Set<String> inUse = new HashSet<>(next.claims().keySet());
        inUse.add(places.planId());
        StateFolder.prune(cluster, inUse, Instant.now());
      }
    }
    ledger = next;
    if (!record.equals(savedRecord)) {
      savedAt = Math.max(savedAt + 1, clock.now());
      String text = new SavedRun(record, savedAt, name).text();
      places.writable().forEach(place -> write(place.resolve(OwnFiles.RUN_RECORD), text));
      savedRecord = record;
    }
  }

  private void write(Path file, String text) {
    try {
      if (!places.isDamaged(file)) {
        DurableFiles.replace(file, text);
      }
    } catch (IOException e) {
      throw new ExplainedException(
          "cannot write " + file + ": " + Input.reason(e) + ".",
          "The run stopped before changing anything that it could not record. Copies in flight go"
              + " on, throttled. Make room or mend the permissions, then run the command again.",
          e);
    }
  }

  @Override
  public <T> T inTurn(Supplier<T> step) {
    Path cluster = places.cluster();
    if (cluster == null || !places.sharesState()) {
      return step.get();
    }
    try (RunLock turn = new RunLock(cluster)) {
      for (long since = clock.now(); !turn.tryAcquire(); clock.sleep(POLL)) {
        if (clock.now() - since > TURN_WITHIN) {
          throw new ExplainedException(
              "another kafka-rf has held " + cluster.resolve(OwnFiles.LOCK) + " for two minutes.",
              "It may be suspended. Resume or end that process; kill -9 is safe. Then run this"
                  + " again.",
              null);
        }
      }
      return step.get();
    }
  }
}
