package kafkarf.sim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Cleaning;
import kafkarf.app.Outcome;
import kafkarf.app.Preview;
import kafkarf.lab.SilentOperator;
import kafkarf.message.ExplainedException;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Stage;
import kafkarf.model.Timeouts;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Clock;
import kafkarf.run.ClusterReader;
import kafkarf.run.Signals;

/**
 * One seed: two or three plans share a cluster's topics and brokers. Their commands overlap, crash,
 * and lose every record. Whenever the last of them exits 0, every setting has to be as it was
 * before the first.
 */
final class SeveralPlans implements Playable, Clock {
  private static final Set<Guard> TOLERANT = Set.of(Guard.OTHER_REASSIGNMENTS);

  private final Random random;
  private final RandomFlags flags;
  private final Referee referee;
  private final SimCluster cluster;
  private final FaultInjector faults;
  private final FaultyCluster world;
  private final Processes processes;
  private final SimRecords records = new SimRecords();
  private final List<Owner> owners = new ArrayList<>();
  private final List<String> transcript = new ArrayList<>();
  private final Map<SettingKey, String> original;
  private boolean everLost;
  private boolean ranWithoutHold;
  private boolean everChangedFromOutside;

  SeveralPlans(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    Scenario scenario = Scenario.random(random, false);
    cluster = scenario.cluster();
    cluster.partitions().forEach(p -> cluster.write(p.id, 0, SimLog.Cleanup.NONE));
    if (random.nextBoolean()) {
      // Long copies, so that one plan's are often in flight when another's command comes.
      cluster.partitions().forEach(p -> p.log.append(random.nextInt(10_000_000)));
    }
    original = settings();
    flags = new RandomFlags(random);
    referee = new Referee(new Scenario(cluster, scenario.plan(), Limits.DEFAULT));
    faults = new FaultInjector(scenario, FaultInjector.OUTAGES, referee, random, this::log);
    world = new FaultyCluster(cluster, referee, faults, random, this::log);
    world.deadline = 10 * 3_600_000;
    processes = new Processes(cluster);
    world.beforeRead = () -> sleep(random.nextInt(10) == 0 ? random.nextInt(300) : 0);
    for (int plans = 2 + random.nextInt(2); owners.size() < plans; ) {
      owners.add(new Owner("plan " + owners.size(), scenario.plan()));
    }
    scenario
        .plan()
        .moves()
        .forEach(move -> owners.get(random.nextInt(owners.size())).partitions.add(move.id()));
    log("Kafka " + (cluster.modern ? "4.4" : "3.9") + ", " + original);
  }

  @Override
  public List<String> transcript() {
    return transcript;
  }

  @Override
  public void run() {
    world.faultRate = new double[] {0, 1, 1, 3}[random.nextInt(4)];
    processes.run(owners.stream().<Runnable>map(owner -> owner::work).toList());
    world.faultRate = 0;
    faults.heal();
    Collections.shuffle(owners, random);
    owners.forEach(owner -> owner.anyCommand());
    if (ranWithoutHold) {
      // Such a drop can leave an ELR that no run can clear, so the operator follows docs/safety.md.
      cluster.partitions().forEach(cluster::clearDroppedFromElr);
    }
    owners.forEach(owner -> owner.command(Direction.HALT));
    sleep(60_000);
    owners.forEach(
        owner ->
            Referee.require(
                owner.command(Direction.HALT), owner.name + " cannot be brought to exit 0"));
    requireAllPutBack();
  }

  private Map<SettingKey, String> settings() {
    Map<SettingKey, String> all = new TreeMap<>();
    for (Setting setting : Setting.BORROWABLE) {
      (setting.isRate() ? cluster.racks : cluster.topics)
          .keySet().stream()
              .map(owner -> new SettingKey(setting, owner.toString()))
              .forEach(key -> all.compute(key, (k, none) -> cluster.setting(k)));
    }
    return all;
  }

  private void requireAllPutBack() {
    Referee.require(settings().equals(original), "exited 0 with " + settings());
    Referee.require(cluster.lateWrites.isEmpty(), "exited 0 with a write still on its way");
  }

  /** Whoever runs one plan. They follow the advice to clean up. */
  private final class Owner extends SilentOperator implements Signals {
    final String name;
    final Set<PartitionId> partitions = new HashSet<>();
    private final Plan whole;
    private MemoryPlan plan;

    /** Whether it has lost its record, and no command on it has since found everything in order. */
    private boolean unaccounted;

    Owner(String name, Plan whole) {
      this.name = name;
      this.whole = whole;
    }

    /**
     * A plan is made when it is first needed, so it may find the settings of the others borrowed.
     */
    MemoryPlan plan() {
      if (plan == null) {
        cluster.sleep(Scenario.MOST_LAG);
        ClusterState state =
            new ClusterReader(cluster, cluster).state(warning -> {}, records::loans, hold -> {});
        List<Stage> stages = new ArrayList<>();
        for (Stage stage : whole.stages()) {
          List<Move> moves = own(stage.moves());
          stages.addAll(
              moves.isEmpty()
                  ? List.of()
                  : List.of(new Stage(stages.size() + 1, stage.round(), moves)));
        }
        plan =
            new MemoryPlan(
                Plan.of(state, own(whole.moves()), stages, new TreeMap<>()),
                records.of(name, whole.topics(), world),
                this);
        log(name + ": " + stages);
      }
      return plan;
    }

    private List<Move> own(List<Move> moves) {
      return moves.stream().filter(move -> partitions.contains(move.id())).toList();
    }

    void work() {
      for (int left = 1 + random.nextInt(4); left > 0; left--) {
        processes.sleep(random.nextInt(random.nextBoolean() ? 2_000 : 20_000));
        anyCommand();
        if (records.running.isEmpty()
            && !everChangedFromOutside
            && world.chance(0.1)
            && owners.stream().allMatch(Owner::knowsTheRates)) {
          loseRecords();
        }
        if (records.running.isEmpty() && !everLost && world.chance(0.1)) {
          changeFromOutside();
        }
      }
    }

    /** A plan cannot note the rates of a broker that is down, and then only names them. */
    private boolean knowsTheRates() {
      Plan made = plan().savedPlan();
      return made.brokers().stream()
          .allMatch(id -> made.found().containsKey(SettingKey.of(Setting.LEADER_RATE, id)));
    }

    void anyCommand() {
      Direction direction =
          List.of(
                  Direction.FORWARD,
                  Direction.FORWARD,
                  Direction.FORWARD,
                  Direction.BACK,
                  Direction.HALT)
              .get(random.nextInt(5));
      Set<Guard> lifted = flags.guards(Set.of(Guard.UNCLEAN_ELECTION));
      lifted.addAll(TOLERANT);
      command(
          flags.narrowed(direction, plan().savedPlan()),
          lifted,
          flags.throttle(500_000L * (1 + random.nextInt(3))),
          flags.hold());
    }

    boolean command(Direction direction) {
      return command(direction, TOLERANT, 1_000_000, MinIsrHold.ALWAYS);
    }

    /** Whether it ended with exit 0, and with nothing left to clean up. */
    private boolean command(
        Direction direction, Set<Guard> lifted, long throttle, MinIsrHold hold) {
      ranWithoutHold |= hold != MinIsrHold.ALWAYS;
      Limits limits = new Limits(throttle, 1 + random.nextInt(6), 4, flags.diskPercent(), hold);
      ChangeRequest request = ChangeRequest.toTheEnd(direction, last -> limits, lifted, 10_000);
      Outcome outcome =
          process(
              direction + " " + limits + ", allowing " + new TreeSet<>(lifted),
              () -> {
                referee.starting(partitions, lifted, throttle);
                return plan().perform(new Changing(request), world, SeveralPlans.this, this);
              });
      if (outcome != null && !outcome.run().leftovers().resets().isEmpty()) {
        log(
            name
                + (outcome.run().isComplete() ? " only names " : " is held up by ")
                + outcome.run().leftovers().resets());
        Referee.require(everLost, "settings were taken for leftovers, though no record was lost");
        unaccounted = true;
        outcome =
            process(
                "cleanup",
                () ->
                    plan()
                        .perform(new Cleaning(Set.of(), Set.of()), world, SeveralPlans.this, this));
      }
      return outcome != null && outcome.run().isComplete();
    }

    private Outcome process(String command, Supplier<Outcome> work) {
      processes.sleep(1_000);
      log("== " + name + ": " + command);
      Outcome outcome = null;
      try {
        outcome = work.get();
        log("== " + name + ": " + outcome.run().outcome() + " " + outcome.run().why());
      } catch (FaultyCluster.Crash e) {
        log("== " + name + ": kill -9");
      } catch (ExplainedException | RefusedException e) {
        log("== " + name + ": " + e.getMessage());
      }
      records.running.remove(name);
      if (outcome != null
          && outcome.run().isComplete()
          && outcome.run().leftovers().resets().isEmpty()) {
        exitedZero(outcome);
      }
      return outcome;
    }

    /**
     * With its record lost, a plan is the only witness of what it left, and only on a cluster that
     * is whole and at rest.
     */
    private void exitedZero(Outcome outcome) {
      if (!outcome.run().othersBorrow()) {
        unaccounted &=
            !(cluster.down.isEmpty()
                && cluster.reassignments().isEmpty()
                && records.running.isEmpty()
                && world.faultRate == 0);
      }
      if (records.running.isEmpty() && owners.stream().noneMatch(owner -> owner.unaccounted)) {
        requireAllPutBack();
      }
    }

    @Override
    public boolean approve(Preview preview) {
      records.running.add(name);
      return true;
    }

    @Override
    public void event(Event event) {
      log(
          "  "
              + name
              + " says: "
              + event.kind()
              + " "
              + event.partitions()
              + " "
              + event.message());
    }

    @Override
    public StopReason stopRequest() {
      return world.chance(0.005) ? StopReason.INTERRUPTED : null;
    }
  }

  /**
   * Somebody raises a min ISR or allows unclean elections, where nothing is borrowed. A change the
   * other way would look like a hold whose record is lost.
   */
  private void changeFromOutside() {
    String topic = "t" + random.nextInt(cluster.topics.size());
    SettingKey key =
        new SettingKey(random.nextBoolean() ? Setting.MIN_ISR : Setting.UNCLEAN_ELECTION, topic);
    String value =
        key.setting() == Setting.MIN_ISR
            ? Integer.toString(Math.min(3, cluster.minIsr(topic) + 1))
            : "true";
    if (!records.loans().settings().containsKey(key)) {
      everChangedFromOutside = true;
      original.put(key, value);
      faults.set(key, value);
    }
  }

  /** Another machine takes long enough to start for any late write to have landed. */
  private void loseRecords() {
    cluster.sleep(Timeouts.LATE_WRITE);
    log("every record is lost");
    records.lose();
    everLost = true;
    owners.forEach(owner -> owner.unaccounted = true);
  }

  private void log(String line) {
    transcript.add(cluster.now() + " ms  " + line);
  }

  @Override
  public long now() {
    return cluster.now();
  }

  @Override
  public void sleep(long millis) {
    if (!records.inTurn) {
      processes.sleep(millis);
    }
    world.sleep(records.inTurn ? millis : 0);
  }
}
