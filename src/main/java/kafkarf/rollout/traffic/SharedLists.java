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
 * Tracks the entries that somebody other than a run has put in throttled-replicas lists, on any
 * topic, and the bandwidth that those replicas use. A broker's rate applies to all lists, so once a
 * run sets a rate, these replicas are throttled too and share the quota with the run's copies.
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
   * Adds up, for each broker's incoming and outgoing traffic, the bytes a second that replicas in
   * other people's throttled-replicas entries take from the throttle. An old follower that lags
   * counts like one in sync, since it needs the writes as much. A new replica that lags is left
   * out, because its {@link Transfer} counts it.
   */
  void addUp(Map<String, Topic> latest, Brokers brokers, WriteMeter writes) {
    topics.clear();
    loads = new HashMap<>();
    for (String name : topicNames()) {
      Topic topic = latest.get(name);
      if (topic == null) {
        continue;
      }
      for (Partition partition : topic.partitions()) {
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

  /**
   * Whether a throttled-replicas entry that somebody else wrote throttles this partition in one
   * broker's incoming or outgoing traffic (the link).
   */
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

  /**
   * The bytes a second that a partition's new replicas go on taking from a broker's throttle after
   * their copy has finished. That is 0 unless somebody else's throttled-replicas entry covers the
   * partition on that broker, in that direction.
   */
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
