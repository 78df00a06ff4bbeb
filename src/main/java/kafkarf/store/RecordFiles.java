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

/** A plan's run.json, in each of its places, and its cluster's loans.json. */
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

  /** As last read or saved. */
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
    RunRecord elsewhere =
        inFolder != null || inState != null
            ? null
            : savedRecord != null ? savedRecord : onAnotherCluster();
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
    // The same text gives the same plan again after its topics were recreated.
    boolean afresh = inFolder == null && places.writable().contains(places.folder());
    RunRecord run = records.run();
    return run != null && afresh ? records.with(run.withoutTopicIds(), records.loans()) : records;
  }

  /**
   * A plan made from text is for the cluster that it first ran on, even if it cannot note that
   * itself.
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
   * Where the file is damaged or cannot be written, what this process has saved stands in for it.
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
    // Trying this process's own lock would release it.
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
   * The cluster's record goes first, and has the same time, so it is never the older of the two.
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
