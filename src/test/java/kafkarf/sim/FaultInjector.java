package kafkarf.sim;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;

/** What the world does to the cluster while the tool runs. */
final class FaultInjector {
  static final int ALL_KINDS = 15;

  /** The first few only stop and start brokers, and move leaders. */
  static final int OUTAGES = 3;

  /** With the next few, followers fall behind, disks fill, and topics go or grow. */
  static final int LEAVING_SETTINGS = 7;

  private final SimCluster cluster;
  private final Referee referee;
  private final Plan plan;
  private final Random random;
  private final Consumer<String> log;

  /** Each seed draws from a few kinds only, so that some runs go deep into each. */
  private final List<Integer> kinds;

  private int serial;

  FaultInjector(
      Scenario scenario, int firstKinds, Referee referee, Random random, Consumer<String> log) {
    cluster = scenario.cluster();
    plan = scenario.plan();
    this.referee = referee;
    this.random = random;
    this.log = log;
    kinds = IntStream.range(0, firstKinds).filter(kind -> random.nextInt(3) == 0).boxed().toList();
  }

  void inject() {
    if (kinds.isEmpty() || cluster.topics.isEmpty()) {
      return;
    }
    SimPartition partition =
        random.nextBoolean() && !cluster.unsettled.isEmpty()
            ? any(cluster.unsettled)
            : any(cluster.partitions());
    int broker = any(cluster.racks.keySet());
    switch (any(kinds)) {
      case 0, 1 -> toggleBroker(cluster.down.size() > 1 ? any(cluster.down) : broker);
      case 2 -> moveLeader(partition);
      case 3 -> shrinkIsr(partition);
      case 4 ->
          log.accept(
              "the disk of broker "
                  + broker
                  + (cluster.disks.full.remove(broker) || !cluster.disks.full.add(broker)
                      ? " has room again"
                      : " fills"));
      case 5 -> deleteTopic(partition.id.topic());
      case 6 -> addPartition(partition.id.topic());
      case 7 -> reassign(partition);
      case 8 ->
          set(
              SettingKey.of(
                  random.nextBoolean() ? Setting.LEADER_RATE : Setting.FOLLOWER_RATE, broker),
              random.nextBoolean() ? null : Integer.toString(3_000_000 + ++serial));
      case 9 ->
          changeList(
              new SettingKey(
                  random.nextBoolean() ? Setting.LEADER_REPLICAS : Setting.FOLLOWER_REPLICAS,
                  partition.id.topic()));
      case 10 -> crash(broker);
      case 11 -> changeWrites();
      case 12 -> changeOwn(Setting.MIN_ISR, partition, "1", "2", "3");
      case 13 -> changeOwn(Setting.UNCLEAN_ELECTION, partition, "true", "false");
      default -> cancel(partition);
    }
  }

  /** Sets a topic's override to one of these values, or deletes it. */
  private void changeOwn(Setting setting, SimPartition partition, String... values) {
    int choice = random.nextInt(values.length + 1);
    set(
        new SettingKey(setting, partition.id.topic()),
        choice < values.length ? values[choice] : null);
  }

  private void changeWrites() {
    if (cluster.partitions().stream().filter(partition -> partition.log.writes > 0).count() < 6) {
      SimPartition partition = Scenario.writeToAny(cluster, random);
      log.accept("the writes to " + partition.id + " change to " + partition.log.writes);
    }
  }

  private void toggleBroker(int broker) {
    log.accept("broker " + broker + (cluster.isAlive(broker) ? " stops" : " starts"));
    if (!cluster.isAlive(broker)) {
      cluster.start(broker);
    } else {
      cluster.stop(broker);
    }
    referee.disturbedEverything();
  }

  private void crash(int broker) {
    if (cluster.down.size() + cluster.crashedAt.size() > 1) {
      toggleBroker(any(cluster.down.isEmpty() ? cluster.crashedAt.keySet() : cluster.down));
    } else if (cluster.isAlive(broker)) {
      log.accept("broker " + broker + " crashes");
      cluster.crash(broker);
    }
  }

  private void moveLeader(SimPartition partition) {
    if (partition.hasLeader()) {
      partition.leader = any(partition.isr.toList());
      cluster.touch(partition);
      referee.disturbedEverything();
      log.accept("the leader moves: " + partition);
    }
  }

  private void shrinkIsr(SimPartition partition) {
    int broker = any(partition.replicas.toList());
    if (broker != partition.leader && !partition.stuck.remove(broker)) {
      cluster.fallBehind(partition, broker);
    }
    cluster.touch(partition);
    referee.disturbed(partition.id.topic());
    log.accept("followers " + partition.stuck + " are stuck: " + partition);
  }

  private void deleteTopic(String name) {
    if (random.nextInt(4) == 0) {
      List<Replicas> lists =
          cluster.topics.get(name).partitions().stream().map(SimPartition::target).toList();
      cluster.delete(name);
      if (random.nextBoolean()) {
        cluster.create(name, lists, () -> 0);
      }
      referee.disturbed(name);
      log.accept(
          "topic " + name + (cluster.topics.containsKey(name) ? " is recreated" : " is deleted"));
    }
  }

  private void addPartition(String name) {
    cluster.addPartition(
        name,
        Scenario.anyList(
            cluster, cluster.topics.get(name).partitions().get(0).target().size(), random),
        0);
    referee.disturbed(name);
    log.accept("topic " + name + " gains a partition");
  }

  private void reassign(SimPartition partition) {
    Replicas target =
        plan.moves().stream()
            .filter(move -> move.id().equals(partition.id) && random.nextBoolean())
            .map(Move::to)
            .findFirst()
            .orElse(Scenario.anyList(cluster, partition.target().size(), random));
    if (partition.hasLeader()) {
      referee.meddled(partition);
      if (partition.moving()) {
        cluster.cancel(Set.of(partition.id));
      }
      if (!partition.moving()) {
        cluster.reassign(Map.of(partition.id, target));
      }
      log.accept("somebody reassigns to " + target + ": " + partition);
    }
  }

  private void cancel(SimPartition partition) {
    if (partition.moving() && cluster.cancel(Set.of(partition.id)).isEmpty()) {
      referee.disturbed(partition.id.topic());
      log.accept("somebody cancels: " + partition);
    }
  }

  private void changeList(SettingKey key) {
    String now = cluster.setting(key);
    String entry = ++serial + ":95";
    int how = random.nextInt(4);
    boolean appendable = now != null && !now.isEmpty() && !now.equals("*");
    set(
        key,
        switch (how) {
          case 0 -> null;
          case 1 -> "*";
          case 2 -> entry;
          default -> appendable ? now + "," + entry : entry;
        });
  }

  void set(SettingKey key, String value) {
    if (!key.setting().isRate() || cluster.isAlive(key.broker())) {
      referee.somebodySet(key, value);
      cluster.set(key, value);
      log.accept("somebody sets the " + key + " to " + value);
    }
  }

  /**
   * Ends every fault, as an operator would, with an unclean election where somebody else stranded a
   * partition.
   */
  void heal() {
    log.accept("the faults stop");
    cluster.racks.keySet().forEach(cluster::start);
    cluster.disks.full.clear();
    cluster.partitions().stream()
        .filter(
            partition -> !partition.hasLeader() && partition.elr.countIn(partition.replicas) == 0)
        .forEach(partition -> partition.elr = partition.replicas.minus(partition.adding));
    referee.disturbedEverything();
  }

  private <T> T any(Collection<T> items) {
    return List.copyOf(items).get(random.nextInt(items.size()));
  }
}
