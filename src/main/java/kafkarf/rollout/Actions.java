package kafkarf.rollout;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.rollout.state.Failure;
import org.jspecify.annotations.Nullable;

/**
 * What to do next, in this order, once the records are saved.
 *
 * @param starts to be submitted only if every one of the changes was confirmed
 * @param logDirs to be named just before; a move whose directory is refused is not submitted
 * @param survivors for each start or cancel that drops replicas, the in-sync ones that it keeps.
 *     Their brokers must answer directly just before the request is sent.
 * @param pause milliseconds until the next observation
 * @param result null while the run goes on
 * @param finalHolders the brokers that must answer directly before the result stands
 */
public record Actions(
    List<SettingChange> changes,
    Set<PartitionId> cancels,
    Map<PartitionId, Replicas> starts,
    Map<ReplicaId, String> logDirs,
    Map<PartitionId, Replicas> survivors,
    long pause,
    @Nullable RunResult result,
    Set<Integer> finalHolders) {

  /** The brokers that are left holding these partitions' data, where replicas are dropped. */
  public Set<Integer> survivorsOf(Set<PartitionId> partitions) {
    Set<Integer> brokers = new HashSet<>();
    partitions.forEach(id -> survivors.getOrDefault(id, Replicas.NONE).addTo(brokers));
    return brokers;
  }

  /**
   * What came of them.
   *
   * @param settings the changes that were not confirmed
   * @param silent the brokers that were asked directly, and did not answer
   * @param cancels with {@code starts}, those that were submitted
   * @param moves those of them that were not confirmed
   */
  public record Answers(
      Map<SettingKey, Failure> settings,
      Set<Integer> silent,
      Map<ReplicaId, Failure> logDirs,
      Set<PartitionId> cancels,
      Set<PartitionId> starts,
      Map<PartitionId, Failure> moves,
      long at) {}
}
