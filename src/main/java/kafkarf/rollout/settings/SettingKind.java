package kafkarf.rollout.settings;

import java.util.List;
import java.util.Set;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * The rules for safely changing one kind of borrowed setting: throttles, min ISR or unclean
 * elections. {@link MoveNeeds} says which moves need each setting.
 */
interface SettingKind {
  boolean covers(Setting setting);

  /**
   * Proposes to change a setting to the wanted value, or to put it back if nothing is wanted,
   * provided that the change is safe now.
   *
   * @param copying whether this run is copying the topic
   * @return the setting's value once the change is made; null if unknown
   */
  @Nullable SettingValue change(
      SettingKey key, Set<String> wanted, boolean copying, Observation seen);

  /**
   * Why a move cannot start while the setting has the value {@code inForce}. Null if the move can
   * start.
   */
  @Nullable WaitReason objection(
      MoveNeeds move, SettingKey key, List<String> needed, SettingValue inForce);
}
