package kafkarf.rollout.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoansTest {
  @ParameterizedTest
  @CsvSource({"-3000, false", "-2999, true", "0, true", "11000, true", "3600000, false"})
  void aReadIsStaleAfterAWriteJustBeforeItOrDuringIt(long writtenAfterTheRead, boolean stale) {
    SettingKey rate = SettingKey.of(Setting.LEADER_RATE, 1);
    Loans loans = new Loans(Map.of(), Map.of(), Map.of(rate, writtenAfterTheRead));
    assertThat(loans.isFreshlyWritten(rate, 0)).isEqualTo(stale);
  }
}
