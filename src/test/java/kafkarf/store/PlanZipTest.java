package kafkarf.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import kafkarf.cli.view.PlanWording;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanZipTest {
  private static final Path SAMPLE = Path.of("src/test/resources/formats/v1/plan");

  @TempDir Path folder;

  private Path zip() {
    return folder.resolve("plan.zip");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "rf3/", "home/me/plans/rf3/"})
  void aZipIsItsFolderAtAnyDepth(String prefix) {
    PlanArgument plan =
        PlanArgument.open(
            TestFiles.zip(SAMPLE, prefix, zip()),
            PlanWording::of,
            new StateFolder(folder, true),
            RunPlaces.Use.RUN,
            warning -> {});
    assertThat(plan.savedPlan()).isEqualTo(PlanFolder.load(SAMPLE));
    assertThat(plan.records().load().borrowed()).hasSize(3);
  }

  private void isRefused(String message) {
    assertThat(
            Tool.run("execute %s --state-dir %s", zip(), folder.resolve("state")).expect(2).err())
        .contains("plan.zip", message);
    assertThat(folder.toFile().list()).containsExactly("plan.zip");
  }

  @ParameterizedTest
  @CsvSource({
    "samples, '', has no plan.json",
    "src/test/resources/formats/v1, '', holds 4 plans",
    "src/test/resources/formats/v1/plan, ../, cannot read"
  })
  void oneThatIsNotOnePlanIsRefused(Path content, String prefix, String message) {
    TestFiles.zip(content, prefix, zip());
    isRefused(message);
  }

  @Test
  void soIsOneThatIsNoZipOrIsCutOff() throws IOException {
    byte[] whole = Files.readAllBytes(TestFiles.zip(SAMPLE, "", zip()));
    Files.write(zip(), Arrays.copyOf(whole, whole.length / 2));
    isRefused("as a zip");
    TestFiles.write(zip(), "{}");
    isRefused("as a zip");
  }

  @Test
  void soIsOneThatIsTooLarge() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(zip().toFile(), "rw")) {
      file.setLength(PlanZip.MOST_BYTES + 1);
    }
    isRefused("more than the limit of 100");
  }

  @Test
  void soIsOneThatWouldUnpackToTooMuch() throws IOException {
    byte[] bytes = Files.readAllBytes(TestFiles.zip(SAMPLE, "", zip()));
    int firstInDirectory = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("PK\1\2");
    ByteBuffer.wrap(bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(firstInDirectory + 24, (int) PlanZip.MOST_UNPACKED);
    Files.write(zip(), bytes);
    isRefused("unpacks to more than");
  }
}
