package kafkarf.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredLoans;
import kafkarf.format.stored.StoredRun;
import kafkarf.message.ExplainedException;
import kafkarf.model.Plan;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.Saved;
import kafkarf.run.Clock;
import kafkarf.run.RunStore;
import org.jspecify.annotations.Nullable;

/**
 * Loads and saves the records of a run: the plan's run.json, which has a copy in the plan folder
 * and one in the state folder, and the cluster's loans.json, which lists the settings that runs
 * must put back.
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

  /** The content of loans.json, as this process last read or saved it. */
  private Saved<Loans> loans = new Saved<>(Loans.EMPTY, 0, null);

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
  public void ignoreSettingsOf(Set<String> plans) {
    leftTo.addAll(plans);
  }

  @Override
  public Records load() {
    Path home = places.home();
    Saved<RunRecord> inFolder = read(places.folder());
    Saved<RunRecord> inState = home == null ? null : read(home);
    Loans ofCluster = loans();
    RunRecord elsewhere = null;
    if (inFolder == null && inState == null) {
      elsewhere = savedRecord != null ? savedRecord : onAnotherCluster();
    }
    boolean running =
        places.onlyReads()
            && !PlanZip.holds(places.folder())
            && new RunLock(places.folder()).isLocked();
    Records records =
        new Records(
                places.planId(), name, approval, elsewhere, ofCluster, places.hasDamagedRecord())
            .merging(
                inFolder,
                inState,
                loans.at(),
                clusterId,
                running,
                plan == null ? Map.of() : plan.topics());
    // After topics are recreated, the same describe text gives a plan with the same id. So if this
    // plan folder has not been run yet, forget the topic ids that the state folder remembers.
    boolean afresh = inFolder == null && places.writable().contains(places.folder());
    RunRecord run = records.run();
    return run != null && afresh ? records.with(run.withoutTopicIds(), records.loans()) : records;
  }

  /**
   * Finds a record showing that this plan has run on a different cluster, or returns null. A plan
   * made from text has no cluster id, and belongs to the cluster that it first ran on. The state
   * folder is searched too, since the plan folder may be read-only.
   */
  private @Nullable RunRecord onAnotherCluster() {
    return clusterId == null || plan == null || plan.clusterId() != null
        ? null
        : places.everywhere().stream()
            .flatMap(StateFolder::readable)
            .map(Saved::record)
            .filter(run -> !run.isFor(clusterId))
            .findFirst()
            .orElse(null);
  }

  private @Nullable Saved<RunRecord> read(Path place) {
    Path file = place.resolve(OwnFiles.RUN_RECORD);
    Saved<RunRecord> saved = places.read(file, () -> StoredFormat.RUN.read(file));
    savedAt = Math.max(savedAt, saved == null ? 0 : saved.at());
    return saved;
  }

  /**
   * Returns the settings that runs have borrowed from the cluster and must put back, from
   * loans.json. If that file is missing, damaged or not writable, it uses what this process last
   * saved. Before the first save, a missing or damaged file is rebuilt from each plan's run.json.
   */
  @Override
  public Loans loans() {
    Path cluster = places.cluster();
    if (cluster == null) {
      return loans.record();
    }
    if (savedRecord == null || places.sharesState()) {
      Path file = cluster.resolve(OwnFiles.LOANS);
      Saved<Loans> read = places.read(file, () -> StoredFormat.LOANS.read(file));
      loans =
          read != null
              ? read
              : new Saved<>(
                  savedRecord == null ? StateFolder.rebuilt(cluster) : loans.record(), 0, null);
    }
    // A runner does not probe its own plan's lock: opening and closing the file again would release
    // that lock.
    String own = places.onlyReads() ? "" : places.planId();
    return loans
        .record()
        .withRunners(
            id ->
                id.equals(own)
                    || leftTo.contains(id)
                    || StateFolder.isRunning(cluster.resolve(id)));
  }

  /**
   * Saves loans.json and then run.json, with the same timestamp, so that loans.json is never the
   * older of the two. The first save also deletes the records of plans that last ran long ago.
   */
  @Override
  public void save(RunRecord run, Loans next) {
    Loans stored = next.withRunners(id -> false);
    if (run.equals(savedRecord) && loans.at() > 0 && stored.equals(loans.record())) {
      return;
    }
    savedAt = Math.max(Math.max(savedAt, loans.at()) + 1, clock.now());
    Path cluster = places.cluster();
    if (cluster != null && places.sharesState()) {
      write(
          cluster.resolve(OwnFiles.LOANS), StoredFormat.LOANS.write(StoredLoans.of(next, savedAt)));
      if (savedRecord == null) {
        StateFolder.prune(
            cluster,
            id -> id.equals(places.planId()) || next.plans().containsKey(id),
            Instant.now());
      }
    }
    loans = new Saved<>(stored, savedAt, null);
    if (!run.equals(savedRecord)) {
      String text = StoredFormat.RUN.write(StoredRun.of(run, savedAt, name));
      places.writable().forEach(place -> write(place.resolve(OwnFiles.RUN_RECORD), text));
      savedRecord = run;
    }
  }

  private void write(Path file, String text) {
    try {
      if (!places.isDamaged(file)) {
        Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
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
