package kafkarf.sim;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import kafkarf.cli.command.Backend;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Plan;
import kafkarf.rollout.records.Limits;
import kafkarf.run.Clock;
import kafkarf.store.PlanFolder;

/** One cluster, at which the same apply is typed again and again, with a referee looking on. */
final class Applies {
  /** What an apply finds of the one before it on its machine. */
  enum Kept {
    BOTH_FOLDERS,
    STATE_FOLDER,
    NEITHER
  }

  final SimCluster cluster;
  final Referee referee;
  final FaultInjector faults;
  final FaultyCluster world;
  final List<String> transcript = new ArrayList<>();

  private final Path root;
  private final String flags;
  private final Map<Path, Plan> followed = new HashMap<>();
  private int writes;
  private int killAfter = Integer.MAX_VALUE;
  private Path lastWriter;
  private long lastWriteAt;
  private boolean raced;
  private Thread lastProcess;
  private long writerChangedAt;
  private boolean overwrittenLate;

  /** The folder of each runner's machine. */
  private final Map<Thread, Path> running = new HashMap<>();

  Applies(Request request, SimCluster cluster, Path root, Random random) {
    this.cluster = cluster;
    this.root = TestFiles.unchecked(() -> Files.createTempDirectory(root, "applies"));
    flags = request.flags(this.root) + " --bootstrap-server sim:9092 --throttle 1MB";
    Path first = this.root.resolve("first");
    new SimTool(cluster)
        .run(
            "kafka-rf plan "
                + flags
                + " --out "
                + first
                + " --state-dir "
                + this.root.resolve("none"))
        .expect(0);
    Scenario scenario = new Scenario(cluster, PlanFolder.load(first), Limits.DEFAULT);
    referee = new Referee(scenario);
    faults =
        new FaultInjector(scenario, FaultInjector.LEAVING_SETTINGS, referee, random, this::log);
    world = new FaultyCluster(cluster, referee, faults, random, this::log);
    world.deadline = cluster.now() + Duration.ofHours(24).toMillis();
    world.beforeWrite = this::beforeWrite;
    world.afterLateWrite = sentAt -> overwrittenLate |= writerChangedAt > sentAt;
    world.afterWrite =
        () -> {
          if (++writes == killAfter) {
            throw new FaultyCluster.Crash();
          }
        };
  }

  void log(String line) {
    transcript.add(cluster.now() + " ms  " + line);
  }

  /** The single writes that all applies have made. */
  int writes() {
    return writes;
  }

  void killAfterWrite(int number) {
    killAfter = number;
  }

  /**
   * Whether two live runners have written within the time that a read can lag. Kafka has no
   * compare-and-set, so one may have overwritten what the other had noted of a rate.
   */
  boolean runnersRaced() {
    return raced;
  }

  /**
   * Whether one apply's write has landed late, after another apply had begun to write. It may have
   * put an older note in place of the other's.
   */
  boolean overwrittenLate() {
    return overwrittenLate;
  }

  /** The referee learns each plan from its folder. To a runner, a second one is somebody else. */
  private void beforeWrite() {
    Path machine = running.get(Thread.currentThread());
    Path plans = machine.resolve("plans");
    for (File folder : requireNonNullElse(plans.toFile().listFiles(), new File[0])) {
      referee.follow(followed.computeIfAbsent(folder.toPath(), PlanFolder::load));
    }
    if (!machine.equals(lastWriter) && running.containsValue(lastWriter)) {
      referee.disturbedEverything();
    }
    raced |=
        lastWriter != null
            && !machine.equals(lastWriter)
            && cluster.now() - lastWriteAt < Scenario.MOST_LAG;
    if (!Thread.currentThread().equals(lastProcess)) {
      lastProcess = Thread.currentThread();
      writerChangedAt = cluster.now();
    }
    lastWriter = machine;
    lastWriteAt = cluster.now();
  }

  /** Null if it was killed. */
  CommandResult apply(String host, Kept kept, String moreFlags, Clock clock) {
    Path home = root.resolve(host);
    if (kept != Kept.BOTH_FOLDERS) {
      TestFiles.delete(kept == Kept.NEITHER ? home : home.resolve("plans"));
      followed.keySet().removeIf(plan -> plan.startsWith(home));
    }
    log("== apply on " + host + ", which has kept " + kept);
    running.put(Thread.currentThread(), home);
    try {
      CommandResult result =
          Tool.runOn(
              new Backend(connection -> world, clock),
              Tool.words(
                  "apply --yes " + flags + moreFlags + " --out %s --state-dir %s",
                  home.resolve("plans/plan"),
                  home.resolve("state")));
      log(result.all() + "== exit " + result.exit());
      return result;
    } catch (FaultyCluster.Crash killed) {
      log("== kill -9");
      return null;
    } finally {
      running.remove(Thread.currentThread());
    }
  }

  CommandResult apply(Kept kept) {
    return apply("one", kept, "", world);
  }

  SortedMap<String, SortedMap<String, String>> settings() {
    return new SimTopics(cluster).settings();
  }
}
