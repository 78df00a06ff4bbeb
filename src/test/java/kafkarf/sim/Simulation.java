package kafkarf.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Supplier;
import kafkarf.model.ExplainedException;
import kafkarf.model.Guard;
import kafkarf.model.Limits;
import kafkarf.model.Plan;
import kafkarf.model.RefusedException;
import kafkarf.rollout.Ending;
import kafkarf.rollout.Event;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Progress;
import kafkarf.run.Runner;

/** One seed: a few runs under faults, then one without, which has to finish the job. */
final class Simulation implements Runner.Watcher {
  /** A process takes at least this long to start. */
  private static final int RESTART = 1_000;

  private final Random random;
  private final Scenario scenario;
  private final Referee referee;
  private final Mischief mischief;
  private final Stagehand world;
  private final List<String> transcript = new ArrayList<>();
  private boolean interrupted;

  Simulation(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    scenario = Scenario.random(random);
    referee = new Referee(scenario);
    mischief = new Mischief(scenario, referee, random, this::log);
    world = new Stagehand(scenario.cluster(), referee, mischief, random, this::log);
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
    world.hostility = new double[] {0, 0.3, 1, 1, 3}[random.nextInt(5)];
    for (int runs = 1 + random.nextInt(5), i = 0; i < runs; i++) {
      Orders.Goal goal =
          i == 0 || random.nextBoolean()
              ? Orders.Goal.EXECUTE
              : random.nextInt(3) == 0 ? Orders.Goal.CANCEL : Orders.Goal.ROLLBACK;
      boolean forward = goal == Orders.Goal.EXECUTE;
      Limits usual = scenario.limits();
      Limits limits =
          new Limits(
              usual.throttle(),
              usual.maxPartitions(),
              usual.maxPerBroker(),
              85,
              random.nextInt(8) > 0);
      attempt(
          new Orders(
              goal,
              limits,
              random.nextBoolean() ? Set.of() : Set.of(Guard.DRIFT, Guard.OTHER_REASSIGNMENTS),
              forward && random.nextInt(5) == 0 ? 1 + random.nextInt(3) : Integer.MAX_VALUE,
              forward && random.nextInt(4) == 0 ? random.nextInt(6000) : Long.MAX_VALUE,
              random.nextBoolean(),
              10_000,
              false));
    }
    world.hostility = 0;
    mischief.heal();
    Orders.Goal goal =
        random.nextBoolean()
                && !scenario.plan().topics().entrySet().stream().allMatch(this::isRecreated)
            ? Orders.Goal.EXECUTE
            : Orders.Goal.ROLLBACK;
    Ending ending =
        attempt(
            Orders.toTheEnd(
                goal,
                scenario.limits(),
                Set.of(Guard.DRIFT, Guard.OTHER_REASSIGNMENTS),
                60_000,
                false));
    Referee.require(ending != null, "the last run was refused");
    if (ending.held().values().stream()
        .anyMatch(reason -> reason.contains("in its ELR (--no-hold-min-isr"))) {
      log("a hold is out of reach for good, so the operator follows the advice");
      Limits usual = scenario.limits();
      referee.outageAllowed = true;
      ending =
          attempt(
              Orders.toTheEnd(
                  goal,
                  new Limits(
                      usual.throttle(), usual.maxPartitions(), usual.maxPerBroker(), 85, false),
                  Set.of(Guard.DRIFT, Guard.OTHER_REASSIGNMENTS, Guard.WRITE_OUTAGE),
                  60_000,
                  false));
    }
    referee.checkEnd(goal, ending);
  }

  private boolean isRecreated(Map.Entry<String, Plan.TopicStamp> planned) {
    SimCluster.SimTopic topic = scenario.cluster().topics.get(planned.getKey());
    return topic != null && !topic.id().equals(planned.getValue().id());
  }

  /** One process, from start to its end or death. */
  private Ending attempt(Orders orders) {
    scenario.cluster().sleep(RESTART + random.nextInt(random.nextBoolean() ? 100 : 3000));
    referee.checkThrottles();
    log(
        "== "
            + orders.goal()
            + " "
            + orders.limits()
            + ", allowing "
            + new TreeSet<>(orders.allowed())
            + ", until stage "
            + orders.untilStage()
            + ", stopping after "
            + orders.stopAfter()
            + (orders.cancelAtStop() ? " by cancelling" : ""));
    interrupted = false;
    world.deadline = world.now() + 3_600_000;
    try {
      Runner runner = new Runner(world, world, scenario.plan(), orders);
      runner.prepare(world.load());
      referee.attentive(true);
      Ending ending = runner.run(world, this);
      log("== " + ending.result() + " " + ending.why() + " " + ending.held());
      if (ending.result() == Ending.Result.COMPLETE) {
        referee.checkComplete(orders.goal());
      }
      return ending;
    } catch (Stagehand.Crash | RefusedException | ExplainedException e) {
      log(e instanceof Stagehand.Crash ? "== kill -9" : "== " + e.getMessage());
      return null;
    } finally {
      referee.attentive(false);
    }
  }

  private void log(String line) {
    transcript.add(scenario.cluster().now() + " ms  " + line);
  }

  @Override
  public void event(Event event) {
    log("  the tool says: " + event.kind() + " " + event.partitions() + " " + event.message());
  }

  @Override
  public void progress(Supplier<Progress> progress) {
    Progress now = progress.get();
    Referee.require(
        now.waiting() >= 0 && now.bytesDone() <= now.bytesTotal(), "impossible progress: " + now);
  }

  @Override
  public String stopRequest() {
    interrupted |= world.chance(0.01);
    return interrupted ? "interrupted" : null;
  }
}
