package kafkarf.rollout.status;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of one topic that have an out-of-sync old replica which a throttled-replicas list
 * slows down. Under writes such a replica may never catch up.
 *
 * @param ours whether a run added the list entries. Once the plan is running, it takes them out
 *     itself.
 * @param rest the list as it would be without the harmful entries, and without a run's own throttle
 *     entries; null if nothing would be left
 */
public record SlowedReplicas(
    SettingKey list, List<PartitionId> partitions, boolean ours, @Nullable String rest) {
  /**
   * Finds the out-of-sync old replicas that throttled-replicas lists slow down. If the plan is
   * {@code running}, the run's own entries are left out, since it removes them within seconds.
   */
  public static List<SlowedReplicas> of(Assessment plan, boolean running) {
    Map<SettingKey, SettingRecord> borrowed = plan.borrowed();
    Observation seen = plan.seen();
    List<SlowedReplicas> found = new ArrayList<>();
    for (Topic topic : new TreeMap<>(seen.topics()).values()) {
      if (!topic.settings().throttled()) {
        continue;
      }
      for (Setting list : Setting.LISTS) {
        SettingKey key = new SettingKey(list, topic.name());
        SettingRecord record = borrowed.get(key);
        Set<String> ours = record == null ? Set.of() : record.written();
        Set<String> entries = ThrottleList.parse(seen.setting(key).own());
        Set<String> harmful = new HashSet<>();
        Map<Boolean, Set<PartitionId>> byOwner = new TreeMap<>();
        for (Partition partition : topic.partitions()) {
          PartitionId id = topic.idOf(partition);
          for (SettingKey rate : ratesOfLagging(list, partition, seen)) {
            String entry = ThrottleList.entryFor(entries, id, rate.broker());
            if (entry != null && seen.setting(rate).effective() != null) {
              harmful.add(entry);
              byOwner.computeIfAbsent(ours.contains(entry), owner -> new TreeSet<>()).add(id);
            }
          }
        }
        entries.removeIf(
            entry -> harmful.contains(entry) || (ours.contains(entry) && !Note.isPair(entry)));
        String rest = entries.isEmpty() ? null : String.join(",", entries);
        byOwner.forEach(
            (own, ids) -> found.add(new SlowedReplicas(key, List.copyOf(ids), own, rest)));
      }
    }
    // The plan's rates put every topic's list into effect. While the plan is not throttling, only
    // its own partitions matter.
    boolean throttling = !borrowed.isEmpty() || !plan.in(PartitionStatus.State.MOVING).isEmpty();
    Set<PartitionId> planned =
        found.isEmpty()
            ? Set.of()
            : plan.partitions().stream().map(PartitionStatus::id).collect(toSet());
    found.removeIf(
        each ->
            (running && each.ours())
                || (!throttling && Collections.disjoint(each.partitions(), planned)));
    return found;
  }

  /**
   * The throttle rates that would slow a partition's old followers which are up and out of sync:
   * the leader's rate for the leader list, and each such follower's own rate for the follower list.
   */
  private static List<SettingKey> ratesOfLagging(
      Setting list, Partition partition, Observation seen) {
    Replicas lagging =
        partition.hasLeader()
            ? partition.source().minus(partition.isr()).filter(seen.brokers()::isUp)
            : Replicas.NONE;
    return lagging.stream()
        .mapToObj(
            b ->
                list == Setting.LEADER_REPLICAS
                    ? SettingKey.of(Setting.LEADER_RATE, partition.leader())
                    : SettingKey.of(Setting.FOLLOWER_RATE, b))
        .toList();
  }
}
