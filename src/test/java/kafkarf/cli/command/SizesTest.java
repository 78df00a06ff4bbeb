package kafkarf.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import kafkarf.lab.Tool;
import kafkarf.message.Words;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizesTest {
  @ParameterizedTest
  @CsvSource({
    "execute p --throttle 50, 50MB",
    "rollback p --throttle 1.5, 1.5MB",
    "adjust p --throttle 999/s, 999MB",
    "plan --throttle 0.5, 0.5MB",
    "plan --throttle 2000.5, 2000.5MB",
    "plan --stage-bytes 500, 500GB"
  })
  void aSmallOrFractionalNumberNeedsItsUnit(String line, String meant) {
    assertThat(Tool.run(line).expect(2).err())
        .contains("has no unit", "Did you mean " + meant + "?");
  }

  @ParameterizedTest
  @CsvSource({"50000000, 50000000", "1000, 1000", "1.5kB, 1500", "50B, 50"})
  void anyOtherIsTakenAndIsAdvisedInAFormThatIsTakenToo(String text, long bytes) {
    assertThat(new OptionValues.Throttle().convert(text)).isEqualTo(bytes);
    assertThat(new OptionValues.Throttle().convert(Words.rate(bytes))).isEqualTo(bytes);
  }
}
