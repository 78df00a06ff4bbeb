package kafkarf.rollout.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each step reads a value, long after the last write, and returns the writes that it leads to. */
class SettingLoansTest {
  private static final SettingKey RATE = SettingKey.of(Setting.LEADER_RATE, 1);
  private static final SettingKey LIST = new SettingKey(Setting.LEADER_REPLICAS, "t");
  private final Events events = new Events();
  private final KnownLoans loans = new KnownLoans(events);
  private final SettingLoans borrowing = new SettingLoans(loans, events);
  private Map<SettingKey, Failure> unconfirmed = Map.of();
  private boolean safe = true;
  private long now;

  private List<String> rate(String read, String wanted) {
    now += 100_000;
    loans.claim(RATE);
    borrowing.reconcileValue(RATE, wanted, (from, to) -> safe, Reads.of(now, RATE, read));
    return send();
  }

  private List<String> list(String read, String... wanted) {
    now += 100_000;
    loans.claim(LIST);
    borrowing.reconcileList(LIST, Set.of(wanted), Reads.of(now, LIST, read));
    return send();
  }

  private List<String> send() {
    List<String> values =
        borrowing.proposed().stream()
            .map(change -> Objects.toString(change.value(), "delete"))
            .toList();
    borrowing.answered(unconfirmed, now);
    return values;
  }

  /** A client that is killed may have sent the write long after it saved the record. */
  @Test
  void anUnansweredWriteIsSavedAsInDoubtForLongerThanABrokerRetriesIt() {
    loans.claim(RATE);
    borrowing.reconcileValue(RATE, "100", (from, to) -> true, Reads.of(0, RATE, "7"));
    assertThat(loans.ledger(Map.of(), 0).loans().get(RATE).inDoubt(15_000 + 60_000)).isTrue();
  }

  @Test
  void theLoanIsNotedBeforeTheWriteIsSent() {
    loans.claim(RATE);
    borrowing.reconcileValue(RATE, "100", (from, to) -> true, Reads.of(0, RATE, "7"));
    assertThat(loans.all()).isEqualTo(Map.of(RATE, new Loan("7", Set.of("100"))));
  }

  @ParameterizedTest
  @CsvSource({"7, 7", ", delete"})
  void thePriorValueIsPutBackWhateverWasWrittenInBetween(String prior, String last) {
    assertThat(rate(prior, "100")).containsExactly("100");
    assertThat(rate("100", "100")).isEmpty();
    assertThat(rate("100", "200")).containsExactly("200");
    assertThat(rate("200", null)).containsExactly(last);
    assertThat(loans.all()).isEmpty();
  }

  @Test
  void aLoanOutlivesAReturnThatWasNotConfirmed() {
    rate("7", "100");
    unconfirmed = Map.of(RATE, new Failure(Failure.Kind.UNKNOWN, "timed out"));
    assertThat(rate("100", null)).containsExactly("7");
    assertThat(Loan.owed(loans.all())).containsOnlyKeys(RATE);
    assertThat(rate("7", null)).isEmpty();
    assertThat(loans.all()).isEmpty();
  }

  @Test
  void somebodyElsesNewValueStandsAndNothingIsPutBack() {
    rate("7", "100");
    assertThat(rate("9", "100")).isEmpty();
    assertThat(events.drain())
        .filteredOn(event -> event.kind() == Event.Kind.SETTING)
        .map(Event::message)
        .containsExactly("somebody set the " + RATE + " to 9; theirs stands");
    assertThat(rate("9", null)).isEmpty();
  }

  @Test
  void thePriorValueMeansALostWriteUnlessOursHasBeenSeen() {
    rate("7", "100");
    assertThat(rate("7", "100")).containsExactly("100");
    rate("100", "100");
    assertThat(rate("7", "100")).isEmpty();
  }

  @Test
  void aValueThatSomebodyDeletesIsSetAgain() {
    rate("7", "100");
    rate("100", "100");
    assertThat(rate(null, "100")).containsExactly("100");
    assertThat(rate("100", null)).containsExactly("7");
  }

  @Test
  void anUnsafeChangeIsPutOffAndStaysOwed() {
    rate("7", "100");
    safe = false;
    assertThat(rate("100", null)).isEmpty();
    assertThat(Loan.owed(loans.all())).containsOnlyKeys(RATE);
  }

  @Test
  void aResumedRunWaitsForTheDeadOnesWriteToLand() {
    loans.takeIn(new Ledger(Map.of(RATE, new Loan("7", Set.of("100"))), Map.of(), Map.of()), 0);
    loans.inherit(RATE, false);
    borrowing.reconcileValue(RATE, null, (from, to) -> true, Reads.of(1, RATE, "7"));
    assertThat(loans.all()).containsOnlyKeys(RATE);
    assertThat(rate("100", null)).containsExactly("7");
  }

  @Test
  void onlyOurOwnEntriesLeaveAList() {
    assertThat(list("5:1", "0:1")).containsExactly("5:1,0:1");
    assertThat(list("5:1,0:1,6:1", "1:1")).containsExactly("5:1,6:1,1:1");
    assertThat(list("5:1,6:1,1:1")).containsExactly("5:1,6:1");
    assertThat(loans.all()).isEmpty();
  }

  @Test
  void aListOfEverythingIsLeftAlone() {
    assertThat(list("*", "0:1")).isEmpty();
    assertThat(loans.all()).isEmpty();
  }
}
