package kafkarf.sim;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import kafkarf.rollout.records.Approval;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.run.RunStore;

/** A state folder in memory. */
final class SimRecords {
  final Set<String> running = new TreeSet<>();

  /** Whether a process is in the middle of a step, so that no other may take one. */
  boolean inTurn;

  private final Map<String, RunRecord> records = new HashMap<>();
  private Ledger ledger = Ledger.EMPTY;

  void lose() {
    records.clear();
    ledger = Ledger.EMPTY;
  }

  Ledger ledger() {
    return ledger.withRunners(running::contains);
  }

  RunStore of(String plan, FaultyCluster world) {
    return new RunStore() {
      @Override
      public Records load() {
        return new Records(plan, plan, Approval.NONE, records.get(plan), SimRecords.this.ledger());
      }

      @Override
      public void save(RunRecord record, Ledger next) {
        if (!next.equals(ledger)) {
          world.save(() -> ledger = next);
        }
        if (!record.equals(records.get(plan))) {
          world.save(() -> records.put(plan, record));
        }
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
