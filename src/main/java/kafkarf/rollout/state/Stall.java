package kafkarf.rollout.state;

import java.util.Set;
import kafkarf.model.Brokers;
import kafkarf.model.Disk;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * Why a partition's move is making no progress, or could not finish, and the broker concerned.
 *
 * @param need if writes outrun a throttle rate, the rate that would be enough; otherwise null
 */
public record Stall(PartitionId id, Cause cause, int broker, @Nullable Need need) {
  /**
   * A broker's throttle rate that is too low, and the bytes a second at which all of the plan's
   * copies would catch up.
   */
  public record Need(SettingKey rate, long bytesPerSecond) {}

  public Stall(PartitionId id, Cause cause, int broker) {
    this(id, cause, broker, null);
  }

  public static Stall needing(PartitionId id, Cause cause, SettingKey rate, long bytesPerSecond) {
    return new Stall(id, cause, rate.broker(), new Need(rate, bytesPerSecond));
  }

  /** The kinds of stall, each with its message. The names appear in JSON output. */
  public enum Cause {
    BROKER_DOWN("broker %s is down"),
    BROKER_UNRESPONSIVE("broker %s is listed as up, but does not answer"),
    NO_LEADER("there is no leader"),
    OLD_REPLICA_OUT_OF_SYNC("the old replica on broker %s is out of sync"),
    DISK_FULL("the disk of broker %s is full or has failed"),
    OUTGROWS_THROTTLE("writes outrun the throttle of broker %s"),
    OUTGROWS_THEIR_RATE("writes outrun a rate that somebody else has set on broker %s"),
    ADDED_AND_REMOVED("the move both adds and removes broker %s, so it can never end"),
    NOT_CATCHING_UP("the new replica on broker %s is not catching up");

    private final String words;

    Cause(String words) {
      this.words = words;
    }

    public WaitReason on(int broker) {
      return new WaitReason(this, words.formatted(broker));
    }
  }

  public WaitReason reason() {
    return cause.on(broker);
  }

  /**
   * Whether this stall stops all copying until somebody repairs the cluster. With the other stalls,
   * the copy may only be too slow.
   */
  boolean blocks() {
    return need == null && cause != Cause.NOT_CATCHING_UP;
  }

  /**
   * Finds what keeps a partition from reaching the {@code target} list, whether or not the move has
   * been submitted. Returns null if nothing does.
   */
  public static @Nullable Stall of(
      PartitionId id, Partition partition, Replicas target, Observation seen, LogDirs logs) {
    Brokers brokers = seen.brokers();
    Replicas added = target.minus(partition.source());
    Replicas behind = target.minus(partition.inSync());
    if (!partition.hasLeader()) {
      Replicas down = brokers.down(partition.source());
      return down.isEmpty()
          ? new Stall(id, Cause.NO_LEADER, partition.replicas().first())
          : new Stall(id, Cause.BROKER_DOWN, down.first());
    }
    if (!partition.addedAndRemoved().isEmpty()) {
      return new Stall(id, Cause.ADDED_AND_REMOVED, partition.addedAndRemoved().first());
    }
    Stall silent = partition.moving() ? null : unresponsive(id, target, seen);
    if (silent != null || behind.isEmpty()) {
      return silent;
    }
    for (int broker : added.within(behind).toList()) {
      if (!brokers.isUp(broker)) {
        return new Stall(id, Cause.BROKER_DOWN, broker);
      }
      if (partition.moving() && isFull(logs, broker, id, partition)) {
        return new Stall(id, Cause.DISK_FULL, broker);
      }
    }
    // Kafka waits for a lagging replica that stays before it drops one that is in sync. Before 4.3
    // it waits in any case.
    Replicas lagging = behind.minus(added);
    boolean waitsForOld =
        partition.moving() ? behind.countIn(added) == 0 : !target.containsAll(partition.isr());
    return lagging.isEmpty() || !waitsForOld ? null : waitingFor(id, lagging.first(), brokers);
  }

  /**
   * Finds what keeps a partition that is already on its final list from being done, or returns null
   * if it is done. Done means that every replica is in sync, on a broker that answers. A run and
   * {@code status} both use this rule.
   */
  public static @Nullable Stall ofArrived(PartitionId id, Partition partition, Observation seen) {
    Stall stall = of(id, partition, partition.replicas(), seen, LogDirs.NONE);
    Replicas behind = partition.replicas().minus(partition.inSync());
    return stall != null || behind.isEmpty()
        ? stall
        : waitingFor(id, behind.first(), seen.brokers());
  }

  /**
   * Returns a stall for the first of the {@code needed} brokers that is listed as up but does not
   * answer, or null if there is none.
   */
  public static @Nullable Stall unresponsive(PartitionId id, Replicas needed, Observation seen) {
    Set<Integer> brokers = seen.unresponsive();
    Replicas silent = brokers.isEmpty() ? Replicas.NONE : needed.filter(brokers::contains);
    return silent.isEmpty() ? null : new Stall(id, Cause.BROKER_UNRESPONSIVE, silent.first());
  }

  /**
   * Returns the stall for an out-of-sync replica: either its broker is down, or the replica lags.
   */
  private static Stall waitingFor(PartitionId id, int broker, Brokers brokers) {
    return new Stall(
        id, brokers.isUp(broker) ? Cause.OLD_REPLICA_OUT_OF_SYNC : Cause.BROKER_DOWN, broker);
  }

  private static boolean isFull(LogDirs logs, int broker, PartitionId id, Partition partition) {
    long copied = logs.sizeOn(broker, id);
    String path = logs.pathOf(broker, id);
    Disk disk = logs.disk(broker);
    long left = logs.sizeOf(id, partition) - Math.max(0, copied);
    return (copied < 0 && !logs.of(broker).failedDirs().isEmpty())
        || (disk != null
            && disk.eachVolume().stream()
                    .filter(
                        volume ->
                            path == null
                                || disk.volumes().isEmpty()
                                || volume.paths().contains(path))
                    .mapToLong(volume -> volume.roomBelow(100))
                    .max()
                    .orElse(left)
                < left);
  }
}
