package kafkarf.run;

import org.jspecify.annotations.Nullable;
import kafkarf.model.RunRecord;
/** Where a run keeps its record. */
public interface RunStore {
  @Nullable RunRecord load();

  /** Returns once the record is on disk. If it throws, the old record or the new one is there, whole. */
  void save(RunRecord record);
}
