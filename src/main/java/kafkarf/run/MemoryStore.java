package kafkarf.run;

import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;

/** Records that last only as long as the process. */
public class MemoryStore implements RunStore {
  private Records records = Records.NONE;

  @Override
  public Records load() {
    return records;
  }

  @Override
  public void save(RunRecord record, Ledger ledger) {
    records = new Records(records.plan(), records.name(), records.approval(), record, ledger);
  }
}
