package kafkarf.run;

import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;

/**
 * A {@link RunStore} that keeps the records in memory, so that they last only as long as the
 * process.
 */
public class MemoryStore implements RunStore {
  private Records records;

  public MemoryStore(Records records) {
    this.records = records;
  }

  @Override
  public Records load() {
    return records;
  }

  @Override
  public final void save(RunRecord run, Loans loans) {
    records = records.with(run, loans);
  }
}
