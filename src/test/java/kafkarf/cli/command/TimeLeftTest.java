package kafkarf.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeLeftTest {
  /** The clocks go forward that night. */
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2027-03-27T23:00+01:00[Europe/Berlin]");

  @ParameterizedTest
  @CsvSource({
    "23:30, 30",
    "05:00, 300",
    "5:00, 300",
    "11:30, 690",
    "2027-03-28T01:00, 120",
    "2027-03-28 01:00:00, 120",
    "2027-03-27T23:00Z, 60",
    "2027-03-27T23:00-05:00, 360",
    "1h30m, 90",
    "600, 10"
  })
  void aTimeIsTheMinutesUntilIt(String text, long minutes) {
    assertThat(TimeLeft.until(text, NOW)).isEqualTo(Duration.ofMinutes(minutes));
  }

  @ParameterizedTest
  @CsvSource({
    "25:00, is not a time",
    "5pm, is not a time",
    "2027-03-28, is not a time",
    "2027-02-30T01:00, is not a time",
    "'', is not a time",
    "0500, write 05:00 or 0500s",
    "0s, not in the future",
    "22:56, 'passed 4m 0s ago, so nothing was started'",
    "23:00, 2027-03-28T23:00",
    "11:31, passed 11h 29m ago",
    "2027-03-27T22:00, not in the future"
  })
  void anythingElseIsRefused(String text, String message) {
    assertThatThrownBy(() -> TimeLeft.until(text, NOW)).hasMessageContaining(message);
  }

  @Test
  void aWindowThatClosedBeforeMidnightStaysClosedAndTheAdvisedDateOpensTheNext() {
    ZonedDateTime now = ZonedDateTime.parse("2027-01-02T00:04Z");
    assertThatThrownBy(() -> TimeLeft.until("23:59", now))
        .hasMessageContaining("2027-01-02T23:59,");
    assertThat(TimeLeft.until("2027-01-02T23:59", now)).isEqualTo(Duration.ofMinutes(1435));
  }
}
