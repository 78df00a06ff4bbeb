package kafkarf.sim;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.model.Plan;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.ClusterRecord;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.Saved;
import kafkarf.run.RunStore;

/** A state folder in memory, and the copy of each record in its plan folder. */
final class SimRecords {
  private static final Saved<ClusterRecord> NOTHING = new Saved<>(ClusterRecord.EMPTY, 0, null);

  final Set<String> running = new TreeSet<>();

  /** Whether a process is in the middle of a step, so that no other may take one. */
  boolean inTurn;

  private final Map<String, Saved<RunRecord>> inState = new HashMap<>();
  private final Map<String, Saved<RunRecord>> inFolder = new HashMap<>();
  private Saved<ClusterRecord> shared = NOTHING;
  private Saved<ClusterRecord> backup = NOTHING;
  private long saves;

  void lose() {
    loseStateFolder();
    inFolder.clear();
  }

  void loseStateFolder() {
    inState.clear();
    shared = NOTHING;
    backup = NOTHING;
  }

  /**
   * Restores loans.json from the last backup, if it is older than some run.json, and takes a new
   * backup.
   */
  boolean restoreBackup() {
    Saved<ClusterRecord> older = backup;
    backup = shared;
    boolean restored =
        older.at() > 0 && inState.values().stream().anyMatch(run -> run.at() > older.at());
    shared = restored ? older : shared;
    return restored;
  }

  ClusterRecord shared() {
    return shared.record().withRunners(running::contains);
  }

  RunStore of(String plan, Map<String, Plan.TopicStamp> topics, FaultyCluster world) {
    return new RunStore() {
      private RunRecord saved;

      @Override
      public Records load() {
        saved = null;
        return new Records(plan, plan, Approval.NONE, null, SimRecords.this.shared(), false)
            .merging(inFolder.get(plan), inState.get(plan), shared.at(), null, false, topics);
      }

      @Override
      public ClusterRecord shared() {
        return SimRecords.this.shared();
      }

      @Override
      public void save(RunRecord record, ClusterRecord next) {
        long at = ++saves;
        if (!next.equals(shared.record()) || !record.equals(saved)) {
          world.save(() -> shared = new Saved<>(next, at, null));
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
