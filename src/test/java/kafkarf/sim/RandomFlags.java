package kafkarf.sim;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.model.Plan;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.state.Direction;

/** Draws what an operator might type. */
record RandomFlags(Random random) {
  /**
   * Each guard that can be lifted is, now and then; the {@code usual} ones in half of the draws.
   */
  Set<Guard> guards(Set<Guard> usual) {
    Set<Guard> lifted = new TreeSet<>(random.nextBoolean() ? usual : Set.of());
    for (Guard guard : random.nextBoolean() ? Guard.values() : new Guard[0]) {
      if (guard.liftable() && random.nextInt(4) == 0) {
        lifted.add(guard);
      }
    }
    return lifted;
  }

  MinIsrHold hold() {
    if (random.nextInt(8) == 0) {
      return MinIsrHold.NEVER;
    }
    return random.nextInt(3) == 0 ? MinIsrHold.IF_HARMLESS : MinIsrHold.ALWAYS;
  }

  long throttle(long usual) {
    return random.nextInt(10) == 0 ? Limits.NO_THROTTLE : usual;
  }

  int diskPercent() {
    return 1 + random.nextInt(100);
  }

  /** Sometimes narrows an execute or a rollback to one topic. */
  Direction narrowed(Direction direction, Plan plan) {
    List<String> topics = List.copyOf(plan.topics().keySet());
    return direction.submitsMoves() && !topics.isEmpty() && random.nextInt(5) == 0
        ? direction.forTopics(Set.of(topics.get(random.nextInt(topics.size()))))
        : direction;
  }
}
