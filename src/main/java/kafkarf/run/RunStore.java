package kafkarf.run;

import java.util.Set;
import java.util.function.Supplier;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import org.jspecify.annotations.Nullable;

/** Where a plan's record and its cluster's are kept. */
public interface RunStore {
  /** Adds what is recorded for a cluster. Until then, only the plan's own folder is known. */
  default void attach(@Nullable String clusterId) {}

  Records load();

  /** From now on, leaves what these other plans have borrowed to them, as if they had runners. */
  default void ignoreSettingsOf(Set<String> plans) {}

  /** The cluster's record alone, for a runner that has saved since it loaded. */
  default Loans loans() {
    return load().loans();
  }

  /**
   * Returns once both are on disk. If it throws, the old version or the new one of each is there,
   * whole.
   */
  void save(RunRecord run, Loans loans);

  /** Takes a step while no other run on the cluster does: Kafka has no compare-and-set. */
  default <T> T inTurn(Supplier<T> step) {
    return step.get();
  }
}
