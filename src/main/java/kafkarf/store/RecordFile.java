package kafkarf.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.stored.RunV1;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.ExplainedException;
import kafkarf.rollout.records.RunRecord;
import kafkarf.run.RunStore;
import org.jspecify.annotations.Nullable;

/** The run record of a plan folder. */
public record RecordFile(Path folder) implements RunStore {
  @Override
  public @Nullable RunRecord load() {
    return Files.exists(file()) ? StoredFormat.RUN.read(Input.read(file())) : null;
  }

  @Override
  public void save(RunRecord record) {
    try {
      DurableFiles.replace(file(), StoredFormat.RUN.write(RunV1.of(record)));
    } catch (IOException e) {
      throw new ExplainedException(
          "cannot write " + file() + ": " + Input.reason(e) + ".",
          "The run stopped before changing anything that it could not record. Copies in flight go"
              + " on, throttled. Make room or mend the permissions, then run the command again.",
          e);
    }
  }

  private Path file() {
    return folder.resolve(OwnFiles.RUN_RECORD);
  }
}
