package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StageReaderTest {
  private static final List<Move> MOVES =
      List.of(
          new Move(new PartitionId("0", 0), Replicas.of(0), Replicas.of(0, Integer.MAX_VALUE)),
          new Move(new PartitionId("0", Integer.MAX_VALUE), Replicas.of(30, 2, 1), Replicas.of(2)),
          new Move(new PartitionId("partition", 10), Replicas.of(1, 2), Replicas.of(2, 1)),
          new Move(
              new PartitionId("_a.B-9".repeat(41), 7),
              Replicas.of(5),
              Replicas.of(IntStream.range(0, Replicas.MAX_SIZE).toArray())));

  private static byte[] written(boolean rollback, String lineEnd) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    AssignmentWriter.write(MOVES, rollback, out);
    return out.toString(UTF_8).replace("\n", lineEnd).getBytes(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void itReadsWhatWasWrittenWhateverTheLineEndsOfEitherFile(String end) throws IOException {
    assertThat(StageReader.moves(written(false, end), written(true, "\n"))).isEqualTo(MOVES);
    assertThat(StageReader.moves(written(false, "\n"), written(true, end))).isEqualTo(MOVES);
  }
}
