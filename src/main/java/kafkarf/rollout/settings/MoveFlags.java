package kafkarf.rollout.settings;

import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.RunOptions;

/**
 * The flags that decide what a move needs borrowed. They are always those of the plan that owns the
 * move, whichever process is looking after its settings.
 *
 * @param throttle bytes a second, or {@link Limits#NO_THROTTLE}
 * @param mayHold whether a topic's min ISR may be lowered to a value
 * @param leavesUncleanOn whether a topic may be copied while it allows unclean elections
 */
public record MoveFlags(
    long throttle, BiPredicate<String, Integer> mayHold, Predicate<String> leavesUncleanOn) {

  /** The flags for the moves that a run makes itself. */
  public static MoveFlags ofThisRun(
      long throttle, RunOptions options, Baseline baseline, Predicate<String> leavesUncleanOn) {
    return new MoveFlags(
        throttle, (topic, value) -> baseline.mayHold(topic, value, options), leavesUncleanOn);
  }

  /**
   * The flags for a move that another run has submitted, by the limits that it recorded. Only that
   * run could tell whether a hold was harmless, so the hold that it took counts as permitted. A
   * lifted guard is not recorded, so the move keeps whatever protection it has been given.
   */
  static MoveFlags ofAnotherRun(Limits recorded, Map<SettingKey, SettingRecord> borrowed) {
    return new MoveFlags(
        recorded.throttle(),
        (topic, value) -> {
          SettingRecord hold = borrowed.get(new SettingKey(Setting.MIN_ISR, topic));
          return recorded.holdMinIsr() == MinIsrHold.ALWAYS
              || (hold != null && hold.showsIn(value.toString()));
        },
        topic -> false);
  }
}
