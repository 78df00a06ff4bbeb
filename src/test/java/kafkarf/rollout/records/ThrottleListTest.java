package kafkarf.rollout.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import kafkarf.model.Setting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'5:1,4:1,0:2' | '4:1, 5:1' | '4:1, 5:1'",
        "0:2 | |",
        "'0:2,9:9' | | 9:9",
        "0:2 | 4:1 |",
        "'8:8, 9:9' | 4:1 | '8:8, 9:9'",
        "| 4:1 | 4:1"
      })
  void otherPeoplesEntriesAreKeptToTheLetterWhereTheyHaveNotChanged(
      String current, String prior, String theirs) {
    assertThat(ThrottleList.without(current, new SettingRecord(prior, Set.of("0:2"))))
        .isEqualTo(theirs);
  }

  @Test
  void spacesAndEmptyEntriesAreIgnored() {
    assertThat(ThrottleList.parse(" 0:1 ,,1:2,")).containsExactly("0:1", "1:2");
  }

  @Test
  void entriesAreAddedUpToTheLastCharacterThatTheProtocolCarries() {
    Set<String> present = Set.of("9".repeat(Setting.MAX_LENGTH - ",0:1".length()));
    assertThat(ThrottleList.fitting(present, new LinkedHashSet<>(List.of("10:1", "0:1", "0:2"))))
        .containsExactly("0:1");
  }

  @Test
  void anEntryThatSomebodyElseHasListedIsNeverOurs() {
    assertThat(ThrottleList.fitting(Set.of("0:1"), Set.of("0:1", "0:2"))).containsExactly("0:2");
  }
}
