package kafkarf.sim;

import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import kafkarf.message.ExplainedException;
import kafkarf.model.LogDirs;
import kafkarf.model.PartitionId;
import kafkarf.model.Reassignment;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterException;

/**
 * Stands between the tool and the simulated world, and lets faults in between any two of its
 * effects.
 */
final class FaultyCluster implements Cluster, Clock {
  /** kill -9. */
  static final class Crash extends Error {
    private static final long serialVersionUID = 1;

    Crash() {
      super(null, null, false, false);
    }
  }

  private static final Failure TIMEOUT = new Failure(Failure.Kind.UNKNOWN, "timed out");

  private final SimCluster cluster;
  private final Referee referee;
  private final FaultInjector faults;
  private final Random random;
  private final Consumer<String> log;

  /** Scales every fault's chance; 0 stops them. */
  double faultRate;

  long deadline;

  /** Lets other processes act in the middle of an observation. */
  Runnable beforeRead = () -> {};

  /** Before and after each single write: the settings of one topic or broker, or one move. */
  Runnable beforeWrite = () -> {};

  Runnable afterWrite = () -> {};

  /** Is given the time at which the write was sent. */
  LongConsumer afterLateWrite = sentAt -> {};

  FaultyCluster(
      SimCluster cluster,
      Referee referee,
      FaultInjector faults,
      Random random,
      Consumer<String> log) {
    this.cluster = cluster;
    this.referee = referee;
    this.faults = faults;
    this.random = random;
    this.log = log;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability * faultRate;
  }

  private void between(double crashChance) {
    cluster.sleep(random.nextInt(8));
    referee.checkThrottles();
    Referee.require(cluster.now() < deadline, "the run does not end");
    if (chance(0.012)) {
      faults.inject();
    }
    if (chance(crashChance)) {
      throw new Crash();
    }
  }

  private boolean fault(double probability, String what) {
    boolean happens = chance(probability);
    if (happens) {
      log.accept(what);
      referee.hindered();
    }
    return happens;
  }

  private <T> T read(Supplier<T> call) {
    beforeRead.run();
    between(0.0005);
    if (fault(0.003, "a read times out")) {
      throw new ClusterException("timed out.", "", true);
    }
    return call.get();
  }

  /**
   * Applies a request item by item. Some items fail, and the whole reply may be lost after it was
   * applied.
   */
  private <K> Map<K, Failure> write(Collection<K> items, Function<K, Map<K, Failure>> apply) {
    between(0.02);
    Map<K, Failure> failures = new HashMap<>();
    for (K item : items) {
      beforeWrite.run();
      failures.putAll(
          fault(0.02, "the request fails for " + item) ? Map.of(item, TIMEOUT) : apply.apply(item));
      afterWrite.run();
    }
    if (fault(0.04, "the reply is lost")) {
      items.forEach(item -> failures.put(item, TIMEOUT));
    }
    between(0.02);
    return failures;
  }

  @Override
  public Members members() {
    referee.looking();
    return read(cluster::members);
  }

  @Override
  public Map<PartitionId, Reassignment> reassignments() {
    return read(cluster::reassignments);
  }

  @Override
  public Set<String> topicNames() {
    return read(cluster::topicNames);
  }

  @Override
  public Map<String, Topic> topics(Collection<String> names) {
    return read(() -> cluster.topics(names));
  }

  @Override
  public Map<SettingKey, SettingValue> settings(
      Collection<String> topics, Collection<Integer> brokers) {
    return read(() -> cluster.settings(topics, brokers));
  }

  @Override
  public Map<ReplicaId, Failure> chooseLogDirs(Map<ReplicaId, String> paths) {
    throw new AssertionError("each broker has one directory, so there is none to choose");
  }

  @Override
  public LogDirs logDirs(Collection<Integer> brokers) {
    return read(() -> cluster.logDirs(brokers));
  }

  @Override
  public Map<PartitionId, LogOffsets.Range> offsets(Collection<PartitionId> partitions) {
    return read(() -> cluster.offsets(partitions));
  }

  @Override
  public Set<Integer> unresponsive(Collection<Integer> brokers) {
    between(0.0005);
    return cluster.unresponsive(brokers);
  }

  @Override
  public Map<SettingKey, Failure> alter(List<SettingChange> changes) {
    cluster.call(
        changes.stream()
            .map(SettingChange::key)
            .filter(key -> key.setting().isRate())
            .map(SettingKey::broker)
            .toList());
    // Kafka applies the changes of one topic or broker whole or not at all.
    Map<String, List<SettingChange>> byOwner =
        changes.stream()
            .collect(groupingBy(change -> change.key().owner(), TreeMap::new, Collectors.toList()));
    Map<SettingKey, Failure> failures = new HashMap<>();
    write(
            byOwner.keySet(),
            owner ->
                fault(0.01, "the write to " + owner + " is held up")
                    ? landLate(owner, byOwner.get(owner))
                    : apply(owner, byOwner.get(owner)))
        .forEach(
            (owner, failure) ->
                byOwner.get(owner).forEach(change -> failures.put(change.key(), failure)));
    return failures;
  }

  private Map<String, Failure> apply(String owner, List<SettingChange> changes) {
    Map<SettingKey, Failure> refused = cluster.validate(changes);
    if (!refused.isEmpty()) {
      return Map.of(owner, refused.values().iterator().next());
    }
    for (SettingChange change : changes) {
      refereed(
          "sets the " + change.key() + " to " + change.value(),
          act -> referee.alter(change, act),
          () -> cluster.alter(List.of(change)));
    }
    return Map.of();
  }

  @Override
  public Map<PartitionId, Failure> reassign(
      Map<PartitionId, Replicas> targets, Set<PartitionId> keepingFactor) {
    return write(
        targets.keySet(),
        id ->
            refereed(
                "moves " + cluster.partition(id) + " to " + targets.get(id),
                act -> referee.submit(id, targets.get(id), act),
                () -> cluster.reassign(Map.of(id, targets.get(id)), keepingFactor)));
  }

  @Override
  public Map<PartitionId, Failure> cancel(Set<PartitionId> partitions) {
    return write(
        partitions,
        id ->
            refereed(
                "cancels " + cluster.partition(id),
                act -> referee.cancel(id, act),
                () -> cluster.cancel(Set.of(id))));
  }

  private <K> Map<K, Failure> refereed(
      String what, Consumer<Runnable> judge, Supplier<Map<K, Failure>> act) {
    log.accept("  the tool " + what);
    Map<K, Failure> failures = new HashMap<>();
    judge.accept(() -> failures.putAll(act.get()));
    return failures;
  }

  @Override
  public Map<SettingKey, Failure> validate(List<SettingChange> changes) {
    return cluster.validate(changes);
  }

  @Override
  public boolean mayReassign() {
    return true;
  }

  @Override
  public Map<PartitionId, Failure> electPreferredLeaders(Collection<PartitionId> partitions) {
    return cluster.electPreferredLeaders(partitions);
  }

  @Override
  public void close() {}

  /** Saves through faults. A save that fails may have been made. */
  void save(Runnable write) {
    between(0.002);
    boolean fails = fault(0.002, "the write of run.json fails");
    if (!fails || random.nextBoolean()) {
      write.run();
    }
    if (fails) {
      throw new ExplainedException("cannot write run.json.", "", null);
    }
  }

  /** A broker goes on retrying a forwarded write for a minute after its sender has given up. */
  private Map<String, Failure> landLate(String owner, List<SettingChange> changes) {
    long sentAt = cluster.now();
    cluster.lateWrites.put(
        sentAt + random.nextInt(58_000),
        () -> {
          for (SettingChange change : changes) {
            log.accept("a late write sets the " + change.key() + " to " + change.value());
            referee.landsLate(change.key(), sentAt);
          }
          cluster.alter(changes);
          afterLateWrite.accept(sentAt);
        });
    return Map.of(owner, TIMEOUT);
  }

  @Override
  public long now() {
    return cluster.now();
  }

  @Override
  public void sleep(long millis) {
    cluster.sleep(millis);
    between(0.002);
  }
}
