package kafkarf.rollout.traffic;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.Brokers;
import kafkarf.model.LogDirs;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.MoveNeeds;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;
import org.jspecify.annotations.Nullable;

/**
 * Measures, over a series of observations, how fast partitions are written to and how their copies
 * progress. A preview, a run and {@code status} all use these measurements.
 */
public final class TrafficMeter {
  private final WriteMeter writes = new WriteMeter();
  private final SharedLists lists = new SharedLists();
  private final Map<String, Topic> topics = new HashMap<>();
  private BacklogMeter backlogs = new BacklogMeter();
  private Brokers brokers = new Brokers(List.of());
  private LogDirs logs = LogDirs.NONE;

  public void observe(Observation seen, BorrowedSettings borrowed) {
    topics.putAll(seen.topics());
    brokers = seen.brokers();
    if (seen.logs() != null) {
      logs = seen.logs();
      seen.topics().values().stream()
          .filter(seen.request()::meters)
          .forEach(topic -> writes.observe(topic, seen));
      lists.observe(seen, borrowed);
    }
    lists.addUp(topics, brokers, writes);
  }

  /** Updates the progress of the copies in flight. The observation must include sizes. */
  public void observeCopies(Observation seen, Quotas quotas) {
    backlogs.observe(seen, quotas);
  }

  /**
   * Discards the measurements of the copies so far, after a change that makes them a poor guide,
   * such as a new throttle.
   */
  void forgetCopies() {
    backlogs = new BacklogMeter();
  }

  /**
   * Whether any measured partition has data. If none has, there are no writes to measure, since a
   * log that is written to is not empty.
   */
  public boolean anyData() {
    return writes.anyData();
  }

  public boolean anyWrites() {
    return writes.anyWrites();
  }

  /**
   * The topics that have other people's entries in their throttled-replicas lists. These topics
   * share the throttle, so they have to be observed along with the plan's.
   */
  public Set<String> sharingTopics() {
    return lists.topicNames();
  }

  /**
   * Works out the bytes a second that each broker can send and receive for the plan under a
   * throttle.
   *
   * @param inForce rates that apply at present in place of the throttle, and that a run would
   *     replace
   * @param theirs rates that somebody else has set, and that a run leaves alone
   */
  public Quotas quotas(
      long throttle, Map<SettingKey, String> inForce, Map<SettingKey, String> theirs) {
    Map<Link, Long> rates = new HashMap<>();
    for (Map<SettingKey, String> some : List.of(inForce, theirs)) {
      some.forEach((key, rate) -> rates.put(Link.of(key), Long.parseLong(rate.strip())));
    }
    return new Quotas(
        throttle,
        rates,
        theirs.keySet().stream().map(Link::of).collect(toSet()),
        lists.loads(),
        backlogs.speed());
  }

  /**
   * Works out the traffic that a move makes the leader send and each new replica receive, from the
   * partition as it was last observed. Brokers that are down receive nothing.
   */
  public Transfer transfer(PartitionId id, Replicas from, Replicas to) {
    Topic topic = topics.get(id.topic());
    Partition partition = topic == null ? null : topic.partition(id.partition());
    Replicas added = to.minus(from);
    if (partition == null || !partition.hasLeader() || added.isEmpty()) {
      return new Transfer(id, false, 0, false, false, List.of());
    }
    List<Transfer.Charge> charges = new ArrayList<>();
    int copies = 0;
    long backlog = 0;
    for (int broker : added.filter(brokers::isUp).toList()) {
      Link in = new Link(broker, false);
      if (!partition.isr().contains(broker)) {
        long copied = partition.adding().contains(broker) ? copied(id, broker) : 0;
        long left = Math.max(0, writes.size(id) - copied);
        charges.add(new Transfer.Charge(in, 1, 0, left));
        copies++;
        backlog += left;
      } else if (broker != partition.leader() && !lists.names(id, in)) {
        charges.add(new Transfer.Charge(in, 0, 1, 0));
      }
    }
    Link out = new Link(partition.leader(), true);
    charges.add(
        0,
        new Transfer.Charge(
            out, copies, lists.names(id, out) ? 0 : partition.isr().size() - 1, backlog));
    boolean unlisted = MoveNeeds.hasLaggingOldFollower(partition, from, to, brokers);
    return new Transfer(
        id, partition.moving(), writes.rate(id), writes.grows(id), unlisted, charges);
  }

  long copied(PartitionId id, int broker) {
    return Math.max(0, logs.sizeOn(broker, id));
  }

  public Forecast forecast(List<Move> moves, Quotas quotas, Limits limits) {
    return Forecast.of(
        moves.stream().map(move -> transfer(move.id(), move.from(), move.to())).toList(),
        quotas,
        limits,
        lists,
        moves.stream().allMatch(move -> writes.knowsRate(move.id())));
  }

  long stalledAt(PartitionId id) {
    return backlogs.stalledAt(id);
  }

  /**
   * Returns a {@link Stall.Cause#NOT_CATCHING_UP} stall if the backlog of a partition's copy is not
   * falling, and otherwise null. Whether the throttle is to blame is left to the caller.
   */
  public @Nullable Stall notCatchingUp(PartitionId id, Partition partition) {
    Replicas behind = partition.adding().minus(partition.isr());
    return stalledAt(id) == Long.MAX_VALUE || behind.isEmpty()
        ? null
        : new Stall(id, Stall.Cause.NOT_CATCHING_UP, behind.first());
  }
}
