package kafkarf.rollout.settings;

import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * A kind of setting that a run borrows. To add one, implement this, name its key in {@link
 * Setting}, and list it in {@link RequiredSettings}.
 */
interface SettingKind {
  /**
   * A move that is in flight, or about to start.
   *
   * @param limits those of the run that it belongs to
   * @param ownRun whether that is this run
   */
  record Mover(
      PartitionId id, Replicas from, Replicas to, int leader, Limits limits, boolean ownRun) {
    boolean copies() {
      return !from.containsAll(to);
    }
  }

  boolean covers(Setting setting);

  /** The settings that a move needs, each with a list's entries or with one value. */
  Map<SettingKey, List<String>> neededBy(Mover move, Observation seen);

  /**
   * Changes a setting toward what is wanted, or back, if that is safe now.
   *
   * @param copying whether this run is copying the topic or, for a broker, has copies to come
   * @return its value once the change is made; null if that cannot be told
   */
  @Nullable SettingValue change(
      SettingKey key, Set<String> wanted, boolean copying, Observation seen);

  /** Why a move cannot start with this value in force, or null. */
  @Nullable WaitReason objection(
      Mover move, SettingKey key, List<String> needed, SettingValue inForce);
}
