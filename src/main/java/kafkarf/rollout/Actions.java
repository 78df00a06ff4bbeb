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
 * The requests that a run sends to the cluster after one poll. They are sent in the order of the
 * fields, once the run's state and the settings to put back are saved to disk.
 *
 * @param starts the moves to submit, but only if every one of the {@code changes} was confirmed
 * @param logDirs the log directories to ask for just before the moves. A move whose directory is
 *     refused is not submitted.
 * @param survivors for each start or cancel that drops replicas, the in-sync replicas that it
 *     keeps. Their brokers must answer directly just before the request is sent.
 * @param pause milliseconds until the next observation
 * @param result null while the run goes on
 * @param finalHolders the brokers that must answer a direct request before {@code result} is
 *     accepted, since metadata can show a dead broker as up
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

  /**
   * The brokers of the in-sync replicas that these partitions keep when their other replicas are
   * dropped.
   */
  public Set<Integer> survivorsOf(Set<PartitionId> partitions) {
    Set<Integer> brokers = new HashSet<>();
    partitions.forEach(id -> survivors.getOrDefault(id, Replicas.NONE).addTo(brokers));
    return brokers;
  }

  /**
   * The cluster's answers to the requests of one step.
   *
   * @param settings the changes that were not confirmed
   * @param silent the brokers that were asked directly, and did not answer
   * @param logDirs the log directories that were refused
   * @param cancels the cancels that were submitted
   * @param starts the moves that were submitted
   * @param moves the submitted cancels and moves that were not confirmed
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
