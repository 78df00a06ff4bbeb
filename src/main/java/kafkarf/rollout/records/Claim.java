package kafkarf.rollout.records;

import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;

/**
 * One plan's share in a cluster's borrowed settings.
 *
 * @param name the path that the plan was last run by
 * @param running whether some process is running it
 * @param keys the loans that its runner is to put back
 * @param moves its partitions in flight, which stay throttled and held under {@code limits} whoever
 *     is running
 */
public record Claim(
    String name, boolean running, Limits limits, Set<SettingKey> keys, Set<PartitionId> moves) {
  public Claim {
    keys = Set.copyOf(keys);
    moves = Set.copyOf(moves);
  }

  public Claim with(Set<SettingKey> otherKeys, Set<PartitionId> otherMoves) {
    return new Claim(name, running, limits, otherKeys, otherMoves);
  }
}
