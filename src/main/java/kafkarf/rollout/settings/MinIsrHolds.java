package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Temporarily lowers ("holds") a topic's min ISR while a move would otherwise stop its acks=all
 * writes, or leave dropped replicas in the ELR.
 */
record MinIsrHolds(BorrowedSettings borrowed, MinIsrGate gate) implements SettingKind {
  @Override
  public boolean covers(Setting setting) {
    return setting == Setting.MIN_ISR;
  }

  @Override
  public @Nullable SettingValue change(
      SettingKey key, Set<String> wanted, boolean copying, Observation seen) {
    SettingRecord record = borrowed.get(key).record();
    BiPredicate<SettingValue, SettingValue> safe =
        (from, to) -> {
          Topic topic = requireNonNull(seen.topics().get(key.owner())).withMinIsr(from.minIsr());
          Event.About change =
              new Event.About(key, to.own(), record == null ? from.own() : record.original());
          String text =
              wanted.isEmpty()
                  ? "putting min.insync.replicas of %s back to %s"
                  : "holding min.insync.replicas of %s at %s";
          String obstacle = obstacle(topic, to.minIsr(), !wanted.isEmpty() && !copying);
          return gate.permits(
              topic,
              to.minIsr(),
              obstacle,
              change,
              text.formatted(topic.name(), to.minIsr()),
              seen.now());
        };
    return borrowed.change(key, wanted, safe, seen);
  }

  private static @Nullable String obstacle(Topic topic, int next, boolean onlyForDrops) {
    String unsafe = MinIsrGuard.obstacle(topic);
    if (unsafe != null) {
      return unsafe;
    }
    // Judge as if Kafka capped min ISR at the number of replicas. Where it does not, a partition
    // with fewer replicas than min ISR took no writes before the hold either.
    Topic now = topic.withSettings(topic.settings().withCap(true));
    Topic changed = now.withMinIsr(next);
    for (Partition partition : topic.partitions()) {
      boolean after = changed.acceptsAcksAll(partition);
      // Once a hold lets a partition under min ISR take writes, the hold cannot end until that
      // partition recovers. That is worth it for a copy, but not for a move that only drops
      // replicas.
      if (now.acceptsAcksAll(partition) ? !after : after && onlyForDrops) {
        return MinIsrGuard.tooFewInSync(topic.idOf(partition));
      }
    }
    return null;
  }

  @Override
  public @Nullable WaitReason objection(
      MoveNeeds move, SettingKey key, List<String> needed, SettingValue inForce) {
    String obstacle = gate.lastObstacle(key.owner());
    return inForce.minIsr() <= Move.harmlessMinIsr(move.from(), move.to())
        ? null
        : new WaitReason(
            WaitReason.Name.HOLD_BLOCKED,
            "min.insync.replicas of %s cannot be held%s (--no-hold-min-isr%s)"
                .formatted(
                    key.owner(),
                    obstacle == null ? " now" : ", because " + obstacle,
                    move.copies() ? " --allow write-outage" : ""));
  }
}
