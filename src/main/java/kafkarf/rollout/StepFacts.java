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
 * The facts about one step of a run that {@link StopPolicy} needs to choose the next {@link Phase}.
 *
 * @param now the time of the step's observation
 * @param wasLastCheck whether the observation was the check of the whole plan that a run ends on
 * @param acted whether the step asks something of the cluster, or saw a move end
 * @param proceeded whether some partition is making progress
 * @param awaitsLateWrite whether a move, or a lasting change of min ISR, waits for a write that was
 *     never answered
 */
record StepFacts(
    long now,
    boolean wasLastCheck,
    boolean acted,
    boolean proceeded,
    boolean awaitsLateWrite,
    Partitions partitions,
    Settings settings,
    MinIsrs minIsrs) {

  /** The overall state of a run's partitions. The first constant that applies is used. */
  enum Partitions {
    /** Some partitions are admitted or in flight. */
    ACTIVE,
    /** All the moves that are left would finish after --finish-by. */
    TOO_LATE,
    /** Some partitions are queued or blocked. */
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
   * The state of the settings that the run has to put back.
   *
   * @param allBack whether every setting is back, except the rates of brokers that are down, and
   *     the note in a topic's config that records those rates
   * @param inDoubt whether a write that was never answered can still land
   * @param unsettled whether the read of some setting cannot be trusted yet
   * @param unattended a plan that nobody is running, and whose copies need borrowed settings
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
   * The state of the plan's lasting changes of min ISR.
   *
   * @param mayProceed whether some change needs only time, or the cluster to recover
   * @param elrPending whether an ELR can be cleared in a moment
   */
  record MinIsrs(boolean mayProceed, boolean elrPending) {}
}
