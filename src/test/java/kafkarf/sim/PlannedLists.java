package kafkarf.sim;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;

/**
 * The replica lists that a plan's stage files name for one partition, from the original to the
 * target. The referee judges by this, so that a mistake in the tool's own {@code Route} shows.
 */
record PlannedLists(List<Replicas> lists, Set<Replicas> otherTargets) {
  static Map<PartitionId, PlannedLists> of(Plan plan) {
    Map<PartitionId, PlannedLists> all = new TreeMap<>();
    plan.moves()
        .forEach(
            move ->
                all.put(
                    move.id(), new PlannedLists(new ArrayList<>(List.of(move.from())), Set.of())));
    plan.stages()
        .forEach(stage -> stage.moves().forEach(move -> all.get(move.id()).lists().add(move.to())));
    return all;
  }

  PlannedLists then(PlannedLists later) {
    return new PlannedLists(
        Stream.concat(lists.stream(), later.lists.stream()).toList(),
        Stream.concat(otherTargets.stream(), Stream.of(goal(false))).collect(toSet()));
  }

  /** Where several plans serve one request, the target of any will do. */
  boolean isGoal(Replicas list, boolean rollback) {
    return list.equals(goal(rollback)) || (!rollback && otherTargets.contains(list));
  }

  Replicas goal(boolean rollback) {
    return lists.get(rollback ? 0 : lists.size() - 1);
  }

  boolean names(Replicas list) {
    return lists.contains(list);
  }

  /** Whether a list is one of these, or one of them reordered by a cancelled move to another. */
  boolean explains(Replicas list) {
    return names(list)
        || (lists.stream().anyMatch(list::sameBrokers)
            && lists.stream()
                .anyMatch(aim -> !aim.sameBrokers(list) && list.startsWith(aim.within(list))));
  }
}
