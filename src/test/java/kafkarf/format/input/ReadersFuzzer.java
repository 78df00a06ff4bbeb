package kafkarf.format.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import kafkarf.format.stored.StoredFormat;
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
          StoredFormat.LEDGER::read,
          StoredFormat.PLAN::read);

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
        assertThat(refused.getMessage()).isNotBlank();
      }
    }
    return accepted;
  }
}
