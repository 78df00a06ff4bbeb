package kafkarf.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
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
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Claim;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Loan;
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
  private final @Nullable Plan plan;
  private @Nullable String clusterId;
  private long savedAt;
  private @Nullable RunRecord savedRecord;

  /** As last read or saved; null if there is none. */
  private @Nullable Ledger ledger;

  RecordFiles(RunPlaces places, String name, @Nullable Plan plan) {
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
  public boolean isDamaged() {
    return places.hasDamagedRecord();
  }

  @Override
  public Records load() {
    Path home = places.home();
    SavedRun inFolder = read(places.folder());
    SavedRun inState = home == null ? null : read(home);
    savedAt = Math.max(savedAt, Math.max(timeOf(inFolder), timeOf(inState)));
    refreshLedger();
    Ledger known = requireNonNullElse(ledger, Ledger.EMPTY);
    if (inFolder != null
        && clusterId != null
        && !clusterId.equals(requireNonNullElse(inFolder.record().clusterId(), clusterId))) {
      return new Records(places.planId(), name, inFolder.record(), known);
    }
    boolean news = timeOf(inFolder) > timeOf(inState);
    SavedRun latest = news ? inFolder : inState;
    if (latest == null) {
      return new Records(places.planId(), name, savedRecord, known);
    }
    RunRecord record = latest.record();
    if (!record.loans().isEmpty() && (news || ledger == null)) {
      known = including(known, record);
    }
    // The same text gives the same plan again after its topics were recreated.
    return new Records(
        places.planId(), name, inFolder == null ? record.withoutTopicIds() : record, known);
  }

  private @Nullable SavedRun read(Path place) {
    Path file = place.resolve(OwnFiles.RUN_RECORD);
    return places.read(
        file,
        () -> {
          SavedRun saved = StoredFormat.RUN.read(file);
          try {
            return saved.savedAt() != null
                ? saved
                : new SavedRun(saved.record(), Files.getLastModifiedTime(file).toMillis());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static long timeOf(@Nullable SavedRun saved) {
    return saved == null ? Long.MIN_VALUE : requireNonNull(saved.savedAt());
  }

  private Ledger including(Ledger known, RunRecord record) {
    Map<String, Plan.TopicStamp> stamps = new HashMap<>(plan == null ? Map.of() : plan.topics());
    stamps.putAll(record.topics());
    Map<SettingKey, Loan> loans = new HashMap<>(record.loans());
    loans.replaceAll(
        (key, loan) -> {
          Plan.TopicStamp stamp = key.setting().isRate() ? null : stamps.get(key.owner());
          return new Loan(
              loan.prior(), loan.ours(), stamp == null ? null : stamp.id(), Loan.NO_DOUBT);
        });
    Set<PartitionId> moves =
        plan == null ? Set.of() : plan.moves().stream().map(Move::id).collect(toSet());
    boolean running =
        places.onlyReads()
            && !PlanZip.holds(places.folder())
            && new RunLock(places.folder()).isHeld();
    return known.including(
        places.planId(), new Claim(name, running, record.limits(), Set.of(), moves), loans);
  }

  @Override
  public Ledger ledger() {
    refreshLedger();
    return requireNonNullElse(ledger, Ledger.EMPTY);
  }

  /**
   * Where the file is damaged or cannot be written, what this process has saved stands in for it.
   */
  private void refreshLedger() {
    Path cluster = places.cluster();
    if (cluster != null && (savedRecord == null || places.sharesState())) {
      Path file = cluster.resolve(OwnFiles.LEDGER);
      Ledger read = places.read(file, () -> StoredFormat.LEDGER.read(file));
      ledger =
          read == null
              ? ledger
              : StateFolder.withRunners(read, cluster, places.onlyReads() ? "" : places.planId());
    }
  }

  /** The ledger goes first: a run.json is taken to be no news once the state folder has it. */
  @Override
  public void save(RunRecord record, Ledger next) {
    Path cluster = places.cluster();
    if (cluster != null && places.sharesState()) {
      if (!next.equals(ledger)) {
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
      String text = new SavedRun(record, savedAt).text();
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
