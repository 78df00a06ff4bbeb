package kafkarf.run;

import kafkarf.rollout.state.RunRecord;
import org.jspecify.annotations.Nullable;

/** Where a run keeps its record. */
public interface RunStore {

  @Nullable RunRecord load();

  /**
   * Returns once the record is on disk. If it throws, the old record or the new one is there,
   * whole.
   */
  void save(RunRecord record);
}
