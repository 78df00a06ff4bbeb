package kafkarf.sim;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.model.Plan;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.Saved;
import kafkarf.run.RunStore;

/** A state folder in memory, and the copy of each record in its plan folder. */
final class SimRecords {
  private static final Saved<Loans> NOTHING = new Saved<>(Loans.EMPTY, 0, null);

  final Set<String> running = new TreeSet<>();

  /** Whether a process is in the middle of a step, so that no other may take one. */
  boolean inTurn;

  private final Map<String, Saved<RunRecord>> inState = new HashMap<>();
  private final Map<String, Saved<RunRecord>> inFolder = new HashMap<>();
  private Saved<Loans> loans = NOTHING;
  private Saved<Loans> backup = NOTHING;
  private long saves;

  void lose() {
    loseStateFolder();
    inFolder.clear();
  }

  void loseStateFolder() {
    inState.clear();
    loans = NOTHING;
    backup = NOTHING;
  }

  /**
   * Restores loans.json from the last backup, if it is older than some run.json, and takes a new
   * backup.
   */
  boolean restoreBackup() {
    Saved<Loans> older = backup;
    backup = loans;
    boolean restored =
        older.at() > 0 && inState.values().stream().anyMatch(run -> run.at() > older.at());
    loans = restored ? older : loans;
    return restored;
  }

  Loans loans() {
    return loans.record().withRunners(running::contains);
  }

  RunStore of(String plan, Map<String, Plan.TopicStamp> topics, FaultyCluster world) {
    return new RunStore() {
      private RunRecord saved;

      @Override
      public Records load() {
        saved = null;
        return new Records(plan, plan, Approval.NONE, null, SimRecords.this.loans(), false)
            .merging(inFolder.get(plan), inState.get(plan), loans.at(), null, false, topics);
      }

      @Override
      public Loans loans() {
        return SimRecords.this.loans();
      }

      @Override
      public void save(RunRecord record, Loans next) {
        long at = ++saves;
        if (!next.equals(loans.record()) || !record.equals(saved)) {
          world.save(() -> loans = new Saved<>(next, at, null));
        }
        if (!record.equals(saved)) {
          Stream.of(inState, inFolder)
              .forEach(place -> world.save(() -> place.put(plan, new Saved<>(record, at, plan))));
        }
        saved = record;
      }

      @Override
      public <T> T inTurn(Supplier<T> step) {
        inTurn = true;
        try {
          return step.get();
        } finally {
          inTurn = false;
        }
      }
    };
  }
}
