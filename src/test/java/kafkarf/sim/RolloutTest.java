package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.lab.Intercepted;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.SilentOperator;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.LogDirs;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Timeouts;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Progress;
import kafkarf.run.Cluster;
import kafkarf.run.MemoryStore;
import kafkarf.run.Signals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Single behaviours of a run, on the simulator's clock. */
class RolloutTest extends SilentOperator {
  private final SimCluster cluster =
      new SimCluster(true, LocalCluster.FOUR_IN_THREE_RACKS, 0, new Random(1));
  private final List<Event> events = new ArrayList<>();
  private Cluster seen = cluster;
  private MemoryStore records = new MemoryStore(Records.NONE);
  private long mostBytesDone;
  private Runnable eachStep = () -> {};

  private void create(String name, int partitions, Replicas list, long size) {
    cluster.create(name, Collections.nCopies(partitions, list), () -> size);
  }

  private Plan plan(Staging staging, Replicas target) {
    return plan(staging, from -> target);
  }

  private Plan plan(Staging staging, UnaryOperator<Replicas> target) {
    ClusterState state = cluster.read();
    List<Move> moves =
        state.topic("t").partitions().stream()
            .map(
                p ->
                    new Move(
                        new PartitionId("t", p.index()), p.replicas(), target.apply(p.replicas())))
            .toList();
    return Plan.of(state, moves, staging.stages(state, moves), new TreeMap<>());
  }

  private RunResult run(Plan plan, Direction goal, Limits limits, Guard... allowed) {
    return run(plan, ChangeRequest.toTheEnd(goal, last -> limits, Set.of(allowed), 20_000));
  }

  private RunResult run(Plan plan, ChangeRequest request) {
    return new MemoryPlan(plan, records, () -> null).change(request, seen, cluster, this);
  }

  private RunResult execute(Plan plan, int maxPartitions, Guard... allowed) {
    return run(
        plan,
        Direction.FORWARD,
        new Limits(1_000_000, maxPartitions, maxPartitions, 85, MinIsrHold.NEVER),
        allowed);
  }

  /** The name of the reason that each blocked partition has. */
  private static List<Object> waits(RunResult result) {
    return result.blocked().values().stream().<Object>map(WaitReason::name).toList();
  }

  private List<Integer> sizes(Event.Kind kind) {
    return events.stream()
        .filter(event -> event.kind() == kind)
        .map(event -> event.partitions().size())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMinIsrThatAnotherRunHasJustChangedIsNotTakenFromAStaleRead(boolean stillHeld) {
    create("t", 1, Replicas.of(1), 0);
    SettingKey minIsr = new SettingKey(Setting.MIN_ISR, "t");
    cluster.set(minIsr, "1");
    cluster.lateWrites.put(cluster.now() + 700, () -> cluster.set(minIsr, "2"));
    records.save(
        null,
        new Loans(
            stillHeld ? Map.of(minIsr, new SettingRecord("3", Set.of("2"))) : Map.of(),
            Map.of(),
            Map.of(minIsr, cluster.now())));
    run(
        plan(Staging.DEFAULT, Replicas.of(1, 2)),
        Direction.FORWARD,
        new Limits(1_000_000, 1, 1, 85, MinIsrHold.ALWAYS));
    assertThat(events).map(Event::message).contains("holding min.insync.replicas of t at 1");
  }

  @Test
  void theCanaryAndEachRoundFinishBeforeTheNextButStagesWithinARoundOverlap() {
    create("t", 60, Replicas.of(1), 0);
    assertThat(
            execute(plan(new Staging(true, 10, Long.MAX_VALUE), Replicas.of(1, 2, 3)), 100)
                .outcome())
        .isEqualTo(RunResult.Outcome.COMPLETE);
    assertThat(sizes(Event.Kind.FINISHED)).startsWith(5, 55);
    assertThat(
            events.stream()
                .map(event -> event.kind() + " " + Objects.toString(event.message(), ""))
                .distinct())
        .containsSubsequence(
            "STARTED stage 1",
            "STAGE the canary is done; going on",
            "STARTED stage 2",
            "STARTED stage 7",
            "STAGE round 1 is done; going on",
            "STARTED stage 8");
  }

  @Test
  void emptyPartitionsInFlightAreSharedBetweenTheirLeaders() {
    cluster.create(
        "t", IntStream.range(0, 30).mapToObj(p -> Replicas.of(1 + p / 10)).toList(), () -> 0);
    execute(plan(Staging.DEFAULT, from -> Replicas.of(from.first(), 4)), 6);
    Event first =
        events.stream()
            .filter(event -> event.kind() == Event.Kind.STARTED)
            .findFirst()
            .orElseThrow();
    assertThat(first.partitions().stream().map(id -> 1 + id.partition() / 10).distinct())
        .containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void aCopyThatLosesItsLeaderKeepsItsPlaceOnTheSource() {
    cluster.create("t", List.of(Replicas.of(1), Replicas.of(3)), () -> 30_000_000);
    Plan plan =
        plan(Staging.DEFAULT, from -> from.first() == 1 ? Replicas.of(1, 2) : Replicas.of(3, 1));
    cluster.reassign(Map.of(new PartitionId("t", 0), Replicas.of(1, 2)));
    // Broker 1 is up, but the broker that answers has yet to hear that it leads again.
    tamper(
        "topics",
        () ->
            Map.of(
                "t",
                cluster
                    .topics(Set.of("t"))
                    .get("t")
                    .mapPartitions(
                        p ->
                            p.index() == 0 && cluster.now() < 5_000
                                ? Partition.of(0, Partition.NO_LEADER, p.replicas(), Replicas.NONE)
                                : p)));
    eachStep = () -> assertThat(cluster.reassignments()).hasSizeLessThan(2);
    assertThat(
            run(plan, Direction.FORWARD, new Limits(1_000_000, 10, 1, 85, MinIsrHold.NEVER))
                .outcome())
        .isEqualTo(RunResult.Outcome.COMPLETE);
  }

  @Test
  void copiesThatAreCancelledOrSkippedDoNotCountAsMade() {
    create("t", 2, Replicas.of(1), 100_000_000);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    Limits limits = new Limits(1_000_000, 1, 1, 85, MinIsrHold.NEVER);
    Progress cancelled =
        run(
                plan,
                new ChangeRequest(
                    Direction.FORWARD,
                    last -> limits,
                    Set.of(),
                    new RunOptions.Stop(5_000, RunOptions.NO_STOP, true),
                    20_000,
                    Set.of()))
            .progress();
    assertThat(cancelled.bytesDone()).isZero();
    assertThat(mostBytesDone).isBetween(1L, 10_000_000L);

    eachStep =
        () -> {
          cluster.reassign(Map.of(new PartitionId("t", 1), Replicas.of(1, 3)));
          eachStep = () -> {};
        };
    Progress skipped = execute(plan, 1, Guard.OTHER_REASSIGNMENTS).progress();
    assertThat(skipped.skipped()).isEqualTo(1);
    assertThat(List.of(skipped.bytesDone(), skipped.bytesTotal())).containsOnly(100_000_000L);
  }

  @Test
  void aThrottleListNeverOutgrowsWhatTheProtocolCarries() {
    create("t", 6000, Replicas.of(1), 0);
    assertThat(execute(plan(Staging.DEFAULT, Replicas.of(1, 2, 3)), 10_000).outcome())
        .isEqualTo(RunResult.Outcome.COMPLETE);
    assertThat(sizes(Event.Kind.FINISHED))
        .anyMatch(size -> size > 2000)
        .allMatch(size -> size < 3000);
  }

  @Test
  void aPartitionOutsideThePlanThatFallsUnderMinIsrHoldsBackItsBrokers() {
    create("t", 4, Replicas.of(1), 20_000_000);
    create("other", 1, Replicas.of(2, 4), 0);
    cluster.set(new SettingKey(Setting.MIN_ISR, "other"), "2");
    eachStep = () -> cluster.stop(4);
    RunResult result = execute(plan(Staging.DEFAULT, Replicas.of(1, 2)), 1);
    assertThat(result.outcome()).isEqualTo(RunResult.Outcome.STOPPED);
    assertThat(waits(result)).hasSize(2).containsOnly(Guard.NEIGHBOUR_UNDER_MIN_ISR);
    assertThat(Words.all(result.blocked().values())).allMatch(text -> text.contains("other-0"));
    assertThat(result.borrowed()).isEmpty();
  }

  @Test
  void aFullDiskRefusesAtTheStartAndInMidRunIsNamedAsTheCauseOfTheStall() {
    create("t", 2, Replicas.of(1), 5_000_000);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    cluster.disks.full.add(2);
    assertThatThrownBy(() -> execute(plan, 1))
        .isInstanceOfSatisfying(
            RefusedException.class,
            e ->
                assertThat(e.violations().get(0).toString())
                    .contains("broker 2 would be 100.0% full"));
    assertThat(records.load().run()).isNull();

    cluster.disks.full.clear();
    eachStep =
        () -> cluster.disks.full.addAll(cluster.reassignments().isEmpty() ? Set.of() : Set.of(2));
    assertThat(execute(plan, 2).blocked().values()).containsOnly(Stall.Cause.DISK_FULL.on(2));
    assertThat(stalls(plan)).containsOnly(Stall.Cause.DISK_FULL);
  }

  @Test
  void aNewReplicaThatHasFallenBehindIsWaitedForAndNotCountedAsDone() {
    create("t", 1, Replicas.of(1), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    execute(plan, 1);
    cluster.fallBehind(cluster.partition(new PartitionId("t", 0)), 2);
    RunResult waited = execute(plan, 1);
    assertThat(waits(waited)).containsExactly(WaitReason.Name.COPY_OUT_OF_SYNC);
    assertThat(waited.progress().done()).isZero();

    long backAt = cluster.now() + 15_000;
    eachStep =
        () -> {
          if (cluster.now() >= backAt) {
            cluster.start(2);
          }
        };
    assertThat(execute(plan, 1).outcome()).isEqualTo(RunResult.Outcome.COMPLETE);
  }

  @Test
  void aRollbackWaitsForALaggingOriginalAndIsExemptFromMinIsrOnlyIfThatIsUnchanged() {
    create("t", 1, Replicas.of(1, 2), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2, 3));
    execute(plan, 1);
    cluster.fallBehind(cluster.partition(new PartitionId("t", 0)), 2);
    assertThat(run(plan, Direction.BACK, Limits.DEFAULT).blocked().values())
        .containsExactly(Stall.Cause.OLD_REPLICA_OUT_OF_SYNC.on(2));
    assertThat(stalls(plan)).containsExactly(Stall.Cause.OLD_REPLICA_OUT_OF_SYNC);

    cluster.start(2);
    cluster.set(new SettingKey(Setting.MIN_ISR, "t"), "3");
    assertThat(waits(run(plan, Direction.BACK, Limits.DEFAULT)))
        .containsExactly(Guard.BELOW_MIN_ISR);
    assertThat(run(plan, Direction.BACK, Limits.DEFAULT, Guard.BELOW_MIN_ISR).outcome())
        .isEqualTo(RunResult.Outcome.COMPLETE);
  }

  @Test
  void aHeldPartitionInTheOrderThatACancelLeftDoesNotKeepTheRunWaitingForever() {
    create("t", 1, Replicas.of(1, 2, 3), 5_000_000);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(2, 1, 4));
    cluster.stop(4);
    cluster.reassign(Map.of(new PartitionId("t", 0), Replicas.of(2, 1, 4)));
    cluster.cancel(Set.of(new PartitionId("t", 0)));
    assertThat(execute(plan, 1).why().name()).isEqualTo(StopReason.Name.WAITED_TOO_LONG);
  }

  @ParameterizedTest
  @ValueSource(strings = {"alter", "reassign"})
  void aRequestThatKeepsFailingEndsTheRunWithItsMessage(String request) {
    create("t", 1, Replicas.of(1), 0);
    Failure failure = new Failure(Failure.Kind.UNKNOWN, "something odd.");
    tamper(
        request,
        () ->
            request.equals("alter")
                ? Map.of(SettingKey.of(Setting.LEADER_RATE, 1), failure)
                : Map.of(new PartitionId("t", 0), failure));
    RunResult result = execute(plan(Staging.DEFAULT, Replicas.of(1, 2)), 1);
    assertThat(result.outcome()).isEqualTo(RunResult.Outcome.FAILED);
    assertThat(result.why().text()).endsWith("something odd.");
  }

  @Test
  void aBrokerThatStopsReportingItsDiskStaysGuarded() {
    create("t", 3, Replicas.of(1), 9_000_000);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    Iterator<Integer> calls = IntStream.iterate(0, n -> n + 1).iterator();
    tamper(
        "logDirs",
        () -> {
          int call = calls.next();
          LogDirs.OnBroker target =
              new LogDirs.OnBroker(List.of(), new Disk(1_000_000_000, call < 3 ? 0 : 900_000_000));
          LogDirs.OnBroker source = cluster.logDirs(List.of(1)).brokers().get(1);
          return new LogDirs(call < 4 ? Map.of(1, source, 2, target) : Map.of(1, source));
        });
    assertThat(waits(execute(plan, 1))).hasSize(2).containsOnly(Guard.DISK);
  }

  @Test
  void slowLooksDoNotTurnAFinishedRollbackIntoAStop() {
    create("t", 1, Replicas.of(1), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    execute(plan, 1);

    eachStep = () -> cluster.sleep(30_000);
    assertThat(run(plan, Direction.BACK, Limits.DEFAULT).outcome())
        .isEqualTo(RunResult.Outcome.COMPLETE);
  }

  @Test
  void dropsGoInBatchesOfAtMostFiftyPartitionsOrTenGigabytes() {
    cluster.create("t", Collections.nCopies(48, Replicas.of(1, 2)), () -> 4_000_000_000L);
    execute(plan(Staging.DEFAULT, Replicas.of(1)), 1000);
    assertThat(sizes(Event.Kind.STARTED)).containsOnly(2);

    events.clear();
    records = new MemoryStore(Records.NONE);
    create("t", 125, Replicas.of(1, 2), 2_000_000);
    execute(plan(Staging.DEFAULT, Replicas.of(1)), 1000);
    assertThat(sizes(Event.Kind.STARTED)).containsExactly(5, 50, 50, 20);

    events.clear();
    records = new MemoryStore(Records.NONE);
    create("t", 700, Replicas.of(1, 2), 1_000);
    execute(plan(Staging.DEFAULT, Replicas.of(1)), 1000);
    assertThat(sizes(Event.Kind.STARTED)).as("nearly empty ones").containsExactly(5, 500, 195);
  }

  @Test
  void aBrokerThatDiesAfterTheLastLookStillKeepsARunFromBeingComplete() {
    create("t", 1, Replicas.of(1, 2), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1));
    execute(plan, 1);
    eachStep = () -> cluster.crash(1);
    RunResult result = execute(plan, 1);
    assertThat(result.outcome()).isEqualTo(RunResult.Outcome.STOPPED);
    assertThat(result.blocked().values()).containsExactly(Stall.Cause.BROKER_DOWN.on(1));
  }

  @Test
  void aRunEndsAtOnceWhenItsAddressLeadsToAnotherCluster() {
    create("t", 2, Replicas.of(1), 20_000_000);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    eachStep = () -> cluster.id = cluster.reassignments().isEmpty() ? cluster.id : "another";
    RunResult result = execute(plan, 1);
    assertThat(result.outcome()).isEqualTo(RunResult.Outcome.FAILED);
    assertThat(sizes(Event.Kind.STARTED)).containsExactly(1);
    assertThat(sizes(Event.Kind.RETURNED)).isEmpty();
  }

  @Test
  void aReplacementDoesNotUndoARaiseThatSomebodyMadeSinceTheLastLook() {
    create("t", 1, Replicas.of(1, 2), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 3));
    SimTopics topics = new SimTopics(cluster);
    seen =
        Intercepted.call(
            cluster,
            "reassign",
            (args, real) -> {
              topics.reassign("t", 0, "1,2,4");
              return real.call();
            });
    assertThat(execute(plan, 1).skipped()).hasSize(1);
    assertThat(topics.layout("t")).isEqualTo("1,2,4");
  }

  @Test
  void afterALongWaitForItsTurnARunLooksAgainBeforeItActs() {
    create("t", 1, Replicas.of(1), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    AtomicLong lookedAt = new AtomicLong();
    List<Long> ages = new ArrayList<>();
    cluster.reading = () -> lookedAt.set(cluster.now());
    beforeEachTurn(() -> cluster.sleep(Timeouts.LATE_WRITE));
    seen =
        Intercepted.call(
            cluster,
            "reassign",
            (args, real) -> {
              ages.add(cluster.now() - lookedAt.get());
              return real.call();
            });
    execute(plan, 1);
    assertThat(ages).containsExactly(0L);
  }

  @Test
  void aCancelKeepsTheNewCopyIfTheOldOneHasDiedSinceTheLastLook() {
    create("t", 1, Replicas.of(4), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(4, 1, 3));
    cluster.stop(3);
    new SimTopics(cluster).reassign("t", 0, "4,1,3");
    beforeEachTurn(() -> cluster.crash(4));
    assertThat(run(plan, Direction.HALT, Limits.DEFAULT).outcome())
        .isEqualTo(RunResult.Outcome.STOPPED);
    assertThat(cluster.partition(new PartitionId("t", 0)).leader).isEqualTo(1);
  }

  /** Has something happen between each look at the cluster and the step that it leads to. */
  private void beforeEachTurn(Runnable event) {
    records =
        new MemoryStore(records.load()) {
          @Override
          public <T> T inTurn(Supplier<T> step) {
            event.run();
            return step.get();
          }
        };
  }

  /** Has the tool see another answer to one kind of call. */
  private void tamper(String call, Supplier<Object> answer) {
    seen = Intercepted.call(cluster, call, (args, real) -> answer.get());
  }

  private List<Stall.Cause> stalls(Plan plan) {
    return new MemoryPlan(plan, records, () -> null)
        .status(cluster).progress().stalls().stream().map(Stall::cause).toList();
  }

  @Override
  public void event(Event event) {
    events.add(event);
  }

  @Override
  public void progress(Supplier<Progress> progress, Set<SettingKey> borrowed) {
    assertThat(cluster.now()).as("simulated time").isLessThan(3_600_000);
    mostBytesDone = Math.max(mostBytesDone, progress.get().bytesDone());
    eachStep.run();
  }

  @Test
  void aRunThatGivesUpCountsAsDoneWhatStatusDoes() {
    cluster.create(
        "t", List.of(Replicas.of(1, 4), Replicas.of(2, 1), Replicas.of(3, 2)), () -> 1000L);
    Plan plan = plan(Staging.DEFAULT, from -> from.plus(Replicas.of(from.contains(3) ? 4 : 3)));
    cluster.stop(4);
    for (int attempt = 0; attempt < 2; attempt++) {
      RunResult result = execute(plan, 10);
      assertThat(result.progress().done())
          .isEqualTo(1)
          .isEqualTo(new MemoryPlan(plan, records, () -> null).status(cluster).progress().done());
      assertThat(result.blocked())
          .containsOnlyKeys(new PartitionId("t", 0), new PartitionId("t", 2));
    }
  }

  @Test
  void aCopyThatLandsAsARunStopsIsNotCalledLaggingOnOneStaleRead() {
    create("t", 1, Replicas.of(1), 0);
    Plan plan = plan(Staging.DEFAULT, Replicas.of(1, 2));
    cluster.reassign(Map.of(new PartitionId("t", 0), Replicas.of(1, 2)));
    cluster.sleep(5_000);
    long freshAt = cluster.now() + 500;
    UnaryOperator<Partition> stale =
        p -> cluster.now() < freshAt ? Partition.of(0, 1, p.replicas(), Replicas.of(1)) : p;
    tamper("topics", () -> Map.of("t", cluster.topics(Set.of("t")).get("t").mapPartitions(stale)));
    RunOptions.Stop atOnce = new RunOptions.Stop(0, RunOptions.NO_STOP, false);
    RunResult result =
        run(
            plan,
            new ChangeRequest(Direction.FORWARD, last -> last, Set.of(), atOnce, 20_000, Set.of()));
    assertThat(result.blocked()).isEmpty();
    assertThat(result.progress().done()).isEqualTo(1);
  }

  @Test
  void electionsGoInSmallBatchesWithAPauseBetween() {
    create("t", 120, Replicas.of(1, 2), 0);
    SortedMap<Long, Integer> batches = new TreeMap<>();
    seen =
        Intercepted.call(
            cluster,
            "electPreferredLeaders",
            (args, real) -> {
              batches.merge(cluster.now(), ((Collection<?>) args[0]).size(), Integer::sum);
              return real.call();
            });
    var request =
        ChangeRequest.toTheEnd(Direction.FORWARD, last -> last.electing(true), Set.of(), 20_000);
    new MemoryPlan(plan(Staging.DEFAULT, Replicas.of(2, 1)), records, Signals.NONE)
        .perform(new Changing(request), seen, cluster, this);
    assertThat(batches.values()).containsExactly(50, 50, 20);
    assertThat(batches.lastKey() - batches.firstKey()).isGreaterThanOrEqualTo(1_000);
    assertThat(cluster.topics(List.of("t")).get("t").partitions()).allMatch(p -> p.leader() == 2);
  }

  @Test
  void theLastCheckComesSoonAfterTheLastCopyHasLanded() {
    create("t", 1, Replicas.of(1), 5_000_000);
    cluster.wireSpeed = 1_000_000;
    AtomicLong landedAt = new AtomicLong();
    eachStep =
        () -> landedAt.compareAndSet(0, sizes(Event.Kind.FINISHED).isEmpty() ? 0 : cluster.now());

    RunResult result =
        run(
            plan(Staging.DEFAULT, Replicas.of(1, 2)),
            Direction.FORWARD,
            new Limits(Limits.NO_THROTTLE, 1, 1, 85, MinIsrHold.NEVER));

    assertThat(result.lastCheck().seen().now() - landedAt.get()).isBetween(1L, Timeouts.QUIET / 2);
  }
}
