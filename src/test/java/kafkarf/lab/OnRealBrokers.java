package kafkarf.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import kafkarf.cli.Main;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A base for tests on one shared cluster of four brokers in three racks, which each test finds
 * empty and whole.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
public abstract class OnRealBrokers {
  /** Local brokers report the host's disk, however full that is. */
  protected static final String UNATTENDED = " --yes --max-disk-percent 100";

  /** A throttle that keeps a copy in flight, and that a trickle of writes leaves room in. */
  protected static final String CRAWL = " --throttle 50kB";

  /**
   * The bytes of a copy that has to stay in flight for up to a minute. However low the throttle, a
   * fetch of a megabyte gets through in each quota window, which is 3 s here.
   */
  protected static final long IN_FLIGHT = 20_000_000;

  private static final class Shared {
    static final LocalCluster CLUSTER =
        ClassArchive.makeFrom(OnRealBrokers::startAndTryTools, OnRealBrokers::start);
  }

  protected final LocalCluster cluster = sharedCluster();
  protected final Topics topics = Topics.of(cluster);

  @TempDir protected Path folder;

  private static LocalCluster start() {
    return new LocalCluster(LocalCluster.Spec.current(LocalCluster.IMPATIENT));
  }

  private static LocalCluster startAndTryTools() {
    LocalCluster cluster = start();
    StockTools.run(cluster.bootstrap(), "kafka-configs.sh --describe --entity-type brokers");
    StockTools.run(cluster.bootstrap(), "kafka-reassign-partitions.sh --list");
    try (ChildProcess tool =
        Tool.start("snapshot --out - --bootstrap-server %s", cluster.bootstrap())) {
      tool.await().expect(0);
    }
    return cluster;
  }

  public static LocalCluster sharedCluster() {
    return Shared.CLUSTER;
  }

  @AfterEach
  final void restoreCluster() {
    cluster.startAll();
    topics.clear();
    TestFiles.delete(stateOfCluster());
  }

  protected final Path stateOfCluster() {
    return Tool.STATE.resolve(Wait.on(cluster.admin().describeCluster().clusterId()));
  }

  protected final CommandResult live(String line, Object... values) {
    return Tool.run(line + " --bootstrap-server " + cluster.bootstrap(), values);
  }

  protected final ChildProcess spawn(String line, Object... values) {
    return Tool.start(line + " --bootstrap-server " + cluster.bootstrap(), values);
  }

  protected final String stock(String line, Object... values) {
    return StockTools.run(cluster.bootstrap(), line, values);
  }

  /**
   * Runs the last command in some output that starts like this, as it is printed but for these
   * flags.
   */
  protected final CommandResult follow(String output, String start, String flags) {
    assertThat(output).contains(start);
    String line =
        output.substring(output.lastIndexOf(start)).lines().findFirst().orElseThrow() + flags;
    Path bin =
        StockTools.install(TestFiles.unchecked(() -> Files.createTempDirectory(folder, "bin")));
    StockTools.script(bin, "kafka-rf", Main.class.getName());
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", line);
    shell.environment().merge("PATH", bin.toString(), (path, first) -> first + ":" + path);
    return CommandResult.of(shell);
  }

  /** Kills a run once it has started a copy, at a moment when none of its writes is unanswered. */
  protected final void killInFlight(String line, Object... values) {
    try (ChildProcess run = spawn(line, values)) {
      run.awaitOutput("started ");
    }
  }

  /** Plans on the live cluster into a new folder. */
  protected final Path plan(String flags) {
    Path plan = TestFiles.unchecked(() -> Files.createTempDirectory(folder, "plan"));
    live("plan --max-disk-percent 100 --out %s " + flags, plan).expect(0);
    return plan;
  }

  protected final Path file(String topic, String layout) {
    return TestFiles.reassignment(folder, topic, layout);
  }
}
