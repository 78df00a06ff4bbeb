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
 * How one kind of borrowed setting is changed safely. {@link MoveNeeds} says which moves need it.
 */
interface SettingKind {
  boolean covers(Setting setting);

  /**
   * Changes a setting toward what is wanted, or back, if that is safe now.
   *
   * @param copying whether this run is copying the topic
   * @return its value once the change is made; null if that cannot be told
   */
  @Nullable SettingValue change(
      SettingKey key, Set<String> wanted, boolean copying, Observation seen);

  /** Why a move cannot start with this value in force, or null. */
  @Nullable WaitReason objection(
      MoveNeeds move, SettingKey key, List<String> needed, SettingValue inForce);
}
