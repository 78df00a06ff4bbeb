package kafkarf.rollout.settings;

import static org.assertj.core.api.Assertions.assertThat;

import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.state.Timeouts;
import org.junit.jupiter.api.Test;

class RecentWritesTest {
  private static final SettingKey RATE = SettingKey.of(Setting.LEADER_RATE, 1);
  private final RecentWrites writes = new RecentWrites();

  private String believed(long now, String read) {
    SettingValue value = writes.current(RATE, Reads.of(now, RATE, read), false);
    return value == null ? "unknown" : value.own();
  }

  private void write(String replaced, boolean replacedOurs, String value, boolean confirmed) {
    writes.writing(RATE, replaced, replacedOurs, value, 0);
    writes.written(RATE, confirmed, 0);
  }

  @Test
  void aSettingThatWasNeverWrittenIsAsItIsRead() {
    assertThat(believed(0, "7")).isEqualTo("7");
  }

  @Test
  void somebodyElsesOldValueIsStaleAtFirstAndTheirsAgainLater() {
    write("7", false, "100", true);
    assertThat(believed(Timeouts.SETTLE - 1, "7")).isEqualTo("100");
    assertThat(believed(Timeouts.SETTLE, "7")).isEqualTo("7");
  }

  @Test
  void ourOwnOldValueStaysStaleForAMinute() {
    write("100", true, "200", true);
    assertThat(believed(59_999, "100")).isEqualTo("200");
    assertThat(believed(60_000, "100")).isEqualTo("100");
  }

  @Test
  void aThirdValueCouldBeOlderOrNewerUntilTheWriteHasSettled() {
    write("7", false, "100", true);
    assertThat(believed(1, "100")).isEqualTo("100");
    assertThat(believed(1, "9")).isEqualTo("unknown");
    assertThat(believed(Timeouts.SETTLE, "9")).isEqualTo("9");
  }

  @Test
  void afterAWriteThatTimedOutNoReadCountsUntilItHasSettled() {
    write("7", false, "100", false);
    assertThat(believed(Timeouts.SETTLE - 1, "100")).isEqualTo("unknown");
    assertThat(believed(Timeouts.SETTLE, "7")).isEqualTo("7");
  }
}
