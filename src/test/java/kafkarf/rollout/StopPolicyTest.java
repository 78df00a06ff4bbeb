package kafkarf.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.Timeouts;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.ExitCause;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The phases of a run, without a cluster. Times are milliseconds since its start. */
class StopPolicyTest {
  private static final long MAX_WAIT = 60_000;
  private static final StepFacts.Settings ALL_BACK =
      new StepFacts.Settings(true, false, false, null);
  private static final StepFacts.Settings OWED = new StepFacts.Settings(false, false, false, null);

  private StopPolicy policy = policy(Direction.FORWARD, RunOptions.Stop.NEVER);
  private Phase phase = policy.first();
  private boolean over;

  private static StopPolicy policy(Direction direction, RunOptions.Stop stop) {
    return new StopPolicy(
        new RunOptions(
            direction, Limits.DEFAULT, Set.of(), stop, MAX_WAIT, false, Set.of(), Map.of(), false),
        0);
  }

  /** Takes a step as a run does, with a last check whenever one is due. */
  private Phase.Name step(
      long now,
      boolean acted,
      boolean proceeded,
      StepFacts.Partitions partitions,
      StepFacts.Settings settings) {
    Phase timed = policy.atTime(phase, now);
    StepFacts facts =
        new StepFacts(
            now,
            timed.isCheckDue(now, false),
            acted,
            proceeded,
            false,
            partitions,
            settings,
            new StepFacts.MinIsrs(false, false));
    phase = policy.afterStep(timed, facts);
    over = policy.isOver(phase, facts);
    Phase.Name reached = phase.name();
    phase = policy.answered(phase, now);
    return reached;
  }

  private Phase.Name copying(long now) {
    return step(now, false, true, StepFacts.Partitions.ACTIVE, OWED);
  }

  private Phase.Name landed(long now, StepFacts.Partitions rest) {
    return step(now, true, true, rest, OWED);
  }

  private Phase.Name atRest(long now, StepFacts.Settings settings) {
    return step(now, false, false, StepFacts.Partitions.AT_REST, settings);
  }

  private Phase.Name blocked(long now) {
    return step(now, false, false, StepFacts.Partitions.WAITING, ALL_BACK);
  }

  @Test
  void theLastCheckComesOnceTheRunsWritesShowOrAQuietSecondAfterItsLastAct() {
    assertThat(copying(0)).isEqualTo(Phase.Name.WORKING);
    assertThat(landed(5_000, StepFacts.Partitions.AT_REST)).isEqualTo(Phase.Name.CHECKING);
    assertThat(phase.isCheckDue(5_020, true)).isTrue();
    atRest(5_000 + Timeouts.QUIET - 1, ALL_BACK);
    assertThat(over).isFalse();
    atRest(5_000 + Timeouts.QUIET, ALL_BACK);
    assertThat(over).isTrue();
    assertThat(phase.why()).isNull();
  }

  @Test
  void theCheckIsMadeAgainAfterAWaitForSettings() {
    landed(0, StepFacts.Partitions.AT_REST);
    assertThat(atRest(2_000, OWED)).isEqualTo(Phase.Name.RETURNING);
    assertThat(phase.isCheckDue(3_000, true)).isFalse();
    assertThat(atRest(4_000, ALL_BACK)).isEqualTo(Phase.Name.CHECKING);
    assertThat(over).isFalse();
    atRest(4_100, ALL_BACK);
    assertThat(over).isTrue();
  }

  @Test
  void aLastCheckThatFindsWorkGoesBackToItUnlessTheRunIsPaused() {
    landed(0, StepFacts.Partitions.AT_REST);
    assertThat(blocked(2_000)).isEqualTo(Phase.Name.WORKING);
    phase = policy.paused(phase);
    assertThat(copying(2_500)).isEqualTo(Phase.Name.DRAINING);
    assertThat(landed(3_000, StepFacts.Partitions.WAITING)).isEqualTo(Phase.Name.CHECKING);
    blocked(5_000);
    assertThat(over).isTrue();
    assertThat(phase.why()).isEqualTo(StopReason.PAUSED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theEndOfAWindowDrainsOrCancelsEvenAfterAPause(boolean cancels) {
    policy = policy(Direction.FORWARD, new RunOptions.Stop(10_000, RunOptions.NO_STOP, cancels));
    assertThat(copying(9_999)).isEqualTo(Phase.Name.WORKING);
    assertThat(policy.atTime(policy.paused(phase), 10_000).cancels()).isEqualTo(cancels);
    assertThat(copying(10_000)).isEqualTo(Phase.Name.DRAINING);
    assertThat(phase.why()).isEqualTo(StopReason.TIME_UP);
    assertThat(policy.paused(phase).cancels()).isEqualTo(cancels);
  }

  @Test
  void whatWouldLandLateIsNotWaitedFor() {
    assertThat(landed(0, StepFacts.Partitions.TOO_LATE)).isEqualTo(Phase.Name.CHECKING);
    assertThat(phase.why()).isEqualTo(StopReason.NO_TIME_LEFT);
  }

  @Test
  void aCancelNeverSubmits() {
    policy = policy(Direction.HALT, RunOptions.Stop.NEVER);
    phase = policy.first();
    assertThat(copying(0)).isEqualTo(Phase.Name.DRAINING);
    assertThat(phase.cancels()).isTrue();
    assertThat(blocked(100)).isEqualTo(Phase.Name.CHECKING);
  }

  @Test
  void aRunGivesUpOnceNothingHasProceededForItsMaxWaitSinceTheLastAdjustment() {
    assertThat(blocked(MAX_WAIT)).isEqualTo(Phase.Name.WORKING);
    phase = policy.adjusted(phase, MAX_WAIT);
    assertThat(blocked(2 * MAX_WAIT)).isEqualTo(Phase.Name.WORKING);
    assertThat(blocked(2 * MAX_WAIT + 1)).isEqualTo(Phase.Name.ABORTING);
    assertThat(phase.why().name()).isEqualTo(StopReason.Name.WAITED_TOO_LONG);
  }

  @Test
  void slowStepsDoNotTurnAFinishedRunIntoAStop() {
    landed(0, StepFacts.Partitions.AT_REST);
    step(2 * MAX_WAIT, true, false, StepFacts.Partitions.AT_REST, OWED);
    atRest(4 * MAX_WAIT, ALL_BACK);
    atRest(6 * MAX_WAIT, ALL_BACK);
    assertThat(over).isTrue();
    assertThat(phase.why()).isNull();
  }

  @Test
  void aWriteInDoubtIsWaitedForAndCopiesThatNobodyRunsAreNamed() {
    landed(0, StepFacts.Partitions.AT_REST);
    atRest(2_000, OWED);
    assertThat(atRest(2 * MAX_WAIT, new StepFacts.Settings(false, true, false, null)))
        .isEqualTo(Phase.Name.RETURNING);
    atRest(4 * MAX_WAIT, new StepFacts.Settings(false, false, false, "other"));
    assertThat(phase.why().name()).isEqualTo(StopReason.Name.COPIES_UNATTENDED);
  }

  @Test
  void replicasThatAreOutOfSyncGetAMinuteToCatchUp() {
    landed(0, StepFacts.Partitions.DEGRADED);
    step(59_000, false, false, StepFacts.Partitions.DEGRADED, ALL_BACK);
    assertThat(over).isFalse();
    step(60_000, false, false, StepFacts.Partitions.DEGRADED, ALL_BACK);
    assertThat(over).isTrue();
  }

  @Test
  void anAbortedRunLooksOnceMoreAndGivesUnsettledSettingsAMoment() {
    StepFacts.Settings unsettled = new StepFacts.Settings(false, false, true, null);
    phase = policy.aborted(phase, StopReason.INTERRUPTED);
    assertThat(phase.submits()).isFalse();
    assertThat(copying(100)).isEqualTo(Phase.Name.ABORTING);
    assertThat(over).isFalse();
    assertThat(atRest(200, unsettled)).isEqualTo(Phase.Name.SETTLING);
    assertThat(over).isFalse();
    atRest(101 + Timeouts.SETTLE, unsettled);
    assertThat(over).isTrue();
  }

  @Test
  void theFirstReasonToAbortStandsUnlessALaterOneIsAFailure() {
    phase = policy.aborted(phase, StopReason.INTERRUPTED);
    assertThat(policy.aborted(phase, StopReason.SKIPPED).why()).isEqualTo(StopReason.INTERRUPTED);
    assertThat(policy.aborted(phase, StopReason.failure("no")).why().isFailure()).isTrue();
  }

  @Test
  void whateverComesBeforeOrAfterSomebodysStopDoesNotInviteARetry() {
    StopReason cancelled = StopReason.Name.MOVE_CANCELLED.because("cancelled");
    for (StopReason other :
        List.of(StopReason.INTERRUPTED, StopReason.failure("no luck"), StopReason.SKIPPED)) {
      for (Phase both :
          List.of(
              policy.aborted(policy.aborted(phase, cancelled), other),
              policy.aborted(policy.aborted(phase, other), cancelled),
              policy.aborted(policy.paused(phase), other))) {
        assertThat(both.why().cause()).isEqualTo(ExitCause.STOPPED);
        assertThat(both.why().text()).containsOnlyOnce(other.text());
        assertThat(policy.aborted(both, other)).isEqualTo(both);
      }
    }
  }

  @Test
  void aLastCheckThatCouldBeStaleStandsOnlyIfItConfirmsWhatTheRunSawArrive() {
    landed(1_000, StepFacts.Partitions.AT_REST);
    assertThat(policy.stands(phase, 2_000, true, true)).isTrue();
    assertThat(policy.stands(phase, Timeouts.LAG - 1, true, false)).isFalse();
    assertThat(policy.stands(phase, Timeouts.LAG, true, false)).isTrue();
    assertThat(policy.stands(phase, 999 + Timeouts.LAG, false, true)).isFalse();
    assertThat(policy.stands(phase, 1_000 + Timeouts.LAG, false, true)).isTrue();
  }
}
