package kafkarf.rollout;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.OtherPlans;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * What one step of a run found and did, as far as that bears on its {@link Phase}.
 *
 * @param now the time of its observation
 * @param wasLastCheck whether that covered the whole plan, at a time when no read could be stale
 * @param acted whether it asks something of the cluster, or saw a move end
 * @param proceeded whether some partition is getting somewhere
 */
record StepFacts(
    long now,
    boolean wasLastCheck,
    boolean acted,
    boolean proceeded,
    Partitions partitions,
    Settings settings,
    MinIsrs minIsrs) {

  /** Where the run's partitions stand; the first that applies. */
  enum Partitions {
    /** Some are admitted or in flight. */
    ACTIVE,
    /** All that are left would land after --finish-by. */
    TOO_LATE,
    /** Some are queued or blocked. */
    WAITING,
    /** Every move is made, and replicas that are out of sync could still catch up. */
    DEGRADED,
    AT_REST;

    static Partitions of(RunState runState) {
      if (!runState.active().isEmpty()) {
        return ACTIVE;
      }
      Set<PartitionRun> blocked = runState.blocked();
      if (runState.scheduler().isEmpty()
          && !blocked.isEmpty()
          && blocked.stream().allMatch(run -> WaitReason.WOULD_LAND_LATE.equals(run.reason()))) {
        return TOO_LATE;
      }
      if (runState.hasQueued() || !blocked.isEmpty()) {
        return WAITING;
      }
      return !runState.degraded().isEmpty() && runState.skipped() == 0 ? DEGRADED : AT_REST;
    }
  }

  /**
   * Where the settings that the run has to put back stand.
   *
   * @param allBack whether none is left, but for the rates of brokers that are down, and the note
   *     that stays with those
   * @param inDoubt whether a write that was never answered can still land
   * @param unsettled whether a read of one cannot be trusted yet
   * @param unattended a plan whose copies need them, and that nobody is running
   */
  record Settings(
      boolean allBack, boolean inDoubt, boolean unsettled, @Nullable String unattended) {
    static Settings of(BorrowedSettings borrowed, OtherPlans others, Observation seen) {
      Map<SettingKey, SettingRecord> owned = borrowed.owned();
      Predicate<SettingKey> ofBrokerDown =
          key -> key.setting().isRate() && !seen.brokers().isUp(key.broker());
      boolean anyDown = owned.keySet().stream().anyMatch(ofBrokerDown);
      return new Settings(
          owned.entrySet().stream()
              .allMatch(
                  each ->
                      ofBrokerDown.test(each.getKey())
                          || (anyDown && each.getValue().isOnlyANote())),
          owned.values().stream().anyMatch(record -> record.inDoubt(seen.now())),
          owned.keySet().stream().anyMatch(key -> borrowed.awaitsRead(key, seen)),
          others.unattended());
    }
  }

  /**
   * Where the plan's lasting changes of min ISR stand.
   *
   * @param mayProceed whether one needs only time, or the cluster to recover
   * @param awaitLateWrite whether one waits for a write that was never answered
   * @param elrPending whether an ELR can be cleared in a moment
   */
  record MinIsrs(boolean mayProceed, boolean awaitLateWrite, boolean elrPending) {}
}
