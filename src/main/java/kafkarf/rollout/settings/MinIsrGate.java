package kafkarf.rollout.settings;

import java.util.HashMap;
import java.util.Map;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Timeouts;
import kafkarf.model.Topic;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/** Picks the safe moments for changing a topic's min ISR, allowing for stale reads. */
public final class MinIsrGate {
  /**
   * A move that dropped replicas from a partition of this topic, and how many replicas it left in
   * sync. A change of min ISR may have to wait until reads are sure to show the drop.
   */
  private record Drop(String topic, int inSync) {}

  private final Events events;
  private final long startedAt;

  /**
   * The time of each recent move that dropped replicas. An observation may not yet show the ISR and
   * ELR that such a move left.
   */
  private final Map<Drop, Long> recentDrops = new HashMap<>();

  /** For each topic, why its change of min ISR was last put off. */
  private final Map<String, String> obstacles = new HashMap<>();

  public MinIsrGate(Events events, long now) {
    this.events = events;
    startedAt = now;
  }

  void observe(Observation seen) {
    recentDrops.values().removeIf(at -> seen.now() - at >= Timeouts.LAG);
    for (var move : seen.reassignments().entrySet()) {
      Partition now = seen.partition(move.getKey());
      if (!move.getValue().removing().isEmpty()) {
        dropped(move.getKey(), now == null ? 0 : MinIsrGuard.inSyncAfterMove(now), seen.now());
      }
    }
  }

  public void dropped(PartitionId id, int inSync, long now) {
    recentDrops.put(new Drop(id.topic(), inSync), now);
  }

  /**
   * Whether a topic's min ISR may be changed to {@code next} now: there is no obstacle, and no
   * recent drop of replicas that a stale read could be hiding. Tells the operator of a new
   * obstacle, or announces the change.
   *
   * @param topic the topic with the min ISR that is in force
   */
  boolean permits(
      Topic topic,
      int next,
      @Nullable String obstacle,
      Event.About change,
      @Nullable String announcement,
      long now) {
    String name = topic.name();
    if (obstacle != null) {
      if (!obstacle.equals(obstacles.put(name, obstacle))) {
        events.add(
            change.told(
                "waiting to change min.insync.replicas of %s, because %s"
                    .formatted(name, obstacle)));
      }
      return false;
    }
    // An earlier run's drop may have landed just before this one started.
    if (now - startedAt < Timeouts.LAG
        || recentDrops.keySet().stream()
            .anyMatch(
                drop ->
                    drop.topic().equals(name)
                        && drop.inSync() < Math.max(next, topic.settings().minIsr()))) {
      return false;
    }
    obstacles.remove(name);
    events.add(announcement == null ? null : change.told(announcement));
    return true;
  }

  @Nullable String lastObstacle(String topic) {
    return obstacles.get(topic);
  }
}
