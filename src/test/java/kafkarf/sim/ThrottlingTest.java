package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Preview;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.Seeded;
import kafkarf.lab.SilentOperator;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.SlowedReplicas;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.run.MemoryStore;
import kafkarf.run.Signals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs under writes, on the simulator's clock. */
class ThrottlingTest extends SilentOperator {
  private static final long MB = 1_000_000;
  private static final PartitionId T0 = new PartitionId("t", 0);

  private final SimCluster cluster =
      new SimCluster(true, LocalCluster.FOUR_IN_THREE_RACKS, 0, new Random(1));
  private MemoryStore records = new MemoryStore(Records.NONE);
  private Forecast forecast;
  private Consumer<Progress> eachStep = progress -> {};
  private final List<Event> events = new ArrayList<>();

  /** The plan that adds some brokers to every partition of t. */
  private MemoryPlan adding(int... brokers) {
    ClusterState state = cluster.read();
    List<Move> moves =
        state.topic("t").partitions().stream()
            .map(
                p ->
                    new Move(
                        new PartitionId("t", p.index()),
                        p.source(),
                        p.source().plus(Replicas.of(brokers))))
            .toList();
    return new MemoryPlan(
        Plan.of(state, moves, Staging.DEFAULT.stages(state, moves), new TreeMap<>()),
        records,
        Signals.NONE);
  }

  private void create(
      String topic, int partitions, Replicas list, long size, long writes, SimLog.Cleanup cleanup) {
    cluster.create(topic, Collections.nCopies(partitions, list), () -> size);
    write(topic, writes, cleanup);
  }

  private void write(String topic, long writes, SimLog.Cleanup cleanup) {
    cluster.topics.get(topic).partitions().forEach(p -> cluster.write(p.id, writes, cleanup));
  }

  private RunResult execute(MemoryPlan plan, long throttle) {
    return execute(plan, throttle, RunOptions.Stop.NEVER);
  }

  private RunResult execute(MemoryPlan plan, long throttle, RunOptions.Stop stop) {
    return execute(plan, throttle, stop, Set.of());
  }

  private RunResult execute(
      MemoryPlan plan, long throttle, RunOptions.Stop stop, Set<Guard> allowed) {
    Limits limits = new Limits(throttle, 1000, 200, 85, MinIsrHold.NEVER);
    return plan.change(
        new ChangeRequest(Direction.FORWARD, last -> limits, allowed, stop, 60_000, Set.of()),
        cluster,
        cluster,
        this);
  }

  private List<Event> eventsOf(Event.Kind kind) {
    return events.stream().filter(event -> event.kind() == kind).toList();
  }

  @Test
  void theBusiestLinkHasNinetySecondsOfBacklogHoweverFarItsCopiesHaveCome() {
    create("t", 400, Replicas.of(1), 4 * MB, 0, SimLog.Cleanup.NONE);
    List<Long> backlogs = new ArrayList<>();
    eachStep =
        progress -> {
          if (progress.done() > 50 && progress.done() < 300) {
            backlogs.add(
                cluster.unsettled.stream()
                    .flatMap(partition -> partition.copied.values().stream())
                    .mapToLong(copied -> 4 * MB - copied.longValue())
                    .sum());
          }
        };
    assertThat(execute(adding(2), 2 * MB).isComplete()).isTrue();
    assertThat(backlogs)
        .isNotEmpty()
        .allSatisfy(bytes -> assertThat(bytes / (2 * MB)).isBetween(80L, 95L));
  }

  @Test
  void aLeaderWithLittleToSendWaitsWhileTheBusiestNeedsItsShareOfTheReceivers() {
    List<Replicas> lists = new ArrayList<>(Collections.nCopies(30, Replicas.of(1)));
    lists.addAll(Collections.nCopies(10, Replicas.of(4)));
    cluster.create("t", lists, () -> 4 * MB);
    Set<Integer> firstLeaders = new HashSet<>();
    eachStep =
        progress -> {
          if (progress.bytesDone() < 20 * MB) {
            cluster.unsettled.forEach(partition -> firstLeaders.add(partition.leader));
          }
        };
    assertThat(execute(adding(2), 2 * MB).isComplete()).isTrue();
    assertThat(firstLeaders).containsExactly(1);
    assertThat(cluster.now() / 1000).isLessThan(160 / 2 + 8);
  }

  @ParameterizedTest
  @EnumSource(SimLog.Cleanup.class)
  void warmPartitionsGoAFewAtATimeAndTheForecastHolds(SimLog.Cleanup cleanup) {
    create("t", 12, Replicas.of(1), 40 * MB, 250_000, cleanup);
    cluster.sleep(19_000);
    eachStep = progress -> assertThat(progress.moving()).isLessThanOrEqualTo(2);
    assertThat(execute(adding(2), 2 * MB).isComplete()).isTrue();
    assertThat(eventsOf(Event.Kind.STALLED)).isEmpty();
    assertThat(forecast.writeRate()).isCloseTo(3 * MB, withinPercentage(5));
    assertThat(forecast.seconds()).isCloseTo(cluster.now() / 1000 - 19, withinPercentage(20));
  }

  @ParameterizedTest
  @CsvSource({"NONE, 10000", "RETENTION, 10000", "RETENTION, 300", "COMPACTION, 1700"})
  void oneThatCannotCatchUpIsHeldWithAThrottleThatWorks(SimLog.Cleanup cleanup, long cleanupEvery) {
    create("t", 1, Replicas.of(1, 2, 3), 20 * MB, 1_500_000, cleanup);
    cluster.partition(T0).log.cleanupEvery = cleanupEvery;
    MemoryPlan plan = adding(4);
    RunResult held = execute(plan, 4 * MB);
    assertThat(eventsOf(Event.Kind.STARTED)).isEmpty();
    assertThat(held.progress().secondsLeft()).isNull();
    assertThat(held.throttleNeeded()).isBetween(6_000_000L, 7_200_000L);
    assertThat(execute(plan, held.throttleNeeded()).isComplete()).isTrue();
  }

  @Test
  void anotherTopicsListIsNamedAndItsWritesAreCounted() {
    create("t", 1, Replicas.of(1), 20 * MB, 0, SimLog.Cleanup.NONE);
    create("busy", 1, Replicas.of(1, 3, 4), MB, 600_000, SimLog.Cleanup.NONE);
    cluster.set(new SettingKey(Setting.LEADER_REPLICAS, "busy"), "*");
    MemoryPlan plan = adding(2);
    RunResult held = execute(plan, MB);
    assertThat(forecast.sharing()).containsExactly("busy");
    assertThat(held.throttleNeeded()).isEqualTo(1_800_000);
    assertThat(execute(plan, held.throttleNeeded()).isComplete()).isTrue();
  }

  @Test
  void theLaggingFollowersOfAnotherTopicsListAreCountedToo() {
    create("t", 1, Replicas.of(1), 20 * MB, 400_000, SimLog.Cleanup.NONE);
    create("busy", 1, Replicas.of(1, 3, 4), 100_000 * MB, 600_000, SimLog.Cleanup.NONE);
    cluster.set(new SettingKey(Setting.LEADER_REPLICAS, "busy"), "*");
    SimPartition busy = cluster.partition(new PartitionId("busy", 0));
    for (int follower : List.of(3, 4)) {
      busy.leaveIsr(follower, 1);
      busy.copied.put(follower, 0.0);
    }
    cluster.touch(busy);
    MemoryPlan plan = adding(2);
    RunResult held = execute(plan, MB);
    assertThat(held.throttleNeeded()).isEqualTo(2_400_000);
    assertThat(execute(plan, held.throttleNeeded()).isComplete()).isTrue();
  }

  @Test
  void replicasThatHaveJustLandedOnAListOfStarCountAgainstTheNextCopy() {
    create("t", 2, Replicas.of(1), 5 * MB, 160_000, SimLog.Cleanup.NONE);
    cluster.set(new SettingKey(Setting.LEADER_REPLICAS, "t"), "*");
    MemoryPlan plan = adding(2, 3, 4);
    RunResult held = execute(plan, MB);
    assertThat(held.progress().done()).isEqualTo(1);
    assertThat(cluster.reassignments()).isEmpty();
    assertThat(execute(plan, held.throttleNeeded()).isComplete()).isTrue();
  }

  @Test
  void theAdvisedThrottleCoversTheReplicasThatAListOfStarWillGain() {
    create("t", 4, Replicas.of(1), 5 * MB, MB, SimLog.Cleanup.RETENTION);
    cluster.set(new SettingKey(Setting.LEADER_REPLICAS, "t"), "*");
    MemoryPlan plan = adding(2);
    RunResult held = execute(plan, MB);
    assertThat(held.throttleNeeded()).isEqualTo(6 * MB);
    assertThat(execute(plan, held.throttleNeeded()).isComplete()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(SimLog.Cleanup.class)
  void aCopyWhoseBacklogDoesNotFallIsAStallThoughBytesAreCopied(SimLog.Cleanup cleanup) {
    create("t", 1, Replicas.of(1), 50 * MB, MB, cleanup);
    cluster.wireSpeed = 800_000;
    RunResult result = execute(adding(2), 10 * MB);
    assertThat(result.why().name()).isEqualTo(StopReason.Name.WAITED_TOO_LONG);
    assertThat(result.progress().stalls())
        .map(Stall::cause)
        .containsExactly(Stall.Cause.NOT_CATCHING_UP);
    assertThat(result.progress().secondsLeft()).isNull();
    assertThat(cluster.now()).isLessThan(120_000);
  }

  @Test
  void copiesThatJamALinkWhenWritesRiseMakeWayForEachOther() {
    create("t", 12, Replicas.of(1), 30 * MB, 0, SimLog.Cleanup.NONE);
    eachStep =
        progress -> {
          if (progress.moving() == 12) {
            write("t", 250_000, SimLog.Cleanup.RETENTION);
          }
        };
    assertThat(execute(adding(2), 2 * MB).isComplete()).isTrue();
    assertThat(
            eventsOf(Event.Kind.CANCELLED).stream()
                .mapToInt(event -> event.partitions().size())
                .sum())
        .isBetween(6, 10);
  }

  @Test
  void aLeaderWithALaggingOldFollowerListsNeitherThatPartitionNorStartsAnother() {
    create("t", 3, Replicas.of(1, 2), 10 * MB, 0, SimLog.Cleanup.NONE);
    SimPartition lagging = cluster.partition(T0);
    cluster.fallBehind(lagging, 2);
    List<Integer> besideIt = new ArrayList<>();
    eachStep =
        progress -> {
          if (lagging.moving()) {
            besideIt.add(cluster.reassignments().size() - 1);
            assertThat(cluster.throttle(lagging, 1, true)).isNull();
            assertThat(cluster.throttle(lagging, 3, false)).isEqualTo(MB);
          }
        };
    assertThat(execute(adding(3), MB).progress().done()).isEqualTo(2);
    assertThat(besideIt).containsOnly(0);
  }

  @Test
  void statusNamesSomebodysThrottleThatKeepsAFinishedRunFromBeingDone() {
    create("t", 1, Replicas.of(1, 2), MB, 0, SimLog.Cleanup.NONE);
    MemoryPlan plan = adding(3);
    assertThat(execute(plan, MB).isComplete()).isTrue();
    SettingKey list = new SettingKey(Setting.LEADER_REPLICAS, "t");
    cluster.set(list, "*");
    cluster.set(SettingKey.of(Setting.LEADER_RATE, 1), "1000");
    SimPartition lagging = cluster.partition(T0);
    lagging.leaveIsr(2, 1);
    lagging.copied.put(2, 0.0);
    cluster.touch(lagging);
    assertThat(execute(plan, MB).why()).isEqualTo(StopReason.DEGRADED);
    assertThat(plan.status(cluster).slowed())
        .containsExactly(new SlowedReplicas(list, List.of(T0), false, null));
    cluster.set(list, null);
    cluster.set(SettingKey.of(Setting.LEADER_RATE, 1), null);
    assertThat(execute(plan, MB).isComplete()).isTrue();
  }

  @Test
  void aRateThatAnotherReassignmentUsesIsNamedInPlaceOfOurThrottle() {
    create("t", 1, Replicas.of(1, 4), 5 * MB, 600_000, SimLog.Cleanup.RETENTION);
    create("other", 1, Replicas.of(1), 100_000 * MB, 0, SimLog.Cleanup.NONE);
    MemoryPlan plan = adding(2);
    SettingKey rate = SettingKey.of(Setting.LEADER_RATE, 1);
    cluster.set(rate, Long.toString(MB));
    cluster.reassign(Map.of(new PartitionId("other", 0), Replicas.of(1, 3)));
    Set<Guard> allowed = Set.of(Guard.OTHER_REASSIGNMENTS);
    RunResult held = execute(plan, MB, RunOptions.Stop.NEVER, allowed);
    assertThat(held.throttleNeeded()).isNull();
    Stall.Need need = held.progress().stalls().get(0).need();
    assertThat(need).isEqualTo(new Stall.Need(rate, 1_800_000));
    cluster.set(rate, Long.toString(need.bytesPerSecond()));
    assertThat(execute(plan, MB, RunOptions.Stop.NEVER, allowed).isComplete()).isTrue();
  }

  @Test
  void aRateThatSomebodyLowersStandsAndIsNamedAsTheCause() {
    create("t", 1, Replicas.of(1), 50 * MB, 500_000, SimLog.Cleanup.NONE);
    SettingKey rate = SettingKey.of(Setting.FOLLOWER_RATE, 2);
    eachStep =
        progress -> {
          if (progress.moving() > 0) {
            cluster.set(rate, "100000");
          }
        };
    MemoryPlan plan = adding(2);
    RunResult result = execute(plan, 5 * MB);
    assertThat(result.standing()).isEqualTo(Map.of(rate, "100000"));
    assertThat(result.throttleNeeded()).isNull();
    Stall stall = result.progress().stalls().get(0);
    assertThat(stall.cause()).isEqualTo(Stall.Cause.OUTGROWS_THEIR_RATE);
    eachStep = progress -> {};
    cluster.set(stall.need().rate(), Long.toString(stall.need().bytesPerSecond()));
    assertThat(
            execute(plan, 5 * MB, RunOptions.Stop.NEVER, Set.of(Guard.CHANGED_RATES)).isComplete())
        .isTrue();
  }

  /** Seeds, each with a network that is faster or slower than the throttle. */
  static Stream<Arguments> windows() {
    return (Seeded.MANY ? LongStream.rangeClosed(1, 7) : LongStream.of(1, 6))
        .mapToObj(seed -> Arguments.of(seed, seed <= 5 ? 1e9 : 2e6));
  }

  @ParameterizedTest
  @MethodSource("windows")
  @Seeded
  void aChangeWindowIsNeitherOverrunNorThrownAway(long seed, double wireSpeed) {
    Random random = new Random(seed);
    cluster.wireSpeed = wireSpeed;
    cluster.create(
        "t",
        IntStream.range(0, 400).mapToObj(p -> Replicas.of(1 + p % 2)).toList(),
        () -> (long) Math.exp(17 + random.nextGaussian()) % (80 * MB));
    write("t", 5_000, SimLog.Cleanup.RETENTION);
    long window = 900_000;
    RunResult result =
        execute(adding(3, 4), 5 * MB, new RunOptions.Stop(RunOptions.NO_STOP, window, false));
    assertThat(result.why()).isEqualTo(StopReason.NO_TIME_LEFT);
    assertThat(result.borrowed()).isEmpty();
    assertThat(cluster.now()).isLessThanOrEqualTo(window);
    assertThat((double) result.progress().bytesDone())
        .isGreaterThan(0.8 * 2 * Math.min(wireSpeed, 5 * MB) * 900);
  }

  @Override
  public boolean approve(Preview preview) {
    forecast = preview.preflight().forecast();
    return true;
  }

  @Override
  public void event(Event event) {
    events.add(event);
  }

  @Override
  public void progress(Supplier<Progress> progress, Set<SettingKey> borrowed) {
    assertThat(cluster.now()).as("simulated time").isLessThan(3_600_000);
    eachStep.accept(progress.get());
  }
}
