package kafkarf.rollout.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row is a history. A step is "what is read > what is wanted = the write, the state after it",
 * long after the step before.
 */
class BorrowedSettingTest {
  private static final SettingKey RATE = SettingKey.of(Setting.LEADER_RATE, 1);
  private static final Failure TIMEOUT = new Failure(Failure.Kind.UNKNOWN, "timed out");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the original is put back                | 7>100=100 WRITING; 100>100= BORROWED; 100>200=200 BORROWED; 200>=7 NONE
          an unset one is deleted again           | >100=100 WRITING; 100>=delete NONE
          the lowest wanted value serves all      | 7>100,99=99 WRITING
          somebody's new value stands             | 7>100=100 WRITING; 9>100= OVERRIDDEN; 9>= NONE
          the original means a lost write         | 7>100=100 WRITING; 7>100=100 WRITING
          unless the write has been seen          | 7>100=100 WRITING; 100>100= BORROWED; 7>100= OVERRIDDEN
          a deleted value is set again            | 7>100=100 WRITING; 100>100= BORROWED; >100=100 WRITING; 100>=7 NONE
          an unsafe change is put off             | 7>100=100 WRITING; 100>= BORROWED unsafe; 100>=7 NONE
          an unanswered return is checked later   | 7>100=100 WRITING; 100>=7 IN_DOUBT timeout; 7>= NONE
          a list keeps everybody else's entries   | 5:1>0:1=5:1,0:1 WRITING; 5:1,0:1,6:1>1:1=5:1,6:1,1:1 BORROWED; 5:1,6:1,1:1>=5:1,6:1 NONE
          a list of everything is left alone      | *>0:1= NONE
          """)
  void history(String name, String steps) {
    BorrowedSetting setting =
        BorrowedSetting.untouched(
            name.contains("list") ? new SettingKey(Setting.LEADER_REPLICAS, "t") : RATE);
    long now = 0;
    for (String step : steps.split("; ", -1)) {
      String[] parts = step.split("[>= ]", -1);
      now += 100_000;
      setting =
          setting
              .next(
                  ThrottleList.parse(parts[1]),
                  read(parts[0].isEmpty() ? null : parts[0], now),
                  (from, to) -> !step.contains("unsafe"))
              .next();
      BorrowedSetting.Write write = setting.pending();
      assertThat(write == null ? "" : Objects.toString(write.value(), "delete"))
          .as(step)
          .isEqualTo(parts[2]);
      if (write != null) {
        assertThat(setting.record()).as("recorded before it is sent").isNotNull();
        setting = setting.answered(step.contains("timeout") ? TIMEOUT : null, now);
      }
      assertThat(setting.state(now)).as(step).hasToString(parts[3]);
    }
  }

  private static BorrowedSetting.Read read(String value, long now) {
    return new BorrowedSetting.Read(new SettingValue(value, null), now, null);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # replaced, by us, confirmed, read, milliseconds later, believed
          7,   false, true,  7,   3199,  200
          7,   false, true,  7,   3200,  7
          100, true,  true,  100, 3199,  200
          100, true,  true,  100, 3200,
          100, true,  true,  100, 59999,
          100, true,  true,  100, 60000, 100
          7,   false, true,  200, 1,     200
          7,   false, true,  9,   1,
          7,   false, true,  9,   3200,  9
          7,   false, false, 200, 3199,
          7,   false, false, 7,   3200,  7
          """)
  void aReadAfterAWriteOf200(
      String replaced, boolean byUs, boolean confirmed, String read, long later, String believed) {
    var write = new BorrowedSetting.Write("200", replaced, byUs, false, null);
    assertThat(
            RecentWrites.NONE
                .after(write, confirmed, 0)
                .believe(new SettingValue(read, null), later, false))
        .isEqualTo(believed == null ? null : new SettingValue(believed, null));
  }

  @Test
  void aResumedRunWaitsForTheDeadOnesWriteToLand() {
    BorrowedSetting resumed =
        BorrowedSetting.untouched(RATE).changedElsewhere(new SettingRecord("7", Set.of("100")), 0);
    assertThat(resumed.next(Set.of(), read("7", 1), (from, to) -> true).next().record())
        .isNotNull();
  }

  @Test
  void somebodysValueIsReportedOnce() {
    BorrowedSetting borrowed =
        BorrowedSetting.untouched(RATE).changedElsewhere(new SettingRecord("7", Set.of("100")), 0);
    BorrowedSetting.Step step = borrowed.next(Set.of("100"), read("9", 5_000), (from, to) -> true);
    assertThat(step.event().message()).endsWith("to 9; theirs stands");
    assertThat(step.next().next(Set.of("100"), read("9", 6_000), (from, to) -> true).event())
        .isNull();
  }

  /** A client that is killed may have sent the write long after it saved the record. */
  @Test
  void anUnansweredWriteIsSavedAsInDoubtForLongerThanABrokerRetriesIt() {
    BorrowedSettings all = new BorrowedSettings(new Events());
    all.propose(all.get(RATE).next(Set.of("100"), read("7", 0), (from, to) -> true).next());
    assertThat(all.toSave(Map.of(), 0).settings().get(RATE).inDoubt(15_000 + 60_000)).isTrue();
  }
}
