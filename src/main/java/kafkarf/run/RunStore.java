package kafkarf.run;

import java.util.Set;
import java.util.function.Supplier;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import org.jspecify.annotations.Nullable;

/**
 * Loads and saves what a run has to remember: the record of the plan's run, and the record of the
 * settings that all plans have borrowed from the cluster.
 */
public interface RunStore {
  /**
   * Tells the store which cluster the run is on, so that later loads include the settings that any
   * plan has to put back on that cluster. Until then, only the run's record in the plan's own
   * folder is read.
   */
  default void attach(@Nullable String clusterId) {}

  Records load();

  /**
   * Makes later loads treat these other plans as running, so that this run does not try to put back
   * the settings that they have borrowed.
   */
  default void ignoreSettingsOf(Set<String> plans) {}

  /**
   * Loads only the list of settings that runs have changed on the cluster and must put back. That
   * is enough for a runner that has saved its own progress since it last called {@link #load}.
   */
  default Loans loans() {
    return load().loans();
  }

  /**
   * Saves the run's record and the cluster's, and returns once both are on disk. If it throws, each
   * record is whole, in either its old version or its new one.
   */
  void save(RunRecord run, Loans loans);

  /**
   * Runs {@code step} while no other run on the cluster takes a step. Runs have to take turns
   * because Kafka has no compare-and-set for settings.
   */
  default <T> T inTurn(Supplier<T> step) {
    return step.get();
  }
}
