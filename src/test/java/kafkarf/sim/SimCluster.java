package kafkarf.sim;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.LogDirs;
import kafkarf.model.PartitionId;
import kafkarf.model.Reassignment;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterException;
import kafkarf.run.ClusterReader;

/**
 * An in-memory cluster with its own clock. It behaves like Kafka 4.4 if it is modern, and like 3.9
 * if not.
 */
public final class SimCluster implements Cluster, Clock {
  private static final long TICK = 2_000;

  /** Kafka's default broker.session.timeout.ms. */
  private static final long SESSION_TIMEOUT = 9_000;

  /** How long the tool waits for an answer from one broker, by default. */
  private static final long BROKER_TIMEOUT = 5_000;

  /** A topic as the controller holds it. */
  record SimTopic(String name, String id, List<SimPartition> partitions) {}

  final boolean modern;
  final Map<Integer, String> racks = new TreeMap<>();
  final Set<Integer> down = new TreeSet<>();

  /** Brokers that have crashed or frozen and are not fenced yet, each with the time that it did. */
  final Map<Integer, Long> crashedAt = new TreeMap<>();

  final SimDisks disks = new SimDisks();
  final Map<String, SimTopic> topics = new TreeMap<>();

  /** The partitions that are moving, or have a replica out of sync. */
  final Set<SimPartition> unsettled = new LinkedHashSet<>();

  int defaultMinIsr = 1;
  boolean uncleanByDefault;

  /** Told of each unclean election just before it is made, with the broker that wins it. */
  BiConsumer<SimPartition, Integer> electingUncleanly = (partition, broker) -> {};

  String id = "simulated";

  /**
   * The topics whose settings the user may neither read nor change, and those not even described.
   */
  final Set<String> withoutConfigAcl = new HashSet<>();

  final Set<String> withoutAnyAcl = new HashSet<>();

  /** The settings that an alter-config policy keeps as they are. */
  final Set<Setting> forbidden = new HashSet<>();

  /** Told of each move just before it completes. */
  Consumer<SimPartition> completing = partition -> {};

  /** Told when the controller fences a broker that has crashed. */
  Runnable fenced = () -> {};

  /** Told when a call has had to wait for a dead broker. */
  Runnable timedOut = () -> {};

  /** Told of each read of topics. */
  Runnable reading = () -> {};

  private final Random random;
  private final long lag;
  private final Map<String, ValueHistory<Optional<Topic>>> views = new TreeMap<>();
  private final Map<SettingKey, ValueHistory<Optional<String>>> settings = new HashMap<>();
  private final Set<String> changed = new TreeSet<>();
  private long now;

  /** Writes that timed out and are still on their way, by when they land. */
  final TreeMap<Long, Runnable> lateWrites = new TreeMap<>();

  /** The topics that have a throttled-replicas list. */
  private final Set<SettingKey> lists = new TreeSet<>();

  /** The bytes a second that a link carries if no throttle limits it. */
  double wireSpeed = 1e9;

  /** How long after a change is acknowledged the brokers have it, as under ZooKeeper. */
  long settingsDelay;

  /** When a run that has not ended is taken to be going round in circles. */
  long endOfTime = Long.MAX_VALUE;

  private int topicsCreated;

  /** Brokers answer from metadata that is up to {@code lag} milliseconds old. */
  public SimCluster(boolean modern, List<String> brokerRacks, long lag, Random random) {
    this.modern = modern;
    this.lag = lag;
    this.random = random;
    brokerRacks.forEach(rack -> racks.put(racks.size() + 1, rack));
  }

  public void create(String name, List<Replicas> lists, LongSupplier size) {
    create(name, "id-" + ++topicsCreated, lists, size);
  }

  void create(String name, String topicId, List<Replicas> lists, LongSupplier size) {
    topics.put(name, new SimTopic(name, topicId, new ArrayList<>()));
    lists.forEach(list -> addPartition(name, list, size.getAsLong()));
  }

  void addPartition(String topic, Replicas list, long size) {
    List<SimPartition> partitions = topics.get(topic).partitions();
    SimPartition partition =
        new SimPartition(new PartitionId(topic, partitions.size()), list, size);
    partitions.add(partition);
    down.forEach(broker -> partition.leaveIsr(broker, elrThreshold(partition)));
    touch(partition);
  }

  void delete(String name) {
    unsettled.removeAll(topics.remove(name).partitions());
    List.copyOf(settings.keySet()).stream()
        .filter(key -> !key.setting().isRate() && key.owner().equals(name))
        .forEach(key -> settings.get(key).put(now, Optional.empty()));
    changed.add(name);
  }

  /** From now on, the partition is written to at this rate. */
  public void write(PartitionId id, long bytesPerSecond, SimLog.Cleanup cleanup) {
    partition(id).log.write(bytesPerSecond, cleanup, now);
  }

  SimPartition partition(PartitionId id) {
    SimTopic topic = topics.get(id.topic());
    return topic == null || id.partition() >= topic.partitions().size()
        ? null
        : topic.partitions().get(id.partition());
  }

  List<SimPartition> partitions() {
    return topics.values().stream().flatMap(topic -> topic.partitions().stream()).toList();
  }

  void touch(SimPartition partition) {
    unsettled.add(partition);
    changed.add(partition.id.topic());
  }

  String setting(SettingKey key) {
    return settings.containsKey(key) ? settings.get(key).latest().orElse(null) : null;
  }

  /** A setting as the brokers have it. */
  private String applied(SettingKey key) {
    return settings.containsKey(key)
        ? settings.get(key).at(now - settingsDelay).orElse(null)
        : null;
  }

  void set(SettingKey key, String value) {
    if (key.setting() == Setting.MIN_ISR && modern && !Objects.equals(value, setting(key))) {
      for (SimPartition partition : topics.get(key.owner()).partitions()) {
        partition.elr = Replicas.NONE;
        touch(partition);
      }
    }
    if (key.setting().isList()) {
      lists.add(key);
    }
    settings
        .computeIfAbsent(key, k -> new ValueHistory<>(Optional.empty()))
        .put(now, Optional.ofNullable(value));
  }

  int minIsr(String topic) {
    String own = setting(new SettingKey(Setting.MIN_ISR, topic));
    return own == null ? defaultMinIsr : Integer.parseInt(own);
  }

  /**
   * The size of ISR below which the controller keeps an ELR. It caps min ISR by the list of
   * partition 0, whichever partition it is changing. Kafka 3.9 remembers only a last replica.
   */
  int elrThreshold(SimPartition partition) {
    String topic = partition.id.topic();
    return modern
        ? Math.min(minIsr(topic), topics.get(topic).partitions().get(0).replicas.size())
        : 1;
  }

  boolean electsUncleanly(String topic) {
    String own = setting(new SettingKey(Setting.UNCLEAN_ELECTION, topic));
    return own == null ? uncleanByDefault : Boolean.parseBoolean(own);
  }

  public boolean accepts(PartitionId id) {
    return partition(id).accepts(minIsr(id.topic()));
  }

  /**
   * The rate that limits one end of a copy, or null. It takes both a rate and an entry in the
   * topic's list.
   */
  Long throttle(SimPartition partition, int broker, boolean sending) {
    String list =
        applied(
            new SettingKey(
                sending ? Setting.LEADER_REPLICAS : Setting.FOLLOWER_REPLICAS,
                partition.id.topic()));
    String rate =
        applied(SettingKey.of(sending ? Setting.LEADER_RATE : Setting.FOLLOWER_RATE, broker));
    boolean listed =
        list != null
            && (list.equals("*")
                || ("," + list + ",")
                    .contains("," + partition.id.partition() + ":" + broker + ","));
    return listed && rate != null ? Long.valueOf(rate) : null;
  }

  /** The partitions that some throttled-replicas list names. */
  Set<SimPartition> listed() {
    lists.removeIf(key -> setting(key) == null);
    Set<SimPartition> listed = new LinkedHashSet<>();
    for (SettingKey key : lists) {
      for (String entry : setting(key).split(",", -1)) {
        if (entry.equals("*")) {
          listed.addAll(topics.get(key.owner()).partitions());
        } else if (!entry.isEmpty()) {
          listed.add(
              partition(
                  new PartitionId(
                      key.owner(), Integer.parseInt(entry.substring(0, entry.indexOf(':'))))));
        }
      }
    }
    listed.remove(null);
    return listed;
  }

  /** The metadata goes on showing the broker as up and in sync until its session expires. */
  public void crash(int broker) {
    if (isAlive(broker)) {
      crashedAt.put(broker, now);
    }
  }

  /** Whether the broker's process is really running, whatever the metadata says. */
  boolean isAlive(int broker) {
    return !down.contains(broker) && !crashedAt.containsKey(broker);
  }

  /** A call that goes to each of these brokers lasts until the dead ones have timed out. */
  void call(Collection<Integer> brokers) {
    if (!brokers.stream().allMatch(this::isAlive)) {
      sleep(BROKER_TIMEOUT);
      timedOut.run();
    }
  }

  @Override
  public Set<Integer> unresponsive(Collection<Integer> brokers) {
    Set<Integer> dead = brokers.stream().filter(id -> !isAlive(id)).collect(toSet());
    call(brokers);
    return dead;
  }

  public void stop(int broker) {
    crashedAt.remove(broker);
    down.add(broker);
    for (SimPartition partition : partitions()) {
      partition.leaveIsr(broker, elrThreshold(partition));
      touch(partition);
    }
  }

  void clearDroppedFromElr(SimPartition partition) {
    partition.elr = partition.elr.within(partition.replicas);
    touch(partition);
  }

  /** The controller forgets a broker that is down. */
  void unregister(int broker) {
    racks.remove(broker);
  }

  /** A follower stops fetching one partition, until its broker is started again. */
  void fallBehind(SimPartition partition, int broker) {
    partition.stuck.add(broker);
    partition.leaveIsr(broker, elrThreshold(partition));
    touch(partition);
  }

  public void start(int broker) {
    crashedAt.remove(broker);
    down.remove(broker);
    for (SimPartition partition : partitions()) {
      partition.stuck.remove(broker);
      touch(partition);
    }
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public void sleep(long millis) {
    Referee.require(now < endOfTime, "this would go on for ever");
    for (long left = millis; left > 0; left -= TICK) {
      publish();
      now += Math.min(left, TICK);
      for (int broker : List.copyOf(crashedAt.keySet())) {
        if (now - crashedAt.get(broker) >= SESSION_TIMEOUT) {
          stop(broker);
          fenced.run();
        }
      }
      while (!lateWrites.isEmpty() && lateWrites.firstKey() <= now) {
        lateWrites.pollFirstEntry().getValue().run();
      }
      Bandwidth.copy(this, Math.min(left, TICK));
      List.copyOf(unsettled).forEach(this::catchUp);
    }
    publish();
  }

  private void catchUp(SimPartition partition) {
    boolean lagging = !partition.laggingOld().isEmpty();
    partition.laggedAt = lagging ? now : partition.laggedAt;
    partition.laggingSince = lagging ? Math.min(now, partition.laggingSince) : Long.MAX_VALUE;
    if (partition.log.writes > 0) {
      partition.laggingOld().stream()
          .forEach(broker -> partition.copied.putIfAbsent(broker, partition.log.end(now)));
    }
    Replicas candidates =
        partition.elr.within(partition.replicas).filter(broker -> !down.contains(broker));
    if (!partition.hasLeader() && !candidates.isEmpty()) {
      partition.joinIsr(candidates.first(), Integer.MAX_VALUE);
      partition.elect();
      touch(partition);
    }
    Replicas live =
        partition.hasLeader()
            ? Replicas.NONE
            : partition.replicas.filter(broker -> !down.contains(broker));
    if (!live.isEmpty() && electsUncleanly(partition.id.topic())) {
      electingUncleanly.accept(partition, live.first());
      partition.electUncleanly(live.first(), now);
      touch(partition);
    }
    for (int broker :
        partition.hasLeader()
            ? partition.replicas.minus(partition.isr).toList()
            : List.<Integer>of()) {
      if (isAlive(broker)
          && isAlive(partition.leader)
          && !partition.stuck.contains(broker)
          && partition.copied.getOrDefault(broker, Double.MAX_VALUE)
              >= partition.log.end(now) - 1) {
        partition.writableSince = accepts(partition.id) ? partition.writableSince : now;
        partition.joinIsr(broker, elrThreshold(partition));
        touch(partition);
      }
    }
    completeIfReady(partition, elrThreshold(partition));
    if (!partition.moving() && partition.isr.size() == partition.replicas.size()) {
      unsettled.remove(partition);
    }
  }

  private void completeIfReady(SimPartition partition, int elrThreshold) {
    if (partition.canComplete(modern)) {
      completing.accept(partition);
      partition.complete(elrThreshold);
      touch(partition);
    }
  }

  private void publish() {
    for (String name : changed) {
      views
          .computeIfAbsent(name, n -> new ValueHistory<>(Optional.empty()))
          .put(
              now,
              Optional.ofNullable(topics.get(name))
                  .map(
                      topic ->
                          new Topic(
                              name,
                              topic.id(),
                              topic.partitions().stream()
                                  .map(partition -> partition.described(modern))
                                  .toList(),
                              TopicSettings.UNKNOWN)));
    }
    changed.clear();
  }

  /**
   * The moment that the next read shows. Each read may go to another broker, so they do not even
   * move forward in order.
   */
  private long readTime() {
    publish();
    return lag == 0 || random.nextBoolean() ? now : now - random.nextLong(lag + 1);
  }

  /** As a plan would find it, with no record of what is borrowed. */
  ClusterState read() {
    return new ClusterReader(this, this).state(warning -> {}, () -> Loans.EMPTY, hold -> {});
  }

  @Override
  public Members members() {
    return new Members(
        id,
        racks.keySet().stream()
            .filter(b -> modern || !down.contains(b))
            .map(b -> Broker.of(b, racks.get(b), !down.contains(b)))
            .toList(),
        modern);
  }

  @Override
  public Map<PartitionId, Reassignment> reassignments() {
    Map<PartitionId, Reassignment> moving = new LinkedHashMap<>();
    unsettled.stream()
        .filter(SimPartition::moving)
        .forEach(p -> moving.put(p.id, new Reassignment(p.replicas, p.adding, p.removing)));
    return moving;
  }

  @Override
  public Set<String> topicNames() {
    return Set.copyOf(topics.keySet());
  }

  @Override
  public Map<String, Topic> topics(Collection<String> names) {
    reading.run();
    if (!Collections.disjoint(names, withoutAnyAcl)) {
      throw ClusterException.lasting("this user is not authorized to describe a topic.", "");
    }
    long time = readTime();
    Map<String, Topic> found = new HashMap<>();
    names.stream()
        .filter(views::containsKey)
        .forEach(name -> views.get(name).at(time).ifPresent(topic -> found.put(name, topic)));
    return found;
  }

  @Override
  public Map<SettingKey, SettingValue> settings(
      Collection<String> names, Collection<Integer> brokers) {
    call(brokers);
    long time = readTime();
    List<String> live = brokers.stream().filter(this::isAlive).map(String::valueOf).toList();
    List<String> existing =
        names.stream()
            .filter(this::mayConfigure)
            .filter(name -> views.containsKey(name) && views.get(name).at(time).isPresent())
            .toList();
    Map<SettingKey, SettingValue> values = new HashMap<>();
    for (Setting setting : Setting.values()) {
      for (String owner : setting.isRate() ? live : existing) {
        SettingKey key = new SettingKey(setting, owner);
        values.put(
            key,
            new SettingValue(
                settings.containsKey(key)
                    ? settings.get(key).at(time - settingsDelay).orElse(null)
                    : null,
                switch (setting) {
                  case MIN_ISR -> Integer.toString(defaultMinIsr);
                  case UNCLEAN_ELECTION -> Boolean.toString(uncleanByDefault);
                  default -> null;
                }));
      }
    }
    return values;
  }

  @Override
  public Map<Integer, String> diskMoveRates() {
    return disks.rates;
  }

  @Override
  public Map<ReplicaId, Failure> chooseLogDirs(Map<ReplicaId, String> paths) {
    disks.chosen.putAll(paths);
    return Map.of();
  }

  @Override
  public LogDirs logDirs(Collection<Integer> brokers) {
    call(brokers);
    return disks.describe(brokers.stream().filter(this::isAlive).toList(), partitions(), now);
  }

  @Override
  public Map<PartitionId, LogOffsets.Range> offsets(Collection<PartitionId> ids) {
    Map<PartitionId, LogOffsets.Range> ranges = new HashMap<>();
    ids.stream()
        .map(this::partition)
        .filter(p -> p != null && p.hasLeader() && isAlive(p.leader))
        .forEach(p -> ranges.put(p.id, p.log.offsets(now)));
    return ranges;
  }

  @Override
  public Map<SettingKey, Failure> alter(List<SettingChange> changes) {
    Map<SettingKey, Failure> failures = validate(changes);
    changes.stream()
        .filter(change -> !failures.containsKey(change.key()))
        .forEach(change -> set(change.key(), change.value()));
    return failures;
  }

  @Override
  public Map<SettingKey, Failure> validate(List<SettingChange> changes) {
    Map<SettingKey, Failure> failures = new HashMap<>();
    for (SettingChange change : changes) {
      SettingKey key = change.key();
      if (!mayConfigure(key.owner()) || forbidden.contains(key.setting())) {
        failures.put(
            key, new Failure(Failure.Kind.DENIED, "not allowed.", !mayConfigure(key.owner())));
      } else if (key.setting().isRate()
          ? !isAlive(key.broker())
          : !topics.containsKey(key.owner())) {
        failures.put(
            key,
            new Failure(
                key.setting().isRate() ? Failure.Kind.UNKNOWN : Failure.Kind.REJECTED,
                "no answer"));
      } else if (key.setting().isList()
          && !Stream.of(requireNonNullElse(change.value(), "").split(",", -1))
              .allMatch(entry -> entry.strip().matches("\\*|(\\d+:\\d+)?"))) {
        failures.put(key, new Failure(Failure.Kind.REJECTED, "not a list of pairs"));
      }
    }
    // One refusal fails all the changes of its topic or broker.
    for (var refused : Map.copyOf(failures).entrySet()) {
      changes.stream()
          .map(SettingChange::key)
          .filter(key -> key.owner().equals(refused.getKey().owner()))
          .forEach(key -> failures.putIfAbsent(key, refused.getValue()));
    }
    return failures;
  }

  private boolean mayConfigure(String topic) {
    return !withoutConfigAcl.contains(topic) && !withoutAnyAcl.contains(topic);
  }

  @Override
  public boolean mayReassign() {
    return true;
  }

  public Map<PartitionId, Failure> reassign(Map<PartitionId, Replicas> targets) {
    return reassign(targets, Set.of());
  }

  @Override
  public Map<PartitionId, Failure> reassign(
      Map<PartitionId, Replicas> targets, Set<PartitionId> keepingFactor) {
    return each(
        targets.keySet(),
        partition ->
            racks.keySet().containsAll(targets.get(partition.id).toList())
                && Collections.disjoint(disks.cordoned, targets.get(partition.id).toList())
                && !(modern
                    && keepingFactor.contains(partition.id)
                    && partition.replicas.minus(partition.removing).size()
                        != targets.get(partition.id).size()),
        partition -> {
          int threshold = elrThreshold(partition);
          partition.submit(targets.get(partition.id), threshold, modern);
          completeIfReady(partition, threshold);
        });
  }

  @Override
  public Map<PartitionId, Failure> cancel(Set<PartitionId> partitions) {
    return each(
        partitions,
        partition ->
            partition.moving()
                && !partition.described(modern).isr().minus(partition.adding).isEmpty(),
        partition -> partition.cancel(elrThreshold(partition)));
  }

  @Override
  public Map<PartitionId, Failure> electPreferredLeaders(Collection<PartitionId> partitions) {
    return each(
        partitions,
        partition -> partition.isr.contains(partition.replicas.first()),
        SimPartition::elect);
  }

  private Map<PartitionId, Failure> each(
      Collection<PartitionId> ids, Predicate<SimPartition> valid, Consumer<SimPartition> change) {
    Map<PartitionId, Failure> failures = new HashMap<>();
    for (PartitionId id : ids) {
      SimPartition partition = partition(id);
      if (partition == null || !valid.test(partition)) {
        failures.put(id, new Failure(Failure.Kind.REJECTED, "not possible now"));
      } else {
        change.accept(partition);
        touch(partition);
      }
    }
    return failures;
  }

  @Override
  public void close() {}
}
