package kafkarf.rollout.traffic;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.state.Observation;

/**
 * Other people's entries in throttled-replicas lists, on any topic. A broker has one rate for all
 * of them, so setting it wakes every list, and what their replicas fetch comes out of the same
 * quota.
 */
final class SharedLists {
  private final Map<SettingKey, Set<String>> entries = new TreeMap<>();
  private final Map<Link, Set<String>> topics = new HashMap<>();
  private Map<Link, Long> loads = Map.of();

  void observe(Observation seen, BorrowedSettings borrowed) {
    entries
        .keySet()
        .removeIf(key -> seen.covers(key.owner()) && !seen.topics().containsKey(key.owner()));
    for (String name : seen.topics().keySet()) {
      for (Setting list : Setting.LISTS) {
        SettingKey key = new SettingKey(list, name);
        Set<String> theirs = borrowed.otherEntries(key, seen);
        if (theirs != null) {
          entries.compute(key, (k, before) -> theirs.isEmpty() ? null : theirs);
        }
      }
    }
  }

  /**
   * Adds up what the listed replicas fetch. An old follower that lags needs the writes as much as
   * one in sync. A new one that lags is a {@link Transfer}'s to count.
   */
  void addUp(Map<String, Topic> latest, Brokers brokers, WriteMeter writes) {
    topics.clear();
    loads = new HashMap<>();
    for (String name : topicNames()) {
      Topic topic = latest.get(name);
      for (Partition partition : topic == null ? List.<Partition>of() : topic.partitions()) {
        PartitionId id = new PartitionId(name, partition.index());
        Replicas fetching =
            partition.hasLeader()
                ? partition.isr().plus(partition.source().filter(brokers::isUp))
                : Replicas.NONE;
        for (int follower : fetching.filter(broker -> broker != partition.leader()).toList()) {
          charge(id, new Link(partition.leader(), true), writes);
          charge(id, new Link(follower, false), writes);
        }
      }
    }
  }

  private void charge(PartitionId id, Link link, WriteMeter writes) {
    if (names(id, link)) {
      loads.merge(link, writes.rate(id), Long::sum);
      topics.computeIfAbsent(link, key -> new HashSet<>()).add(id.topic());
    }
  }

  boolean names(PartitionId id, Link link) {
    Set<String> list =
        entries.isEmpty()
            ? null
            : entries.get(
                new SettingKey(
                    link.sending() ? Setting.LEADER_REPLICAS : Setting.FOLLOWER_REPLICAS,
                    id.topic()));
    return list != null && ThrottleList.entryFor(list, id, link.broker()) != null;
  }

  /** What a transfer's copies go on taking of a link once they have landed, if a list has them. */
  long gain(Transfer transfer, Transfer.Charge charge) {
    return names(transfer.id(), charge.link()) ? transfer.writes() * charge.copies() : 0;
  }

  Map<Link, Long> loads() {
    return loads;
  }

  Set<String> topicNames() {
    return entries.keySet().stream().map(SettingKey::owner).collect(toSet());
  }

  List<String> topicsOn(Set<Link> links) {
    return links.stream()
        .flatMap(link -> topics.getOrDefault(link, Set.of()).stream())
        .distinct()
        .sorted()
        .toList();
  }
}
