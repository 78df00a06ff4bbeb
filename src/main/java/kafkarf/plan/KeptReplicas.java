package kafkarf.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;

/**
 * The replicas that a plan leaves on brokers which are down, or which the operator does not want
 * replicas on.
 *
 * @param lacking how many brokers would have to be added before all these replicas could be
 *     replaced
 * @param receivers how many brokers can take replicas
 */
public record KeptReplicas(
    List<Integer> brokers, List<PartitionId> partitions, int lacking, int receivers) {
  /**
   * Finds the replicas that the moves leave on brokers which are down and not being replaced.
   * Partitions that have no leader or are in mid-move are left out, since no plan can change them.
   */
  public static KeptReplicas dead(
      Brokers brokers, List<Topic> topics, List<Move> moves, PlacementRules rules) {
    List<Integer> down = brokers.ids(b -> !b.up() && !rules.replacedBrokers().contains(b.id()));
    return on(down, brokers, topics, moves, rules, p -> p.hasLeader() && !p.moving());
  }

  /**
   * Finds the replicas that the moves leave on the brokers with these ids, among the partitions
   * that pass the test.
   */
  static KeptReplicas on(
      Collection<Integer> ids,
      Brokers brokers,
      List<Topic> topics,
      List<Move> moves,
      PlacementRules rules,
      Predicate<Partition> test) {
    List<Integer> receivers = brokers.ids(rules.alsoReplacing(ids)::mayReceive);
    if (ids.isEmpty()) {
      return new KeptReplicas(List.of(), List.of(), 0, receivers.size());
    }
    Set<Integer> holding = new TreeSet<>();
    List<PartitionId> partitions = new ArrayList<>();
    int lacking = 0;
    MoveCursor after = new MoveCursor(moves);
    IntPredicate listed = Set.copyOf(ids)::contains;
    for (Topic topic : topics) {
      for (Partition partition : topic.partitions()) {
        Replicas list = after.listOf(topic, partition);
        Replicas kept = list.filter(listed);
        if (!kept.isEmpty() && test.test(partition)) {
          kept.addTo(holding);
          partitions.add(topic.idOf(partition));
          lacking =
              Math.max(lacking, Placement.brokersLacking(list.minus(kept), list.size(), receivers));
        }
      }
    }
    return new KeptReplicas(List.copyOf(holding), partitions, lacking, receivers.size());
  }

  /**
   * Returns only the kept replicas of the given partitions, which all have the replication factor
   * {@code factor}, and works out how many more brokers it takes to replace them at that factor.
   */
  public KeptReplicas atFactor(int factor, List<PartitionId> ids) {
    return new KeptReplicas(
        brokers, ids, Math.min(lacking, Math.max(0, factor - receivers)), receivers);
  }

  public boolean isEmpty() {
    return partitions.isEmpty();
  }

  /**
   * Whether to advise dropping these replicas, on dead or unwanted brokers, by lowering the
   * replication factor: there are too few brokers to replace them, but enough to keep three
   * replicas.
   */
  public boolean areSpare() {
    return lacking > 0 && receivers >= 3;
  }

  /** Advice on how to get rid of these replicas, worded as the end of a sentence. */
  public String cure() {
    return lacking == 0
        ? "plan with --replace-brokers " + Words.ids(brokers) + "."
        : (areSpare()
                ? "drop it with a factor of " + receivers + ", which copies nothing; or "
                : "")
            + "add %s and then plan with --replace-brokers %s."
                .formatted(Words.count(lacking, "broker"), Words.ids(brokers));
  }

  /**
   * Returns the rules with these brokers added to the brokers to replace. The rules are unchanged
   * if too few brokers would be left.
   */
  PlacementRules replacedUnder(PlacementRules rules) {
    return lacking == 0 && !isEmpty() ? rules.alsoReplacing(brokers) : rules;
  }
}
