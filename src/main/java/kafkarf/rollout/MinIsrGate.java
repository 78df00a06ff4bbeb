package kafkarf.rollout;

import java.util.HashMap;
import java.util.Map;
import kafkarf.guard.MinIsrGuard;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/** Picks the safe moments for changing a topic's min ISR, allowing for looks that are stale. */
final class MinIsrGate {
  /** A move that dropped replicas, and how many it left in sync. */
  private record Drop(String topic, int inSync) {}

  private final Events events;
  private final long startedAt;

  /** Drops so recent that a look may not show what they put into an ELR, with their times. */
  private final Map<Drop, Long> recentDrops = new HashMap<>();

  /** By topic: why its change was last put off. */
  private final Map<String, String> obstacles = new HashMap<>();

  MinIsrGate(Events events, long now) {
    this.events = events;
    startedAt = now;
  }

  void observe(Look look) {
    recentDrops.values().removeIf(at -> look.now() - at >= Patience.QUIET);
    look.reassignments()
        .forEach(
            (id, move) -> {
              Partition partition = look.partition(id);
              if (!move.removing().isEmpty()) {
                dropped(
                    id, partition == null ? 0 : MinIsrGuard.inSyncAfterMove(partition), look.now());
              }
            });
  }

  void dropped(PartitionId id, int inSync, long now) {
    recentDrops.put(new Drop(id.topic(), inSync), now);
  }

  /**
   * Whether the topic's min ISR may change now. The operator is told of the change or the wait.
   *
   * @param topic with the min ISR that is in force
   */
  boolean permits(Topic topic, int next, Purpose purpose, long now) {
    String name = topic.name();
    String obstacle = obstacle(topic, next, purpose);
    if (obstacle != null) {
      if (!obstacle.equals(obstacles.put(name, obstacle))) {
        events.add(
            Event.Kind.SETTING,
            "waiting to change min.insync.replicas of " + name + ", because " + obstacle);
      }
      return false;
    }
    // An earlier run's drop may have landed just before this one started.
    if (now - startedAt < Patience.QUIET
        || recentDrops.keySet().stream()
            .anyMatch(
                drop -> drop.topic().equals(name) && drop.inSync() < topic.settings().minIsr())) {
      return false;
    }
    obstacles.remove(name);
    events.add(
        Event.Kind.SETTING,
        (purpose == Purpose.PUT_BACK
                ? "putting min.insync.replicas of " + name + " back to "
                : "holding min.insync.replicas of " + name + " at ")
            + next);
    return true;
  }

  /** What a change of min ISR is for. */
  enum Purpose {
    HOLD_FOR_COPIES,
    HOLD_FOR_DROPS,
    PUT_BACK
  }

  private static @Nullable String obstacle(Topic topic, int next, Purpose purpose) {
    String unsafe = MinIsrGuard.obstacle(topic);
    if (unsafe != null) {
      return unsafe;
    }
    Topic changed = topic.withMinIsr(next);
    for (Partition partition : topic.partitions()) {
      boolean before = topic.acceptsAcksAll(partition);
      boolean after = changed.acceptsAcksAll(partition);
      // Once a hold lets a partition under min ISR take writes, it cannot end until that recovers.
      // Only copies are worth that.
      if (before ? !after : after && purpose == Purpose.HOLD_FOR_DROPS) {
        return topic.idOf(partition) + " has too few replicas in sync";
      }
    }
    return null;
  }

  @Nullable String lastObstacle(String topic) {
    return obstacles.get(topic);
  }
}
