package kafkarf.format.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import kafkarf.format.stored.JournalReader;
import kafkarf.format.stored.StoredFormat;
import kafkarf.lab.TestFiles;
import kafkarf.message.InputException;

/**
 * The entry point for Jazzer; {@code scripts/fuzz} starts it. A reader may refuse its input, and
 * may do nothing worse.
 */
public final class ReadersFuzzer {
  private static final List<Consumer<Input>> READERS =
      List.of(
          ClusterText::read,
          RackReader::read,
          LogDirsReader::read,
          AssignmentReader::read,
          input -> AssignmentReader.readTopicsToMove(input, key -> {}),
          YamlNode::documents,
          StoredFormat.SNAPSHOT::read,
          StoredFormat.RUN::read,
          StoredFormat.LOANS::read,
          StoredFormat.PLAN::read);

  /** For the readers that take a file. */
  private static final Path FILE = TestFiles.temporaryFolder().resolve("fuzz.yaml");

  private ReadersFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    readWithEach(data);
    TestFiles.unchecked(() -> Files.write(FILE, data));
    accepts(() -> PolicyReader.read(FILE));
    accepts(() -> JournalReader.read(FILE, line -> {}));
    accepts(() -> StockReading.of("fuzz", data));
  }

  /** How many readers accept the data. */
  static int readWithEach(byte[] data) {
    return (int)
        READERS.stream()
            .filter(reader -> accepts(() -> reader.accept(Input.of("fuzz", data))))
            .count();
  }

  private static boolean accepts(Runnable reading) {
    try {
      reading.run();
      return true;
    } catch (InputException refused) {
      assertThat(refused.getMessage()).isNotBlank();
      return false;
    }
  }
}
