package kafkarf.plan;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.message.UnplannableException;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;

/**
 * Which topics get a new, lasting min ISR from a plan, and which are left as they are.
 *
 * @param targets the new value of each topic that changes
 * @param notLowered the topics whose min ISR stays above the target, grouped by the reason
 * @param tooFewReplicas the topics whose min ISR is not changed, because a partition ends with
 *     fewer replicas than the target min ISR
 * @param assumed the topics whose min ISR is unknown, and is at the target only if it is Kafka's
 *     default
 */
public record MinIsrScope(
    SortedMap<String, Integer> targets,
    Map<Scope.WhyLeft, List<String>> notLowered,
    List<String> tooFewReplicas,
    List<String> assumed) {

  /**
   * Decides what happens to the min ISR of each topic that has a target for it. The goals and the
   * moves must both be in the cluster's order.
   */
  public static MinIsrScope of(List<TopicGoal> goals, List<Move> moves) {
    MinIsrScope scope =
        new MinIsrScope(
            new TreeMap<>(),
            new EnumMap<>(Scope.WhyLeft.class),
            new ArrayList<>(),
            new ArrayList<>());
    if (goals.stream().noneMatch(each -> each.target().minIsr() > 0)) {
      return scope;
    }
    MoveCursor after = new MoveCursor(moves);
    for (TopicGoal goal : goals) {
      Topic topic = goal.topic();
      int leastFactor = Integer.MAX_VALUE;
      for (Partition partition : topic.partitions()) {
        leastFactor = Math.min(leastFactor, after.listOf(topic, partition).size());
      }
      if (goal.target().minIsr() > 0 && !topic.settings().isLeftAlone()) {
        scope.add(goal, leastFactor);
      }
    }
    return scope;
  }

  private void add(TopicGoal goal, int leastFactor) {
    String name = goal.topic().name();
    TopicSettings now = goal.topic().settings();
    int wanted = goal.target().minIsr();
    if (wanted == now.assumedMinIsr()) {
      if (!now.minIsrKnown()) {
        assumed.add(name);
      }
    } else if (wanted < now.assumedMinIsr() && goal.notLowered() != null) {
      notLowered.computeIfAbsent(goal.notLowered(), why -> new ArrayList<>()).add(name);
    } else if (wanted <= leastFactor) {
      targets.put(name, wanted);
    } else if (wanted <= goal.target().replicationFactor() || goal.byResource()) {
      tooFewReplicas.add(name);
    } else {
      throw new UnplannableException(
          List.of(name),
          "min ISR %s is above the replication factor of %s, which is %s."
              .formatted(wanted, name, leastFactor),
          "Raise the factor in the same plan, choose a lower min ISR, or leave the topic out with"
              + " --exclude-topic.");
    }
  }
}
