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
 * The lasting changes of min ISR in a plan.
 *
 * @param targets the new value of each topic that changes
 * @param notLowered the topics that stay above their target, by the reason
 * @param tooFewReplicas those that stay below it, because a partition does not reach its factor
 * @param assumed those that are at their target only if their unknown min ISR is Kafka's default
 */
public record MinIsrScope(
    SortedMap<String, Integer> targets,
    Map<Scope.WhyLeft, List<String>> notLowered,
    List<String> tooFewReplicas,
    List<String> assumed) {

  /** The goals and the moves are both in the cluster's order. */
  public static MinIsrScope of(List<TopicGoal> goals, List<Move> moves) {
    MinIsrScope scope =
        new MinIsrScope(
            new TreeMap<>(),
            new EnumMap<>(Scope.WhyLeft.class),
            new ArrayList<>(),
            new ArrayList<>());
    MoveCursor after = new MoveCursor(moves);
    for (TopicGoal goal :
        goals.stream().anyMatch(each -> each.target().minIsr() > 0)
            ? goals
            : List.<TopicGoal>of()) {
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
      assumed.addAll(now.minIsrKnown() ? List.of() : List.of(name));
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
