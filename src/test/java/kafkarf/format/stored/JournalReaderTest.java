package kafkarf.format.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.model.Replicas;
import kafkarf.sim.SimCluster;
import kafkarf.sim.SimTool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reader knows what a run writes, and passes over what is damaged. */
class JournalReaderTest {
  @TempDir static Path root;
  private static List<String> frequent;

  @BeforeAll
  static void runARaise() {
    SimCluster cluster = new SimCluster(true, List.of("a", "b", "c"), 0, new Random(1));
    cluster.create("t", List.of(Replicas.of(1), Replicas.of(2)), () -> 3_000_000);
    cluster.sleep(5_000);
    String live = root.resolve("plan") + " --bootstrap-server sim:9092 --state-dir " + root;
    new SimTool(cluster)
        .run("kafka-rf plan --topic t --replication-factor 3 --out " + live)
        .expect(0);
    new SimTool(cluster).run("kafka-rf execute --yes --throttle 1MB " + live).expect(0);
    frequent =
        TestFiles.read(root.resolve("plan/journal.jsonl"))
            .lines()
            .filter(line -> line.matches(".*\"event\":\"(started|finished|borrowed|returned)\".*"))
            .toList();
  }

  private static List<JournalLine> read(String journal) {
    List<JournalLine> lines = new ArrayList<>();
    JournalReader.read(TestFiles.write(root.resolve("other.jsonl"), journal), lines::add);
    return lines;
  }

  private static String loan(String value) {
    return ("{'time':'2027-01-02T03:00:00Z','event':'borrowed','pid':7,'partitions':[],"
            + "'message':'m','topic':'t','broker':null,'setting':'s','value':'%s','prior':null}")
        .replace('\'', '"')
        .formatted(value);
  }

  @Test
  void everyFrequentLineOfARunIsRead() {
    assertThat(read(String.join("\n", frequent)).stream().map(JournalLine::event).distinct())
        .hasSize(4);
  }

  @Test
  void noneIsReadIfItIsCutShortOrRunsIntoTheNext() {
    for (String line : frequent) {
      List<String> damaged =
          new ArrayList<>(
              IntStream.range(1, line.length()).mapToObj(cut -> line.substring(0, cut)).toList());
      damaged.add(line + line);
      assertThat(read(String.join("\n", damaged))).hasSameSizeAs(damaged).containsOnlyNulls();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"03:00:00.1x3Z", "03:00:00.123", "03:00:61.123Z", "03:00"})
  void aLineWhoseTimeIsDamagedIsNotReadEvenAfterOneOfTheSameSecond(String time) {
    List<String> lines =
        List.of(loan(""), loan("").replace("03:00:00Z", time), loan("").replace("00Z", "00.123Z"));
    assertThat(read(String.join("\n", lines)))
        .map(line -> line != null)
        .containsExactly(true, false, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void linesOfAnyLengthAreWholeWhereverAPieceEnds(String end) {
    List<String> values =
        IntStream.range(0, 20_000)
            .mapToObj(i -> i + "x".repeat(i == 9_000 ? 600_000 : i % 17))
            .toList();
    String journal = String.join(end, values.stream().map(JournalReaderTest::loan).toList());
    assertThat(read(journal).stream().map(JournalLine::value).toList()).isEqualTo(values);
    assertThat(read(journal + end)).hasSameSizeAs(values);
  }

  @Test
  @Slow
  void aLineOfMoreThan256MiBIsDamageAndTheOthersAreRead() throws IOException {
    Path file = TestFiles.write(root.resolve("huge.jsonl"), loan("first") + "\n");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.seek(257L << 20);
      sparse.write(("\n" + loan("é")).getBytes(UTF_8));
    }
    List<String> values = new ArrayList<>();
    JournalReader.read(file, line -> values.add(line == null ? null : line.value()));
    assertThat(values).containsExactly("first", null, null, "é");
  }
}
