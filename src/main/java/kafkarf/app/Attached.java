package kafkarf.app;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Loan;
import kafkarf.run.Cluster;

/** Connects to a cluster, and opens what is recorded for it. */
final class Attached {
  private Attached() {}

  static Cluster to(Supplier<Cluster> connect, PlanStore store) {
    // A damaged record in the plan's own folder is reported without a cluster.
    store.records().load();
    Cluster cluster = connect.get();
    try {
      store.records().attach(cluster.members().clusterId());
      Map<SettingKey, String> written = new HashMap<>();
      Loan.owed(store.records().ledger().loans())
          .forEach((key, loan) -> written.put(key, Collections.max(loan.ours())));
      cluster.recall(written);
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }
}
