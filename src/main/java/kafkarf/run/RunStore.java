package kafkarf.run;

import kafkarf.rollout.records.RunRecord;
import org.jspecify.annotations.Nullable;

/** Where a run keeps its record. */
public interface RunStore {

  /** For a run that borrows nothing. */
  RunStore NONE =
      new RunStore() {
        @Override
        public @Nullable RunRecord load() {
          return null;
        }

        @Override
        public void save(RunRecord record) {}
      };

  @Nullable RunRecord load();

  /**
   * Returns once the record is on disk. If it throws, the old record or the new one is there,
   * whole.
   */
  void save(RunRecord record);
}
