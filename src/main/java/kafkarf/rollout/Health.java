package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import kafkarf.guard.DiskGuard;
import kafkarf.guard.Route;
import kafkarf.model.Guard;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * The reasons outside a partition itself to hold its move back: other people's moves, full disks,
 * and harm to other partitions.
 */
final class Health {
  private final Orders orders;
  private final Board board;

  /**
   * Partitions outside the plan that were under min ISR when the run began. Null before the first
   * sweep.
   */
  private @Nullable Set<PartitionId> illAtStart;

  /**
   * By broker: a partition outside the plan that has fallen under min ISR since, and has a replica
   * there.
   */
  private final Map<Integer, PartitionId> suffering = new HashMap<>();

  /** By broker: bytes that are still to land there, or have landed since its disk was measured. */
  private final Map<Integer, Long> promised = new HashMap<>();

  private Map<PartitionId, Replicas> foreign = Map.of();
  private LogDirs logs = LogDirs.NONE;

  Health(Orders orders, Board board) {
    this.orders = orders;
    this.board = board;
  }

  /** The moves in flight that are not toward a list of the plan, with their targets. */
  static Map<PartitionId, Replicas> foreignMoves(
      Look look, Function<PartitionId, @Nullable Route> routes) {
    Map<PartitionId, Replicas> foreign = new TreeMap<>();
    look.reassignments()
        .forEach(
            (id, move) -> {
              Route route = routes.apply(id);
              if (route == null || route.exactly(move.target()) == Route.OFF) {
                foreign.put(id, move.target());
              }
            });
    return foreign;
  }

  void observe(Look look) {
    foreign =
        foreignMoves(
            look, id -> board.all.containsKey(id) ? requireNonNull(board.all.get(id)).route : null);
    if (look.request().whole()) {
      sweep(look);
    }
    if (look.logs() != null) {
      // A broker that misses one request keeps its last answer, or its disk would go unguarded.
      Map<Integer, LogDirs.OnBroker> latest = new HashMap<>(logs.brokers());
      latest.putAll(look.logs().brokers());
      logs = new LogDirs(latest);
      Set<Integer> measured = look.logs().brokers().keySet();
      promised.keySet().removeAll(measured);
      look.reassignments()
          .forEach(
              (id, move) -> {
                long size =
                    move.replicas().stream().mapToLong(b -> logs.sizeOn(b, id)).max().orElse(0);
                move.adding().stream()
                    .filter(measured::contains)
                    .forEach(
                        b ->
                            promised.merge(
                                b, Math.max(0, size - Math.max(0, logs.sizeOn(b, id))), Long::sum));
              });
    }
  }

  private void sweep(Look look) {
    Set<PartitionId> known = illAtStart == null ? new HashSet<>() : illAtStart;
    suffering.clear();
    for (Topic topic : look.topics().values()) {
      for (Partition partition : topic.partitions()) {
        PartitionId id = topic.acceptsAcksAll(partition) ? null : topic.idOf(partition);
        if (id == null || board.all.containsKey(id) || known.contains(id)) {
          continue;
        }
        if (illAtStart == null) {
          known.add(id);
        } else {
          partition.replicas().stream()
              .forEach(b -> suffering.merge(b, id, (x, y) -> x.compareTo(y) < 0 ? x : y));
        }
      }
    }
    illAtStart = known;
  }

  LogDirs logs() {
    return logs;
  }

  boolean othersSuffer() {
    return !suffering.isEmpty();
  }

  /**
   * Whether somebody else's reassignment copies to or from this broker, and so relies on its rates.
   */
  boolean usedByOthers(int broker, Look look) {
    return foreign.keySet().stream()
        .anyMatch(id -> requireNonNull(look.reassignments().get(id)).replicas().contains(broker));
  }

  /**
   * Why the track's move must wait, or null. A move that copies nothing adds no load and borrows no
   * throttle.
   */
  @Nullable String objection(Track track) {
    if (!foreign.isEmpty()
        && !orders.allows(Guard.OTHER_REASSIGNMENTS)
        && (track.copies() || orders.goal() == Orders.Goal.EXECUTE)) {
      return "somebody else's reassignment is running (--allow other-reassignments)";
    }
    for (int broker : track.endpoints().toList()) {
      if (suffering.containsKey(broker)) {
        return suffering.get(broker)
            + ", outside the plan, has fallen under min ISR, and shares broker "
            + broker;
      }
    }
    if (track.bytes <= 0 || orders.allows(Guard.DISK)) {
      return null;
    }
    DiskGuard guard = new DiskGuard(orders.limits().maxDiskPercent());
    for (int broker : track.added().toList()) {
      if (guard.check(broker, logs.disk(broker), promised.getOrDefault(broker, 0L) + track.bytes)
          != null) {
        return "broker " + broker + " would pass " + guard.maxPercent() + "% full (--allow disk)";
      }
    }
    return null;
  }

  void promise(Track track) {
    track.added().stream().forEach(broker -> promised.merge(broker, track.bytes, Long::sum));
  }
}
