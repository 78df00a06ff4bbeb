package kafkarf.sim;

import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;

/** A plan's lasting changes of min ISR: when each may be made, and where it has to end. */
final class ExpectedMinIsrs {
  /** {@code original} is null where it is inherited. */
  private record Change(String original, int from, int to) {}

  private final SimCluster cluster;
  private final Map<PartitionId, PlannedLists> planned;
  private final Map<String, Change> changes = new TreeMap<>();

  /** The topics that have the lower of their two values as their own, and not by a hold. */
  private final Set<String> low = new HashSet<>();

  /** The topics whose last execute or rollback was a rollback. */
  private final Set<String> goingBack = new HashSet<>();

  private final Set<String> ofPlan;

  ExpectedMinIsrs(Scenario scenario, Map<PartitionId, PlannedLists> planned) {
    cluster = scenario.cluster();
    this.planned = planned;
    ofPlan = scenario.plan().minIsrTargets().keySet();
    scenario
        .plan()
        .minIsrTargets()
        .forEach(
            (topic, to) -> changes.put(topic, new Change(own(topic), cluster.minIsr(topic), to)));
    changes.keySet().stream()
        .filter(topic -> changes.get(topic).from() < changes.get(topic).to())
        .forEach(low::add);
  }

  private String own(String topic) {
    return cluster.setting(new SettingKey(Setting.MIN_ISR, topic));
  }

  void heading(Set<String> topics, boolean back) {
    goingBack.removeAll(topics);
    goingBack.addAll(back ? topics : Set.of());
  }

  boolean isPlanned(SettingKey key) {
    return key.setting() == Setting.MIN_ISR && ofPlan.contains(key.owner());
  }

  /**
   * Somebody else has changed the topic's min ISR, so where it ends is no longer the plan's doing.
   */
  void abandon(String topic) {
    changes.remove(topic);
  }

  Set<String> topics() {
    return changes.keySet();
  }

  /** Just after a write. The higher value is in force only on the lists that it belongs with. */
  void written(String topic, boolean excused) {
    Change change = changes.get(topic);
    if (change == null || !cluster.topics.containsKey(topic)) {
      return;
    }
    int now = cluster.minIsr(topic);
    if (now < Math.max(change.from(), change.to()) && isAt(topic, goingBack.contains(topic))) {
      low.add(topic);
    } else if (now == Math.max(change.from(), change.to()) && low.remove(topic) && !excused) {
      for (SimPartition p : cluster.topics.get(topic).partitions()) {
        Referee.require(
            !planned.containsKey(p.id)
                || planned.get(p.id).isGoal(p.replicas, now == change.from()),
            "raised min ISR before " + p + " had arrived");
        Referee.require(
            p.isr.size() >= Math.min(now, p.replicas.size()),
            "raised min ISR with too few in sync on " + p);
      }
    }
  }

  void checkSubmitted(SimPartition partition, Replicas target) {
    Change change = changes.get(partition.id.topic());
    Referee.require(
        change == null
            || target.size() >= partition.replicas.size()
            || cluster.minIsr(partition.id.topic())
                <= (goingBack.contains(partition.id.topic()) ? change.from() : change.to()),
        "dropped replicas of " + partition + " before min ISR was lowered");
  }

  boolean isAt(String topic, boolean back) {
    Change change = changes.get(topic);
    return Objects.equals(own(topic), back ? change.original() : Integer.toString(change.to()));
  }
}
