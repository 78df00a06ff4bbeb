package kafkarf.rollout.records;

import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;

/**
 * What one plan needs of a cluster's borrowed settings.
 *
 * @param name the path that the plan was last run by
 * @param running whether some process is running it
 * @param keys the settings that its runner is to put back
 * @param moves its partitions in flight, which stay throttled and held under {@code limits} whoever
 *     is running
 */
public record PlanNeeds(
    String name, boolean running, Limits limits, Set<SettingKey> keys, Set<PartitionId> moves) {
  public PlanNeeds {
    keys = Set.copyOf(keys);
    moves = Set.copyOf(moves);
  }

  public PlanNeeds with(Set<SettingKey> otherKeys, Set<PartitionId> otherMoves) {
    return new PlanNeeds(name, running, limits, otherKeys, otherMoves);
  }
}
