package kafkarf.rollout.settings;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.TopicSettings;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.ThrottleList;
import org.jspecify.annotations.Nullable;

/**
 * The settings that have to be borrowed while one move is in flight. The preview, the check of
 * permissions and the run all get them from {@link #of}.
 *
 * @param throttle the throttle rate for the brokers of a copy; {@link Limits#NO_THROTTLE} if none
 *     is needed
 * @param senders the brokers to add to the topic's leader throttled-replicas list
 * @param hold the value that the topic's min ISR has to be lowered to, or null
 */
public record MoveNeeds(
    PartitionId id,
    Replicas from,
    Replicas to,
    long throttle,
    Replicas senders,
    @Nullable Integer hold,
    Unclean unclean) {

  /** What becomes of unclean elections while the move is in flight. */
  public enum Unclean {
    /**
     * No half-copied replica can be elected: the move copies nothing, or the topic does not allow
     * unclean elections.
     */
    NO_RISK,
    TURNED_OFF,
    /**
     * Unclean elections stay on during the copy, so a half-copied replica could be elected. The
     * move's plan accepts that risk.
     */
    LEFT_ON
  }

  /**
   * Works out which settings a move needs borrowed.
   *
   * @param partition null if the partition was not observed
   * @param topic the topic's settings with nothing borrowed
   */
  public static MoveNeeds of(
      PartitionId id,
      Replicas from,
      Replicas to,
      @Nullable Partition partition,
      TopicSettings topic,
      Brokers brokers,
      MoveFlags flags) {
    boolean copies = !from.containsAll(to);
    int harmless = partition == null ? Integer.MAX_VALUE : Move.harmlessMinIsr(from, to, partition);
    boolean holds = harmless < topic.minIsr() && flags.mayHold().test(id.topic(), harmless);
    Unclean unclean = Unclean.NO_RISK;
    if (copies && topic.uncleanElection()) {
      unclean = flags.leavesUncleanOn().test(id.topic()) ? Unclean.LEFT_ON : Unclean.TURNED_OFF;
    }
    return new MoveNeeds(
        id,
        from,
        to,
        copies ? flags.throttle() : Limits.NO_THROTTLE,
        senders(from, to, partition, brokers),
        holds ? Integer.valueOf(harmless) : null,
        unclean);
  }

  /**
   * The brokers to throttle as leaders of the partition. Any old replica may become the leader
   * during the copy, and a new replica that has caught up is added once it leads.
   */
  private static Replicas senders(
      Replicas from, Replicas to, @Nullable Partition partition, Brokers brokers) {
    if (partition == null) {
      return from;
    }
    if (hasLaggingOldFollower(partition, from, to, brokers)) {
      return Replicas.NONE;
    }
    return from.plus(to.filter(broker -> broker == partition.leader()));
  }

  /**
   * Whether one of a move's old replicas is out of the ISR, so that the partition has to stay off
   * the leader throttled-replicas list. That list throttles every follower that is out of the ISR,
   * so under writes the old replica might never get back in. A replica that is down and about to be
   * dropped does not count.
   */
  public static boolean hasLaggingOldFollower(
      Partition partition, Replicas from, Replicas to, Brokers brokers) {
    return partition.hasLeader()
        && !from.minus(partition.isr()).filter(b -> to.contains(b) || brokers.isUp(b)).isEmpty();
  }

  boolean copies() {
    return !from.containsAll(to);
  }

  public boolean borrowsAny() {
    return throttle != Limits.NO_THROTTLE || hold != null || unclean == Unclean.TURNED_OFF;
  }

  /**
   * Each setting that the move needs, with its one value or, for a throttled-replicas list, the
   * entries to add.
   */
  public Map<SettingKey, List<String>> settings() {
    Map<SettingKey, List<String>> needs = new LinkedHashMap<>();
    if (throttle != Limits.NO_THROTTLE) {
      if (!senders.isEmpty()) {
        needs.put(key(Setting.LEADER_REPLICAS), ThrottleList.entries(id, senders));
      }
      needs.put(key(Setting.FOLLOWER_REPLICAS), ThrottleList.entries(id, to.minus(from)));
      List<String> rate = List.of(Long.toString(throttle));
      for (int broker : from.plus(to).toList()) {
        Setting.RATES.forEach(side -> needs.put(SettingKey.of(side, broker), rate));
      }
    }
    if (unclean == Unclean.TURNED_OFF) {
      needs.put(key(Setting.UNCLEAN_ELECTION), List.of(UncleanElections.OFF));
    }
    if (hold != null) {
      needs.put(key(Setting.MIN_ISR), List.of(hold.toString()));
    }
    return needs;
  }

  private SettingKey key(Setting setting) {
    return new SettingKey(setting, id.topic());
  }
}
