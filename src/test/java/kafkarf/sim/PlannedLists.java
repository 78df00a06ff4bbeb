package kafkarf.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;

/**
 * The replica lists that a plan's stage files name for one partition, from the original to the
 * target. The referee judges by this, so that a mistake in the tool's own {@code Route} shows.
 */
record PlannedLists(List<Replicas> lists) {
  static Map<PartitionId, PlannedLists> of(Plan plan) {
    Map<PartitionId, PlannedLists> all = new TreeMap<>();
    plan.moves()
        .forEach(
            move -> all.put(move.id(), new PlannedLists(new ArrayList<>(List.of(move.from())))));
    plan.stages()
        .forEach(stage -> stage.moves().forEach(move -> all.get(move.id()).lists().add(move.to())));
    return all;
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
