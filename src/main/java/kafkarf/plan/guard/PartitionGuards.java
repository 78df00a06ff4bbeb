package kafkarf.plan.guard;

import java.util.List;
import java.util.function.IntPredicate;
import kafkarf.message.Words;
import kafkarf.model.LogDir;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/** The guards that judge a change to one partition. */
public final class PartitionGuards {
  private PartitionGuards() {}

  /**
   * Checks a move of the partition to the {@code target} replica list, and adds any violations to
   * {@code found}.
   */
  public static void checkMove(
      Topic topic, Partition partition, Replicas target, List<Violation> found) {
    PartitionId id = topic.idOf(partition);
    if (topic.settings().managedPlacement()) {
      found.add(
          new Violation(
              Guard.MANAGED_PLACEMENT,
              id,
              "is in a topic with observers or placement constraints"));
    }
    int minIsr = topic.settings().assumedMinIsr();
    int factor = partition.replicas().size();
    int added = target.size() - target.countIn(partition.replicas());
    int inSync = target.countIn(partition.inSync()) + (partition.hasLeader() ? added : 0);
    if (inSync == 0) {
      found.add(
          new Violation(
              Guard.NO_IN_SYNC_REPLICA, id, "would have no in-sync replica on " + target));
    } else if (target.size() < factor && inSync < minIsr) {
      String detail =
          target.size() < minIsr
              ? "would be left with %s, but min.insync.replicas is %s"
                  .formatted(Words.count(target.size(), "replica"), minIsr)
              : "would be left with %s in sync, but min.insync.replicas is %s"
                  .formatted(inSync, minIsr);
      found.add(new Violation(Guard.BELOW_MIN_ISR, id, detail));
    }
    // Kafka caps min ISR at the length of the replica list. Submitting a copy lengthens the list at
    // once, so a partition that relied on the cap refuses writes until the copy is in sync.
    if (added > 0 && factor < minIsr && topic.acceptsAcksAll(partition)) {
      found.add(
          new Violation(
              Guard.WRITE_OUTAGE,
              id,
              ("has %s and min.insync.replicas %s, so acks=all writes would fail, and"
                      + " consumers see nothing new, until a new replica catches up")
                  .formatted(Words.count(factor, "replica"), minIsr)));
    }
  }

  /**
   * Checks a cancel of the partition's move in flight, and adds any violations to {@code found}. A
   * cancel drops all the added replicas, even those that have caught up.
   */
  public static void checkCancel(Topic topic, Partition partition, List<Violation> found) {
    PartitionId id = topic.idOf(partition);
    Replicas source = partition.source();
    int inSync = source.countIn(partition.inSync());
    if (inSync == 0) {
      // The controller would refuse, or where unclean elections are allowed lose data.
      found.add(
          new Violation(
              Guard.NO_IN_SYNC_REPLICA,
              id,
              "has none of its old replicas %s in sync, so its move cannot be cancelled safely"
                  .formatted(source)));
    } else if (inSync < partition.inSync().size()
        && inSync < topic.settings().effectiveMinIsr(source.size())) {
      int minIsr = topic.settings().assumedMinIsr();
      found.add(
          new Violation(
              Guard.BELOW_MIN_ISR,
              id,
              "would be left with %s in sync by a cancel, but min.insync.replicas is %s"
                  .formatted(inSync, minIsr)));
    }
  }

  /**
   * Adds a violation if the target list names a cordoned broker. The controller refuses such a
   * list, even where the broker already has the replica.
   */
  public static void checkCordons(
      PartitionId id, Replicas target, IntPredicate cordoned, List<Violation> found) {
    Replicas named = target.filter(cordoned);
    if (!named.isEmpty()) {
      found.add(
          new Violation(
              Guard.CORDONED,
              id,
              "would be on %s, and the controller refuses a list that names %s (cordoned)"
                  .formatted(target, Words.brokers(named.toList()))));
    }
  }

  /**
   * Checks the log directory that a reassignment file names for a replica. Adds a violation if the
   * replica is in another directory, or if the broker has no such directory that takes replicas.
   */
  public static void checkLogDir(
      ReplicaId replica, String path, LogDirs logs, List<Violation> found) {
    String present = logs.pathOf(replica.broker(), replica.partition());
    List<LogDir> dirs = logs.of(replica.broker()).dirs();
    if (present != null && !present.equals(path)) {
      found.add(
          new Violation(
              Guard.LOG_DIR,
              replica.partition(),
              "is in %s on broker %s, and the file names %s"
                  .formatted(present, replica.broker(), path)));
    } else if (present == null
        && !dirs.isEmpty()
        && dirs.stream().noneMatch(dir -> dir.takesReplicas() && dir.path().equals(path))) {
      found.add(
          new Violation(
              Guard.LOG_DIR,
              replica.partition(),
              ("is to be in %s on broker %s, which is not one of"
                      + " its directories that take replicas")
                  .formatted(path, replica.broker())));
    }
  }

  /**
   * The violation for a move in flight that is not part of the change being judged. It names the
   * move's plan, if that is known.
   */
  public static Violation foreignMove(PartitionId id, Replicas target, @Nullable String plan) {
    return new Violation(
        Guard.OTHER_REASSIGNMENTS,
        id,
        "is being reassigned to "
            + target
            + (plan == null ? ", outside this plan" : " by the plan " + plan));
  }

  /**
   * The violation for a partition that is gone, or has drifted: it is on none of the replica lists
   * that the plan takes it through (its route).
   */
  public static Violation drift(PartitionId id, Route route, @Nullable Partition partition) {
    Replicas from = route.list(0);
    Replicas to = route.list(route.end());
    String detail = "does not exist, but the plan takes it from %s to %s".formatted(from, to);
    if (partition != null) {
      detail =
          partition.moving()
              ? "is being moved to %s, but the plan takes it from %s to %s"
                  .formatted(partition.target(), from, to)
              : "is on %s, but the plan takes it from %s to %s"
                  .formatted(partition.replicas(), from, to);
    }
    return new Violation(Guard.DRIFT, id, detail);
  }
}
