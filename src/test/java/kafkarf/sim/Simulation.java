package kafkarf.sim;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Supplier;
import kafkarf.app.Adjusting;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Cleaning;
import kafkarf.app.PlanStatus;
import kafkarf.app.Preview;
import kafkarf.lab.SilentOperator;
import kafkarf.message.ExplainedException;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.model.Timeouts;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.status.SlowedReplicas;
import kafkarf.run.Signals;

/** One seed: a few runs under faults, then one without, which has to finish the job. */
final class Simulation extends SilentOperator implements Playable, Signals {
  /** A process takes at least this long to start. */
  private static final int RESTART = 1_000;

  private static final Set<Guard> TOLERANT =
      Set.of(Guard.DRIFT, Guard.OTHER_REASSIGNMENTS, Guard.CHANGED_RATES);

  private final Random random;
  private final RandomFlags flags;

  /** The guards that the last runs lift. */
  private final Set<Guard> lifted = new TreeSet<>(TOLERANT);

  private final Scenario scenario;
  private final Referee referee;
  private final FaultInjector faults;
  private final FaultyCluster world;
  private final List<String> transcript = new ArrayList<>();
  private final SimRecords records = new SimRecords();
  private final MemoryPlan plan;
  private boolean interrupted;
  private boolean ranWithoutHold;
  private long throttle;

  Simulation(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    flags = new RandomFlags(random);
    scenario = Scenario.random(random);
    throttle = scenario.limits().throttle();
    referee = new Referee(scenario);
    faults = new FaultInjector(scenario, FaultInjector.ALL_KINDS, referee, random, this::log);
    world = new FaultyCluster(scenario.cluster(), referee, faults, random, this::log);
    plan =
        new MemoryPlan(scenario.plan(), records.of("plan", scenario.plan().topics(), world), this);
    log("Kafka " + (scenario.cluster().modern ? "4.4" : "3.9") + ", " + scenario.limits());
    scenario
        .cluster()
        .topics
        .keySet()
        .forEach(topic -> log(topic + " has min ISR " + scenario.cluster().minIsr(topic)));
    log("the plan sets min ISR to " + scenario.plan().minIsrTargets());
    scenario.cluster().partitions().stream()
        .filter(p -> p.log.writes > 0)
        .forEach(p -> log(p + " takes " + p.log.writes + " B/s"));
    scenario
        .plan()
        .stages()
        .forEach(
            stage ->
                log("stage " + stage.number() + ", round " + stage.round() + ": " + stage.moves()));
  }

  @Override
  public List<String> transcript() {
    return transcript;
  }

  @Override
  public void run() {
    world.faultRate = new double[] {0, 0.3, 1, 1, 3}[random.nextInt(5)];
    for (int runs = 1 + random.nextInt(5), i = 0; i < runs; i++) {
      Direction.Goal goal = Direction.Goal.EXECUTE;
      if (i > 0 && !random.nextBoolean()) {
        goal = random.nextInt(3) == 0 ? Direction.Goal.CANCEL : Direction.Goal.ROLLBACK;
      }
      boolean forward = goal == Direction.Goal.EXECUTE;
      Limits usual = scenario.limits();
      Limits limits =
          new Limits(
              flags.throttle(throttle),
              usual.maxPartitions(),
              usual.maxPerBroker(),
              flags.diskPercent(),
              flags.hold());
      int untilStage =
          forward && random.nextInt(5) == 0 ? 1 + random.nextInt(3) : Direction.ALL_STAGES;
      RunOptions.Stop stop =
          new RunOptions.Stop(
              forward && random.nextInt(4) == 0 ? random.nextInt(6000) : RunOptions.NO_STOP,
              forward && random.nextInt(8) == 0
                  ? world.now() + random.nextInt(30_000)
                  : RunOptions.NO_STOP,
              random.nextBoolean());
      change(
          flags.narrowed(new Direction(goal, untilStage), scenario.plan()),
          limits,
          flags.guards(TOLERANT),
          stop,
          1_000 + random.nextInt(20_000));
      if (random.nextInt(12) == 0) {
        cleanUp();
      }
      if (random.nextInt(6) == 0) {
        steerDeadRun();
      }
      damageRecords();
    }
    world.faultRate = 0;
    // A late change of min ISR can wipe an ELR and strand a partition, so healing comes after it.
    while (!scenario.cluster().lateWrites.isEmpty()) {
      scenario.cluster().sleep(1_000);
    }
    faults.heal();
    scenario.cluster().sleep(Scenario.MOST_LAG);
    boolean forward =
        random.nextBoolean()
            && !scenario.plan().topics().entrySet().stream().allMatch(this::isRecreated);
    // A topic that was rolled back by name goes forward again only if it is named.
    Set<String> named =
        plan.records().load().undone().isEmpty() ? Set.of() : scenario.plan().topics().keySet();
    finish(forward ? Direction.FORWARD.forTopics(named) : Direction.BACK);
  }

  /** A cleanup that keeps what others have set, and may write off a broker that is down. */
  private void cleanUp() {
    Set<Integer> gone = random.nextBoolean() ? Set.copyOf(scenario.cluster().down) : Set.of();
    Set<Guard> kept = Set.of(Guard.CHANGED_RATES, Guard.LOWERED_MIN_ISR, Guard.UNCLEAN_ELECTION);
    process(
        "cleanup, forgetting " + new TreeSet<>(gone),
        () -> {
          referee.starting(partitions(), kept, plan.records().load().limits().throttle());
          gone.forEach(referee::writtenOff);
          return plan.perform(new Cleaning(gone, kept), world, world, this).run();
        });
  }

  private Set<PartitionId> partitions() {
    return scenario.plan().moves().stream().map(Move::id).collect(toSet());
  }

  /** The operator follows each kind of advice once. */
  private void finish(Direction last) {
    boolean recovering =
        scenario.cluster().partitions().stream().anyMatch(p -> !p.laggingOld().isEmpty());
    if (scenario.plan().topics().keySet().stream().anyMatch(referee::isMinIsrMeddledWith)) {
      log("somebody has changed a min ISR, and the operator accepts what follows from that");
      lifted.addAll(Set.of(Guard.BELOW_MIN_ISR, Guard.LOWERED_MIN_ISR));
    }
    RunResult result = runToTheEnd(last);
    if (result == null && recovering) {
      log("old replicas were still catching up, so the operator waits and tries again");
      scenario.cluster().sleep(60_000);
      result = runToTheEnd(last);
    }
    Referee.require(result != null, "the last run was refused");
    result = fasterIfAdvised(freedIfAdvised(elrClearedIfAdvised(result, last), last), last);
    if (result.blocked().entrySet().stream()
        .anyMatch(
            each ->
                each.getValue().is(WaitReason.Name.HOLD_BLOCKED)
                    && hasElr(each.getKey().topic()))) {
      log("a hold is out of reach for good, so the operator follows the advice");
      lifted.add(Guard.WRITE_OUTAGE);
      result = change(last, limits(MinIsrHold.NEVER), lifted, RunOptions.Stop.NEVER, 60_000);
    }
    if (!result.isComplete() && referee.isUncleanElectionMeddledWith()) {
      log("somebody may have turned unclean elections off, and the operator accepts that");
      lifted.add(Guard.UNCLEAN_ELECTION);
      result = runToTheEnd(last);
    }
    referee.checkEnd(last, result);
    if (result.skipped().isEmpty() && result.minIsrLeft().isEmpty()) {
      scenario.cluster().sleep(Scenario.MOST_LAG);
      PlanStatus status = plan.status(scenario.cluster(), lifted);
      Referee.require(
          status.assessment().isSettled()
              && status.next() == PlanStatus.Step.NONE
              && (last.isBack()
                  || result.isComplete() == (status.state() == PlanStatus.State.DONE)),
          "status disagrees: "
              + status.state()
              + ", "
              + status.assessment().shortfalls()
              + ", wrong leaders "
              + status.wrongLeaders());
    }
  }

  private boolean hasElr(String topic) {
    return scenario.cluster().topics.get(topic).partitions().stream()
        .anyMatch(p -> !p.elr.isEmpty());
  }

  /** Only somebody else's drop, or one without a hold, can leave an ELR that no run can clear. */
  private RunResult elrClearedIfAdvised(RunResult result, Direction last) {
    List<SimPartition> stuck =
        scenario.cluster().partitions().stream()
            .filter(
                p ->
                    result.minIsrLeft().containsKey(p.id.topic()) && !p.replicas.containsAll(p.elr))
            .filter(p -> ranWithoutHold || !referee.isUntouched(p.id.topic()))
            .toList();
    if (stuck.isEmpty()) {
      return result;
    }
    log("dropped replicas are in an ELR, so the operator takes them out");
    stuck.forEach(scenario.cluster()::clearDroppedFromElr);
    referee.disturbedEverything();
    return runToTheEnd(last);
  }

  private RunResult runToTheEnd(Direction last) {
    return change(last, limits(MinIsrHold.ALWAYS), lifted, RunOptions.Stop.NEVER, 60_000);
  }

  /** Only a run that waits for an old replica, and not for a higher throttle, needs this. */
  private RunResult freedIfAdvised(RunResult result, Direction last) {
    if (result.blocked().isEmpty() || result.throttleNeeded() != null) {
      return result;
    }
    List<SlowedReplicas> theirs =
        plan.status(scenario.cluster()).slowed().stream().filter(each -> !each.ours()).toList();
    if (theirs.isEmpty()) {
      return result;
    }
    log("somebody's list slows an old replica, so the operator follows the advice");
    theirs.forEach(slowed -> faults.set(slowed.list(), slowed.rest()));
    return runToTheEnd(last);
  }

  private RunResult fasterIfAdvised(RunResult result, Direction last) {
    List<Stall> hot =
        result.progress().stalls().stream().filter(stall -> stall.need() != null).toList();
    if (hot.isEmpty()) {
      return result;
    }
    log("the writes are too much, so the operator follows the advice");
    referee.checkTooHot(last, throttle);
    for (Stall stall :
        hot.stream().filter(each -> each.cause() == Stall.Cause.OUTGROWS_THEIR_RATE).toList()) {
      faults.set(stall.need().rate(), Long.toString(stall.need().bytesPerSecond()));
    }
    throttle = requireNonNullElse(result.throttleNeeded(), throttle);
    return runToTheEnd(last);
  }

  private Limits limits(MinIsrHold holdMinIsr) {
    Limits usual = scenario.limits();
    return new Limits(throttle, usual.maxPartitions(), usual.maxPerBroker(), 85, holdMinIsr);
  }

  private boolean isRecreated(Map.Entry<String, Plan.TopicStamp> planned) {
    SimCluster.SimTopic topic = scenario.cluster().topics.get(planned.getKey());
    return topic != null && !topic.id().equals(planned.getValue().id());
  }

  private RunResult change(
      Direction direction, Limits limits, Set<Guard> allowed, RunOptions.Stop stop, long maxWait) {
    Direction possible =
        direction.untilStage() > scenario.plan().stages().size()
            ? new Direction(direction.goal(), Direction.ALL_STAGES, direction.topics())
            : direction;
    ranWithoutHold |=
        limits.holdMinIsr() != MinIsrHold.ALWAYS || allowed.contains(Guard.BELOW_MIN_ISR);
    return process(
        "%s %s %s, allowing %s, until stage %s, %s"
            .formatted(
                direction.goal(),
                new TreeSet<>(direction.topics()),
                limits,
                new TreeSet<>(allowed),
                direction.untilStage(),
                stop),
        () -> {
          referee.starting(partitions(), allowed, limits.throttle());
          boolean elects = random.nextInt(4) == 0;
          var request =
              new ChangeRequest(
                  possible, last -> limits.electing(elects), allowed, stop, maxWait, Set.of());
          RunResult result = plan.perform(new Changing(request), world, world, this).run();
          log("== " + result.outcome() + " " + result.why() + " " + result.blocked());
          if (result.isComplete()) {
            referee.checkComplete(possible);
          }
          return result;
        });
  }

  /** Only loans.json knows which writes are in doubt, so those get time to land first. */
  private void damageRecords() {
    if (world.chance(0.1)) {
      scenario.cluster().sleep(Timeouts.LATE_WRITE);
      if (random.nextInt(3) == 0) {
        records.loseStateFolder();
        log("the state folder is lost");
      } else if (records.restoreBackup()) {
        log("an older loans.json is restored");
      }
    }
  }

  private void steerDeadRun() {
    Steering steering = anySteering();
    process(
        steering.toString(),
        () -> {
          referee.starting(
              partitions(), Set.of(), steering.over(plan.records().load().limits()).throttle());
          boolean achieved =
              plan.perform(new Adjusting(steering), world, world, this).why() == null;
          log("== achieved: " + achieved);
          if (achieved && !steering.pause()) {
            referee.checkRate(steering.throttle());
          }
          return null;
        });
  }

  private Steering anySteering() {
    return random.nextInt(3) == 0
        ? Steering.PAUSE
        : new Steering(false, 500_000L * (1 + random.nextInt(4)), null, null, null);
  }

  /** One process, from start to its end or death. Null if it has no result. */
  private RunResult process(String command, Supplier<RunResult> work) {
    scenario.cluster().sleep(RESTART + random.nextInt(random.nextBoolean() ? 100 : 3000));
    referee.checkThrottles();
    log("== " + command);
    interrupted = false;
    // A log that has grown through earlier runs can take over an hour to copy beside its writes.
    // Copying back a log that has grown, with a tenth of the throttle to spare, takes ten hours.
    world.deadline = world.now() + 24 * 3_600_000;
    try {
      return work.get();
    } catch (FaultyCluster.Crash e) {
      log("== kill -9");
    } catch (RefusedException e) {
      log("== " + e.violations().get(0));
    } catch (ExplainedException e) {
      log("== " + e.problem());
    } finally {
      referee.attentive(false);
    }
    return null;
  }

  private void log(String line) {
    transcript.add(scenario.cluster().now() + " ms  " + line);
  }

  @Override
  public boolean approve(Preview preview) {
    Direction direction = preview.preflight().options().direction();
    if (direction.submitsMoves()) {
      referee.heading(
          direction.scope(scenario.plan(), preview.assessment().records()).topics().keySet(),
          direction.isBack());
    }
    referee.attentive(
        !(preview.detail() instanceof Preview.Steer steer) || steer.steering().pause());
    return true;
  }

  @Override
  public void event(Event event) {
    log("  the tool says: " + event.kind() + " " + event.partitions() + " " + event.message());
  }

  @Override
  public void progress(Supplier<Progress> progress, Set<SettingKey> borrowed) {
    Progress now = progress.get();
    Referee.require(
        now.waiting() >= 0 && now.bytesDone() <= now.bytesTotal(), "impossible progress: " + now);
  }

  @Override
  public StopReason stopRequest() {
    interrupted |= world.chance(0.01);
    return interrupted ? StopReason.INTERRUPTED : null;
  }

  @Override
  public Steering steering() {
    return world.chance(0.005) ? anySteering() : null;
  }
}
