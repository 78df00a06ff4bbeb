package kafkarf.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import kafkarf.app.ChangeRequest;
import kafkarf.app.StatusResult;
import kafkarf.cli.view.Wording;
import kafkarf.lab.SilentOperator;
import kafkarf.message.ExplainedException;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Limits;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.status.Progress;

/** One seed: a few runs under faults, then one without, which has to finish the job. */
final class Simulation extends SilentOperator {
  /** A process takes at least this long to start. */
  private static final int RESTART = 1_000;

  private final Random random;
  private final Scenario scenario;
  private final Referee referee;
  private final FaultInjector faults;
  private final FaultyCluster world;
  private final List<String> transcript = new ArrayList<>();
  private final MemoryPlan plan;
  private boolean interrupted;

  Simulation(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    scenario = Scenario.random(random);
    referee = new Referee(scenario);
    faults = new FaultInjector(scenario, referee, random, this::log);
    world = new FaultyCluster(scenario.cluster(), referee, faults, random, this::log);
    plan = new MemoryPlan(scenario.plan(), world, this::stopRequest);
    log("Kafka " + (scenario.cluster().modern ? "4.4" : "3.9") + ", " + scenario.limits());
    scenario
        .cluster()
        .topics
        .keySet()
        .forEach(topic -> log(topic + " has min ISR " + scenario.cluster().minIsr(topic)));
    scenario
        .plan()
        .stages()
        .forEach(
            stage ->
                log("stage " + stage.number() + ", round " + stage.round() + ": " + stage.moves()));
  }

  List<String> transcript() {
    return transcript;
  }

  void run() {
    world.faultRate = new double[] {0, 0.3, 1, 1, 3}[random.nextInt(5)];
    for (int runs = 1 + random.nextInt(5), i = 0; i < runs; i++) {
      Direction.Goal goal = Direction.Goal.EXECUTE;
      if (i > 0 && !random.nextBoolean()) {
        goal = random.nextInt(3) == 0 ? Direction.Goal.CANCEL : Direction.Goal.ROLLBACK;
      }
      boolean forward = goal == Direction.Goal.EXECUTE;
      Limits limits = limits(random.nextInt(8) > 0);
      Set<Guard> allowed =
          random.nextBoolean() ? Set.of() : Set.of(Guard.DRIFT, Guard.OTHER_REASSIGNMENTS);
      int untilStage =
          forward && random.nextInt(5) == 0 ? 1 + random.nextInt(3) : Direction.ALL_STAGES;
      long stopAfter =
          forward && random.nextInt(4) == 0 ? random.nextInt(6000) : RunOptions.NO_STOP;
      attempt(
          new Direction(goal, untilStage),
          limits,
          allowed,
          stopAfter,
          random.nextBoolean(),
          10_000);
    }
    world.faultRate = 0;
    faults.heal();
    Direction last =
        random.nextBoolean()
                && !scenario.plan().topics().entrySet().stream().allMatch(this::isRecreated)
            ? Direction.FORWARD
            : Direction.BACK;
    RunResult result =
        attempt(
            last,
            limits(true),
            Set.of(Guard.DRIFT, Guard.OTHER_REASSIGNMENTS),
            RunOptions.NO_STOP,
            false,
            60_000);
    Referee.require(result != null, "the last run was refused");
    if (result.held().values().stream()
        .anyMatch(
            reason ->
                reason instanceof WaitReason.HoldBlocked hold
                    && hold.obstacle() instanceof MinIsrGuard.HasElr)) {
      log("a hold is out of reach for good, so the operator follows the advice");
      referee.outageAllowed = true;
      result =
          attempt(
              last,
              limits(false),
              Set.of(Guard.DRIFT, Guard.OTHER_REASSIGNMENTS, Guard.WRITE_OUTAGE),
              RunOptions.NO_STOP,
              false,
              60_000);
    }
    referee.checkEnd(last, result);
    if (result.skipped().isEmpty()) {
      scenario.cluster().sleep(RESTART);
      StatusResult status = plan.status(scenario.cluster());
      Referee.require(
          status.plan().settled()
              && status.next() == StatusResult.Step.NONE
              && (last.isBack()
                  || result.isComplete() == (status.state() == StatusResult.State.DONE)),
          "status disagrees: " + status.state());
    }
  }

  private Limits limits(boolean holdMinIsr) {
    Limits usual = scenario.limits();
    return new Limits(
        usual.throttle(), usual.maxPartitions(), usual.maxPerBroker(), 85, holdMinIsr);
  }

  private boolean isRecreated(Map.Entry<String, Plan.TopicStamp> planned) {
    SimCluster.SimTopic topic = scenario.cluster().topics.get(planned.getKey());
    return topic != null && !topic.id().equals(planned.getValue().id());
  }

  /** One process, from start to its end or death. */
  private RunResult attempt(
      Direction direction,
      Limits limits,
      Set<Guard> allowed,
      long stopAfter,
      boolean cancelAtStop,
      long maxWait) {
    scenario.cluster().sleep(RESTART + random.nextInt(random.nextBoolean() ? 100 : 3000));
    referee.checkThrottles();
    log(
        "== %s %s, allowing %s, until stage %s, stopping after %s%s"
            .formatted(
                direction.goal(),
                limits,
                new TreeSet<>(allowed),
                direction.untilStage(),
                stopAfter,
                cancelAtStop ? " by cancelling" : ""));
    interrupted = false;
    world.deadline = world.now() + 3_600_000;
    Direction possible =
        direction.untilStage() > scenario.plan().stages().size()
            ? new Direction(direction.goal(), Direction.ALL_STAGES)
            : direction;
    try {
      RunResult result =
          plan.change(
              new ChangeRequest(
                  possible, last -> limits, allowed, stopAfter, cancelAtStop, maxWait, false),
              world,
              world,
              this);
      Map<PartitionId, String> held = new TreeMap<>();
      result.held().forEach((id, reason) -> held.put(id, Wording.of(reason)));
      log("== " + result.outcome() + " " + Wording.of(result.why()) + " " + held);
      if (result.isComplete()) {
        referee.checkComplete(possible);
      }
      return result;
    } catch (FaultyCluster.Crash e) {
      log("== kill -9");
    } catch (RefusedException e) {
      log("== " + Wording.of(e.violations().get(0)));
    } catch (ExplainedException e) {
      log("== " + Wording.of(e.problem()));
    } finally {
      referee.attentive(false);
    }
    return null;
  }

  private void log(String line) {
    transcript.add(scenario.cluster().now() + " ms  " + line);
  }

  @Override
  public boolean approve(Preview preview, boolean needsConsent) {
    referee.attentive(true);
    return true;
  }

  @Override
  public void event(Event event) {
    log(
        "  the tool says: "
            + event.kind()
            + " "
            + event.partitions()
            + " "
            + Wording.of(event.message()));
  }

  @Override
  public void progress(Supplier<Progress> progress) {
    Progress now = progress.get();
    Referee.require(
        now.waiting() >= 0 && now.bytesDone() <= now.bytesTotal(), "impossible progress: " + now);
  }

  private StopReason stopRequest() {
    interrupted |= world.chance(0.01);
    return interrupted ? StopReason.Plain.INTERRUPTED : null;
  }
}
