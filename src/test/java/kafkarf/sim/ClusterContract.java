package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import kafkarf.model.Broker;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Reassignment;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.NotedRates;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.run.Cluster;
import org.junit.jupiter.api.Test;

/**
 * What the tool relies on Kafka for. It runs against the simulator and against real brokers, so
 * that the two cannot drift apart. Brokers 1 to 4 are in racks a, b, c and a.
 */
public abstract class ClusterContract {
  private static final long LARGE = 8_000_000;
  private static final PartitionId T0 = new PartitionId("t", 0);

  protected abstract Cluster cluster();

  /** Kafka 4 or later. */
  protected abstract boolean modern();

  /** Creates topic t with one partition. */
  protected abstract void create(Replicas list, long size);

  protected abstract void stop(int broker);

  /** kill -9, without waiting for the cluster to notice. */
  protected abstract void crash(int broker);

  protected abstract void startAll();

  protected abstract boolean acceptsWrite();

  /** Writes this many bytes a second to t, until the test ends. */
  protected abstract void write(long bytesPerSecond);

  protected abstract void await(String what, Callable<Boolean> condition);

  private Partition partition() {
    return cluster().topics(List.of("t")).get("t").partition(0);
  }

  private void awaitRest(int... list) {
    await(
        "t-0 rests on " + Arrays.toString(list),
        () ->
            cluster().reassignments().isEmpty()
                && partition().replicas().equals(Replicas.of(list)));
  }

  private void submit(int... list) {
    assertThat(cluster().reassign(Map.of(T0, Replicas.of(list)), Set.of())).isEmpty();
  }

  private Reassignment move() {
    return cluster().reassignments().get(T0);
  }

  private void set(SettingKey key, String value) {
    assertThat(cluster().alter(List.of(new SettingChange(key, value)))).isEmpty();
    await(key + " shows", () -> Objects.equals(value, read(key).own()));
  }

  private SettingValue read(SettingKey key) {
    return cluster()
        .settings(List.of("t"), key.setting().isRate() ? List.of(key.broker()) : List.of())
        .get(key);
  }

  /** Makes a copy from this broker to any other take minutes. */
  private void crawl(int leader) {
    set(new SettingKey(Setting.LEADER_REPLICAS, "t"), "0:" + leader);
    set(SettingKey.of(Setting.LEADER_RATE, leader), "1000");
  }

  @Test
  void aRaiseIsListedUntilItsReplicaHasCaughtUpAndProgressShowsInItsSize() {
    create(Replicas.of(1), LARGE);
    crawl(1);
    submit(1, 2);
    assertThat(move())
        .isEqualTo(new Reassignment(Replicas.of(1, 2), Replicas.of(2), Replicas.NONE));
    await("the new replica has a size", () -> cluster().logDirs(List.of(2)).sizeOn(2, T0) >= 0);
    LogDirs logs = cluster().logDirs(List.of(1, 2));
    assertThat(logs.sizeOn(2, T0)).isLessThan(logs.sizeOn(1, T0));
    set(SettingKey.of(Setting.LEADER_RATE, 1), null);
    awaitRest(1, 2);
    await("both are in sync", () -> partition().isr().size() == 2);
  }

  @Test
  void aNoteThrottlesNothingAndIsWrittenWithItsTopicsOtherSettingsOrNotAtAll() {
    create(Replicas.of(1), LARGE);
    SettingKey list = new SettingKey(Setting.FOLLOWER_REPLICAS, "t");
    SettingKey minIsr = new SettingKey(Setting.MIN_ISR, "t");
    Note note = new Note(new Note.MinIsr(1, 2, false), 1, null, Map.of(), NotedRates.NONE);
    String pairs = String.join(",", note.pairs());
    assertThat(
            cluster()
                .alter(
                    List.of(new SettingChange(minIsr, "1"), new SettingChange(list, pairs + ",x"))))
        .containsOnlyKeys(minIsr, list);
    set(SettingKey.of(Setting.FOLLOWER_RATE, 2), "1000");
    assertThat(read(minIsr).own()).isNull();

    assertThat(
            cluster()
                .alter(List.of(new SettingChange(minIsr, "1"), new SettingChange(list, pairs))))
        .isEmpty();
    await("the note shows", () -> note.equals(Note.in(ThrottleList.parse(read(list).own()))));
    await("the hold shows", () -> "1".equals(read(minIsr).own()));
    // Its first pair reads like an entry for partition 1, and this one for partition 0.
    set(list, pairs + ",0:2010500000");
    submit(1, 2);
    awaitRest(1, 2);
  }

  private long size(int broker) {
    return cluster().logDirs(List.of(broker)).sizeOn(broker, T0);
  }

  private void awaitWritten(long bytes) {
    long goal = size(1) + bytes;
    await(bytes + " more bytes are written", () -> size(1) >= goal);
  }

  @Test
  void aLeadersQuotaIsChargedForTheFollowersInSyncAndHoldsBackAnOldOneThatIsNot() {
    create(Replicas.of(1, 2, 3), LARGE);
    SettingKey list = new SettingKey(Setting.LEADER_REPLICAS, "t");
    set(list, "0:1");
    set(SettingKey.of(Setting.LEADER_RATE, 1), "1200000");
    write(1_000_000);
    awaitWritten(6_000_000);
    submit(1, 2, 3, 4);
    // Whenever a busy machine holds up the writer, the quota is free. So one stretch has to do.
    await(
        "the copy gets only what is left of a rate above the writes",
        () -> {
          long written = size(1);
          long copied = Math.max(0, size(4));
          awaitWritten(4_000_000);
          return size(4) - copied < (size(1) - written) / 2;
        });

    set(SettingKey.of(Setting.LEADER_RATE, 1), "300000");
    stop(2);
    // A follower that returns within replica.lag.time.max.ms, 30 s, holds up acks=all writes for
    // the rest of that time, and so frees the quota.
    awaitWritten(30_000_000);
    startAll();
    awaitWritten(3_000_000);
    assertThat(partition().isr().toList()).containsExactlyInAnyOrder(1, 3);
    set(list, null);
    await("all are in sync", () -> partition().isr().size() == 4);
    LogOffsets.Range offsets = cluster().offsets(List.of(T0)).get(T0);
    assertThat(offsets.earliest()).isZero();
    assertThat(offsets.latest()).isGreaterThan(1000);
  }

  @Test
  void inMidMoveTheTargetComesFirstAndACancelKeepsItsOrder() {
    create(Replicas.of(3, 4, 1), LARGE);
    crawl(3);
    submit(2, 1, 3);
    assertThat(move().replicas()).isEqualTo(Replicas.of(2, 1, 3, 4));
    assertThat(cluster().cancel(Set.of(T0))).isEmpty();
    awaitRest(1, 3, 4);
    assertThat(cluster().cancel(Set.of(T0)).get(T0).kind()).isEqualTo(Failure.Kind.REJECTED);
  }

  @Test
  void retargetingInFlightLosesTheListToReturnTo() {
    create(Replicas.of(3, 1), LARGE);
    crawl(3);
    submit(3, 1, 2);
    submit(3, 1, 4);
    cluster().cancel(Set.of(T0));
    awaitRest(3, 1, 2);
  }

  @Test
  void submittingTheOriginalListCancelsARaiseOnlyBeforeKafka4() {
    create(Replicas.of(1), LARGE);
    crawl(1);
    submit(1, 2);
    submit(1);
    if (modern()) {
      assertThat(move())
          .isEqualTo(new Reassignment(Replicas.of(1, 2), Replicas.of(2), Replicas.of(2)));
      cluster().cancel(Set.of(T0));
    }
    awaitRest(1);
  }

  @Test
  void aRaiseStopsWritesThatReliedOnTheCapUnlessMinIsrIsHeld() {
    create(Replicas.of(1), LARGE);
    SettingKey minIsr = new SettingKey(Setting.MIN_ISR, "t");
    set(minIsr, "2");
    assertThat(read(minIsr)).isEqualTo(new SettingValue("2", "1"));
    assertThat(acceptsWrite()).isTrue();
    crawl(1);
    submit(1, 2);
    await("writes are refused", () -> !acceptsWrite());
    set(minIsr, "1");
    await("writes are accepted", this::acceptsWrite);
  }

  @Test
  void loweringBelowMinIsrLeavesTheDroppedReplicasEligibleUntilTheListIsSubmittedAgain() {
    create(Replicas.of(1, 2), 0);
    set(new SettingKey(Setting.MIN_ISR, "t"), "2");
    submit(1);
    awaitRest(1);
    await(
        "the ELR shows", () -> partition().elr().equals(modern() ? Replicas.of(2) : Replicas.NONE));
    submit(1);
    await("the ELR is empty", () -> partition().elr().isEmpty());
  }

  @Test
  void aRequestIsAnsweredPartitionByPartitionAndDroppingTheLeaderElectsTheFirst() {
    create(Replicas.of(1, 2, 3), 0);
    PartitionId absent = new PartitionId("t", 7);
    assertThat(cluster().reassign(Map.of(T0, Replicas.of(1, 99)), Set.of())).containsOnlyKeys(T0);
    assertThat(cluster().reassign(Map.of(T0, Replicas.of(3, 2), absent, Replicas.of(1)), Set.of()))
        .containsOnlyKeys(absent);
    awaitRest(3, 2);
    await("broker 3 leads", () -> partition().leader() == 3);
    assertThat(cluster().topics(List.of("t", "absent"))).containsOnlyKeys("t");
  }

  @Test
  void aMoveThatIsMeantToKeepTheFactorCannotChangeItWhereTheBrokersKnowHow() {
    create(Replicas.of(1, 2), 0);
    assertThat(cluster().reassign(Map.of(T0, Replicas.of(2, 1)), Set.of(T0))).isEmpty();
    awaitRest(2, 1);
    assertThat(cluster().reassign(Map.of(T0, Replicas.of(2)), Set.of(T0)).values())
        .extracting(Failure::kind)
        .isEqualTo(modern() ? List.of(Failure.Kind.REJECTED) : List.of());
  }

  @Test
  void movesWaitForAStoppedBrokerExceptToDropIt() {
    create(Replicas.of(1, 2, 4), 0);
    stop(4);
    await("broker 4 has left the ISR", () -> !partition().isr().contains(4));
    assertThat(cluster().members().brokers().stream().filter(broker -> broker.id() == 4))
        .isEqualTo(modern() ? List.of(Broker.of(4, "a", false)) : List.of());

    submit(1, 4);
    assertThat(move().removing())
        .as("dropping an in-sync replica waits for the dead one")
        .isEqualTo(Replicas.of(2));
    cluster().cancel(Set.of(T0));
    submit(1, 4, 2, 3);
    await("the new replica is in sync", () -> partition().isr().contains(3));
    assertThat(move() == null)
        .as("a raise that keeps a dead replica completes")
        .isEqualTo(modern());
    cluster().cancel(Set.of(T0));
    submit(1, 2);
    awaitRest(1, 2);

    submit(1, 2, 4);
    assertThat(move().adding()).isEqualTo(Replicas.of(4));
    startAll();
    awaitRest(1, 2, 4);
  }

  @Test
  void aLeaderlessPartitionAcceptsARaiseThatCannotBeCancelled() {
    create(Replicas.of(4), 0);
    stop(4);
    await("there is no leader", () -> !partition().hasLeader());
    assertThat(partition().isr()).isEqualTo(modern() ? Replicas.NONE : Replicas.of(4));
    assertThat(partition().elr()).isEqualTo(modern() ? Replicas.of(4) : Replicas.NONE);
    submit(4, 1);
    assertThat(cluster().cancel(Set.of(T0)).containsKey(T0)).isEqualTo(modern());
  }

  @Test
  void aPartialCopyIsElectedAndTheLogCutOffOnlyWhileUncleanElectionsAreAllowed() {
    create(Replicas.of(4), 3 * LARGE);
    crawl(4);
    SettingKey unclean = new SettingKey(Setting.UNCLEAN_ELECTION, "t");
    set(unclean, "false");
    submit(4, 1);
    stop(4);
    await("there is no leader", () -> !partition().hasLeader());
    startAll();
    await("broker 4 leads again", () -> partition().leader() == 4 && size(4) >= 3 * LARGE);
    set(unclean, "true");
    stop(4);
    await("the partial copy leads", () -> partition().leader() == 1);
    assertThat(size(1)).isLessThan(3 * LARGE);
  }

  @Test
  void aCrashedBrokerLooksAliveAndMayBeLeftWithTheOnlyCopyButDoesNotAnswer() {
    create(Replicas.of(4, 1), 0);
    crash(4);
    assertThat(cluster().members().brokers()).contains(Broker.of(4, "a", true));
    assertThat(partition().isr().toList()).contains(4);
    submit(4);
    awaitRest(4);
    assertThat(cluster().unresponsive(List.of(1, 4))).containsExactly(4);
    await("there is no leader", () -> !partition().hasLeader());
  }
}
