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
 * The options that decide which settings a move needs borrowed. They always come from the plan that
 * owns the move, whichever process is looking after its settings.
 *
 * @param throttle bytes a second, or {@link Limits#NO_THROTTLE}
 * @param mayHold whether a topic's min ISR may be lowered to a value
 * @param leavesUncleanOn whether a topic may be copied while it allows unclean elections
 */
public record MoveFlags(
    long throttle, BiPredicate<String, Integer> mayHold, Predicate<String> leavesUncleanOn) {

  /**
   * The options that decide the temporary settings, such as the throttle, for the moves that this
   * run submits itself.
   */
  public static MoveFlags ofThisRun(
      long throttle, RunOptions options, Baseline baseline, Predicate<String> leavesUncleanOn) {
    return new MoveFlags(
        throttle, (topic, value) -> baseline.mayHold(topic, value, options), leavesUncleanOn);
  }

  /**
   * The options that decide the temporary settings for a move that another run has submitted,
   * rebuilt from the limits that it recorded. Only that run could tell whether lowering min ISR was
   * harmless, so a min ISR that it has lowered counts as permitted. Lifted guards are not recorded,
   * so unclean elections that were turned off for the move stay off.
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
