package kafkarf.format.stored;

import kafkarf.rollout.records.RunRecord;
import org.jspecify.annotations.Nullable;

/**
 * What run.json holds, whatever its version.
 *
 * @param savedAt milliseconds since 1970, which tell the later of two copies; null in a file of the
 *     first release
 * @param path that of the plan, as it was last run; null likewise
 */
public record SavedRun(RunRecord record, @Nullable Long savedAt, @Nullable String path) {
  /** In the oldest version that can hold it, so that older releases read it if they safely can. */
  public String text() {
    return StoredFormat.RUN.write(record.undone().isEmpty() ? RunV1.of(this) : RunV2.of(this));
  }
}
