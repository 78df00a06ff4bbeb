package kafkarf.run;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.status.Hold;
import kafkarf.rollout.traffic.TrafficMeter;

/** Reads a cluster: its whole state for planning, or the parts that a run asks to observe. */
public record ClusterReader(Cluster cluster, Clock clock) {

  private static final long RETRY_PAUSE = 1_000;

  /**
   * Milliseconds between samples of the offsets. One interval is enough to show that nothing is
   * being written; otherwise a few intervals give the write rate.
   */
  private static final long SAMPLE_EVERY = 1_000;

  private static final long MEASURING = 3_000;

  /**
   * The fewest milliseconds to keep retrying through an outage, even if the caller asks for a
   * shorter wait.
   */
  private static final long SHORTEST_OUTAGE = 120_000;

  /**
   * Reads the whole cluster, as it would be with every borrowed setting put back. {@code held} is
   * told of each min ISR that a run has lowered. What the cluster does not offer or permit is left
   * unknown, with a warning.
   */
  public ClusterState state(Consumer<Notice> warn, Supplier<Loans> record, Consumer<Hold> held) {
    Loans before = record.get();
    Cluster.Members members = cluster.members();
    Map<PartitionId, Reassignment> moving = Map.of();
    Set<ClusterState.Gap> gaps = Set.of();
    try {
      moving = cluster.reassignments();
    } catch (ClusterException e) {
      if (e.passing()) {
        throw e;
      }
      warn.accept(Problem.MOVES_UNKNOWN.notice("Moves in flight cannot be listed: " + e.problem()));
      gaps = Set.of(ClusterState.Gap.MOVES);
    }
    Set<Integer> up = new HashSet<>(new Brokers(members.brokers()).ids(Broker::up));
    Observation.Request all = new Observation.Request(Set.of(), up, Set.of(), true, true);
    Observation inForce = read(all, clock.now(), members, Set.of(), moving);
    Loans loans = Notes.addedTo(record.get().since(before), inForce);
    Hold.in(loans, inForce).forEach(held);
    Observation seen = inForce.without(loans.settings());
    Map<SettingKey, Optional<String>> overrides = new HashMap<>();
    seen.settings().forEach((key, value) -> overrides.put(key, Optional.ofNullable(value.own())));
    overrides.keySet().removeIf(key -> !Setting.BORROWABLE.contains(key.setting()));
    Map<SettingKey, String> borrowed = new HashMap<>();
    inForce
        .stillBorrowed(loans.settings())
        .keySet()
        .forEach(key -> borrowed.compute(key, (k, none) -> inForce.setting(k).own()));
    Cluster.Defaults defaults = cluster.defaults();
    if (defaults.minIsrs().size() > 1) {
      warn.accept(
          Problem.DEFAULTS_DIFFER.notice(
              ("The brokers have different defaults for min.insync.replicas: %s. A topic that"
                      + " inherits it has that of each partition's leader, and the highest is used"
                      + " here.")
                  .formatted(Words.some(defaults.minIsrs()))));
    }
    Map<Integer, Broker> brokers = new HashMap<>();
    for (Broker broker : members.brokers()) {
      int id = broker.id();
      boolean throttled =
          Setting.RATES.stream().anyMatch(r -> seen.setting(SettingKey.of(r, id)).own() != null);
      brokers.put(
          id,
          broker
              .with(seen.sizes().of(id))
              .withThrottle(throttled || defaults.hidingRates().contains(id)));
    }
    for (Topic topic : seen.topics().values()) {
      for (Partition partition : topic.partitions()) {
        partition.replicas().stream()
            .forEach(id -> brokers.putIfAbsent(id, Broker.of(id, null, false)));
      }
    }
    List<String> unread = seen.unreadTopics();
    if (!unread.isEmpty()) {
      warn.accept(
          Problem.SETTINGS_UNKNOWN.notice(
              "The settings of %s cannot be read.".formatted(Words.some(unread)),
              "That takes DescribeConfigs on the topic."));
    }
    List<Integer> silent =
        up.stream().filter(id -> !seen.sizes().brokers().containsKey(id)).sorted().toList();
    if (!silent.isEmpty()) {
      warn.accept(
          Problem.SIZES_UNKNOWN.notice(
              "No sizes came from %s, so the disk guard cannot cover them."
                  .formatted(Words.brokers(silent)),
              "That takes Describe on the cluster."));
    }
    return new ClusterState(
        members.clusterId(),
        new Brokers(brokers.values()),
        List.copyOf(seen.topics().values()),
        gaps,
        overrides,
        borrowed,
        defaults.least());
  }

  public Observation observe(Observation.Request request) {
    Cluster.Members members = cluster.members();
    List<Integer> probed =
        new Brokers(members.brokers())
            .ids(broker -> broker.up() && request.probed().contains(broker.id()));
    Set<Integer> unresponsive = probed.isEmpty() ? Set.of() : cluster.unresponsive(probed);
    // Take the time before reading the partitions, so that the data is at least this recent, apart
    // from the brokers' metadata lag.
    long now = clock.now();
    return read(request, now, members, unresponsive, cluster.reassignments());
  }

  /**
   * Observes the whole cluster and, if {@code needsWrites} says so, keeps observing the plan's
   * topics until {@code traffic} knows their write rates. Returns the last observation.
   */
  public Observation measure(
      Plan plan, Records records, TrafficMeter traffic, Predicate<Observation> needsWrites) {
    Observation.Request request = Observation.Request.full(plan).and(records.borrowed().keySet());
    BorrowedSettings recorded = BorrowedSettings.recorded(records);
    Observation seen = observe(request);
    traffic.observe(seen, recorded);
    long since = seen.offsets().at();
    for (boolean more = traffic.anyData() && needsWrites.test(seen);
        more;
        more = traffic.anyWrites() && seen.offsets().at() - since < MEASURING) {
      clock.sleep(Math.max(0, seen.offsets().at() + SAMPLE_EVERY - clock.now()));
      seen = observe(request.narrowedTo(besidesThePlan(records, traffic, seen)));
      traffic.observe(seen, recorded);
    }
    return seen;
  }

  /**
   * The topics outside a plan that the next read of the cluster has to include too: those whose
   * throttled replicas use the same brokers' rates as the plan's copies, and those with a partition
   * that fell under min ISR during a run.
   */
  public static Set<String> besidesThePlan(
      Records records, TrafficMeter traffic, Observation earlier) {
    Set<String> topics = new HashSet<>(traffic.sharingTopics());
    records.fallenNeighbours().stream()
        .map(PartitionId::topic)
        .filter(earlier.topics()::containsKey)
        .forEach(topics::add);
    return topics;
  }

  /**
   * Calls {@code observe}, and retries through a controller restart or a network fault. {@code
   * tell} is warned once. The failure is thrown if it is a lasting one, if the wait is over, or if
   * {@code giveUp} says so.
   */
  public <T> T throughOutage(
      Supplier<T> observe, long maxWait, BooleanSupplier giveUp, Consumer<Notice> tell) {
    long since = clock.now();
    for (boolean first = true; ; first = false) {
      try {
        return observe.get();
      } catch (ClusterException e) {
        if (!e.passing()
            || clock.now() - since > Math.max(SHORTEST_OUTAGE, maxWait)
            || giveUp.getAsBoolean()) {
          throw e;
        }
        if (first) {
          tell.accept(Problem.CLUSTER_UNREACHABLE.notice(e.problem() + " Trying again."));
        }
        clock.sleep(RETRY_PAUSE);
      }
    }
  }

  private Observation read(
      Observation.Request request,
      long now,
      Cluster.Members members,
      Set<Integer> unresponsive,
      Map<PartitionId, Reassignment> moving) {
    Brokers brokers = new Brokers(members.brokers());
    Set<String> names = new HashSet<>(request.topics());
    if (request.whole()) {
      names.addAll(cluster.topicNames());
    }
    // A call to a broker that is down would only time out.
    List<Integer> alive = brokers.ids(broker -> broker.up() && !unresponsive.contains(broker.id()));
    LogDirs logs = request.sizes() ? cluster.logDirs(alive) : null;
    long sizedAt = clock.now();
    Map<SettingKey, SettingValue> settings =
        cluster.settings(
            names,
            alive.stream()
                .filter(id -> request.whole() || request.brokers().contains(id))
                .toList());
    boolean capped = cluster.defaults().capsMinIsr();
    Map<String, Topic> topics = new HashMap<>();
    for (Topic topic : topics(names, request)) {
      Topic current =
          topic.mapPartitions(
              p -> {
                Reassignment move = moving.get(topic.idOf(p));
                Partition latest = move == null ? p : move.over(p);
                return logs == null ? latest : latest.withBytes(logs.sizeOf(topic.idOf(p), latest));
              });
      topics.put(
          topic.name(),
          current.withSettings(TopicSettings.of(topic.name(), settings).withCap(capped)));
    }
    LogOffsets offsets =
        logs == null
            ? LogOffsets.NONE
            : new LogOffsets(sizedAt, offsets(topics.values(), request, logs));
    return new Observation(
        now,
        request,
        members.clusterId(),
        brokers,
        members.listsFenced(),
        unresponsive,
        moving,
        topics,
        settings,
        logs,
        offsets);
  }

  /**
   * Describes the named topics. If describing the whole cluster is forbidden, it falls back to the
   * topics that the request names, so that an unrelated topic cannot fail a run.
   */
  private Collection<Topic> topics(Set<String> names, Observation.Request request) {
    try {
      return cluster.topics(names).values();
    } catch (ClusterException e) {
      if (e.passing() || !request.whole() || request.topics().isEmpty()) {
        throw e;
      }
      return cluster.topics(request.topics()).values();
    }
  }

  /**
   * Reads the offsets of the non-empty partitions whose write rates are wanted. Only leaders that
   * have just reported their sizes are asked, because the client would wait for any other.
   */
  private Map<PartitionId, LogOffsets.Range> offsets(
      Collection<Topic> topics, Observation.Request request, LogDirs logs) {
    List<PartitionId> filled =
        Topic.partitionsWhere(
            topics.stream().filter(request::meters).toList(),
            (t, p) -> logs.sizeOn(p.leader(), t.idOf(p)) > 0);
    return filled.isEmpty() ? Map.of() : cluster.offsets(filled);
  }
}
