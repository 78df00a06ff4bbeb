package kafkarf.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import kafkarf.model.InputException;

/**
 * The entry point for Jazzer; docs/architecture.md has the command. A reader may refuse its input,
 * and may do nothing worse.
 */
public final class ReadersFuzzer {
  private static final List<Consumer<Input>> READERS =
      List.of(
          ClusterText::read,
          RackReader::read,
          LogDirsReader::read,
          AssignmentReader::read,
          AssignmentReader::readTopicsToMove,
          SnapshotFile::read,
          RunFile::read,
          input -> PlanFile.read(input, ""));

  private ReadersFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    readWithEach(data);
  }

  /** How many readers accept the data. */
  static int readWithEach(byte[] data) {
    int accepted = 0;
    for (Consumer<Input> reader : READERS) {
      try {
        reader.accept(Input.of("fuzz", data));
        accepted++;
      } catch (InputException refused) {
        assertThat(refused.problem()).isNotBlank();
      }
    }
    return accepted;
  }
}
