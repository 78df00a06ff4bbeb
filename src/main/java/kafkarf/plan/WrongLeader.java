package kafkarf.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * A partition that is led by another broker than was asked for. Clients talk to the broker that
 * leads now, so a right replica list is not enough.
 *
 * @param electable whether a preferred election would mend it now
 */
public record WrongLeader(PartitionId partition, int leader, boolean electable, String reason) {

  /**
   * Finds the partitions of these topics that the wrong broker leads. Partitions that are in
   * mid-move or have no leader are skipped.
   *
   * @param reordered the partitions that a plan has given another preferred leader
   */
  public static List<WrongLeader> among(
      Collection<Topic> topics,
      Brokers brokers,
      PlacementRules rules,
      Predicate<PartitionId> reordered) {
    Map<Integer, Integer> objections = new HashMap<>();
    brokers
        .all()
        .forEach(b -> objections.put(b.id(), rules.leaders().objection(b, brokers.racks())));
    IntUnaryOperator objection = id -> objections.getOrDefault(id, 0);
    List<WrongLeader> found = new ArrayList<>();
    for (Topic topic : topics) {
      for (Partition p : topic.partitions()) {
        if (p.hasLeader()
            && !p.moving()
            && (p.isLedByAnother() || objection.applyAsInt(p.leader()) > 0)) {
          PartitionId id = topic.idOf(p);
          WrongLeader wrong = judge(id, p, objection, rules.balanceLeaders(), reordered.test(id));
          if (wrong != null) {
            found.add(wrong);
          }
        }
      }
    }
    found.sort(Comparator.comparing(WrongLeader::partition));
    return found;
  }

  private static @Nullable WrongLeader judge(
      PartitionId id,
      Partition p,
      IntUnaryOperator objection,
      boolean balanced,
      boolean reordered) {
    int preferred = p.replicas().first();
    int barred = objection.applyAsInt(p.leader());
    int gain = barred - objection.applyAsInt(preferred);
    boolean owed = p.isLedByAnother() && (gain > 0 || (gain == 0 && reordered));
    if ((owed || (balanced && gain == 0 && p.isLedByAnother())) && p.isr().contains(preferred)) {
      return new WrongLeader(id, p.leader(), true, "broker " + preferred + " has not been elected");
    }
    if (owed) {
      return new WrongLeader(
          id, p.leader(), false, "broker " + preferred + ", which is to lead, is not in sync");
    }
    boolean hasOther = p.replicas().stream().anyMatch(broker -> objection.applyAsInt(broker) == 0);
    String reason =
        hasOther
            ? "no replica that may lead is first in the list"
            : "no replica is on a broker that may lead";
    return barred == 0 ? null : new WrongLeader(id, p.leader(), false, reason);
  }

  public static List<PartitionId> electable(List<WrongLeader> all) {
    return all.stream().filter(WrongLeader::electable).map(WrongLeader::partition).toList();
  }

  /**
   * Describes the wrong leaders, in one line for each leader and reason. Each line names all its
   * partitions.
   */
  public static List<String> lines(List<WrongLeader> all) {
    Map<String, List<String>> grouped = new LinkedHashMap<>();
    for (WrongLeader each : all) {
      grouped
          .computeIfAbsent(
              "Still led by broker " + each.leader() + ", because " + each.reason(),
              first -> new ArrayList<>())
          .add(each.partition().toString());
    }
    return grouped.entrySet().stream()
        .map(each -> each.getKey() + ": " + String.join(", ", each.getValue()))
        .toList();
  }
}
