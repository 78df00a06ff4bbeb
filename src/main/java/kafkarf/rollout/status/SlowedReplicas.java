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
 * Old replicas that are out of sync, and that one throttled-replicas list holds back. Under writes
 * they may never catch up.
 *
 * @param ours whether the entries are a run's own, which it takes out as soon as it is running
 * @param rest the list as it would be without those entries, and without a run's own; null if
 *     nothing would be left
 */
public record SlowedReplicas(
    SettingKey list, List<PartitionId> partitions, boolean ours, @Nullable String rest) {
  /** A run in progress takes its own entries out within seconds, so those are left out. */
  public static List<SlowedReplicas> of(Assessment plan, boolean running) {
    Map<SettingKey, SettingRecord> borrowed = plan.borrowed();
    Observation seen = plan.seen();
    List<SlowedReplicas> found = new ArrayList<>();
    for (Topic topic : new TreeMap<>(seen.topics()).values()) {
      for (Setting list : topic.settings().throttled() ? Setting.LISTS : Set.<Setting>of()) {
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
    // The plan's rates wake every list. Without them, only what keeps it from being done matters.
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
   * The rates on this list's side that would apply to the old followers which are up and out of
   * sync.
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
