package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import kafkarf.cli.Main;
import kafkarf.cli.command.Backend;
import kafkarf.cli.view.Terminal;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Intercepted;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Setting;
import kafkarf.model.Timeouts;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests that type commands at a simulated cluster of four brokers in three racks. */
public abstract class OnSimulator {
  protected static final String MIN_ISR = Setting.MIN_ISR.key();
  protected static final String LEADER_RATE = Setting.LEADER_RATE.key();

  /** With {@link #CRAWL}, a copy of this many bytes stays in flight for minutes. */
  protected static final long IN_FLIGHT = 20_000_000;

  protected static final String CRAWL = " --throttle 50kB";

  protected final SimCluster cluster = newCluster();
  protected final SimTopics topics = new SimTopics(cluster);

  private final Processes processes = new Processes(cluster);

  @TempDir protected Path folder;

  /** kill -9. */
  private static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  protected static SimCluster newCluster() {
    SimCluster cluster = new SimCluster(true, LocalCluster.FOUR_IN_THREE_RACKS, 0, new Random(1));
    cluster.endOfTime = Duration.ofHours(3).toMillis();
    return cluster;
  }

  protected final Path state() {
    return folder.resolve("state");
  }

  private String[] connected(String line, Object... values) {
    return Tool.words(
        line
            + " --bootstrap-server sim:9092"
            + (line.contains("--state-dir") ? "" : " --state-dir " + state()),
        values);
  }

  private CommandResult run(Cluster reached, Clock clock, String line, Object... values) {
    return Tool.runOn(new Backend(connection -> reached, clock), connected(line, values));
  }

  protected final CommandResult live(String line, Object... values) {
    return run(cluster, processes, line, values);
  }

  /** Runs a command while, from its first copy on, somebody types others that may wait for it. */
  protected final CommandResult beside(Runnable otherTerminal, String line, Object... values) {
    AtomicReference<CommandResult> result = new AtomicReference<>();
    processes.run(
        List.of(
            () -> result.set(live(line, values)),
            () -> {
              await(this::copying);
              otherTerminal.run();
            }));
    return result.get();
  }

  protected final CommandResult on(SimCluster other, String line, Object... values) {
    return run(other, other, line, values);
  }

  /** Runs a command on a cluster that answers one kind of call in another way. */
  protected final CommandResult answeredBy(
      String call, Intercepted instead, String line, Object... values) {
    return run(Intercepted.call(cluster, call, instead), cluster, line, values);
  }

  /** Runs a command, and has something happen each time that it sleeps. */
  protected final CommandResult watching(Runnable look, String line, Object... values) {
    Clock clock =
        new Clock() {
          @Override
          public long now() {
            return cluster.now();
          }

          @Override
          public void sleep(long millis) {
            look.run();
            cluster.sleep(millis);
          }
        };
    return run(cluster, clock, line, values);
  }

  /** Runs a command, and has something happen once, at a moment that has to come. */
  protected final CommandResult meanwhile(
      BooleanSupplier moment, Runnable event, String line, Object... values) {
    AtomicBoolean happened = new AtomicBoolean();
    CommandResult result =
        watching(
            () -> {
              if (!happened.get() && moment.getAsBoolean()) {
                happened.set(true);
                event.run();
              }
            },
            line,
            values);
    assertThat(happened).as("the moment came, in%n%s", result.all()).isTrue();
    return result;
  }

  protected final void killWhen(BooleanSupplier moment, String line, Object... values) {
    Runnable kill =
        () -> {
          throw new Killed();
        };
    try {
      meanwhile(moment, kill, line, values);
    } catch (Killed killed) {
      cluster.sleep(Timeouts.QUIET);
    }
  }

  protected final void killInFlight(String line, Object... values) {
    killWhen(this::copying, line, values);
  }

  protected final boolean copying() {
    return !topics.moving().isEmpty();
  }

  /** Lets time pass until something holds. */
  protected final void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      processes.sleep(500);
    }
  }

  /**
   * Runs the last command in some output that starts like this, as it is printed but for these
   * flags.
   */
  protected final CommandResult follow(String output, String start, String flags) {
    assertThat(output).contains(start);
    String line = output.substring(output.lastIndexOf(start)).lines().findFirst().orElseThrow();
    return new SimTool(cluster).run(line + flags);
  }

  protected final CommandResult answering(InputStream answer, String line, Object... values) {
    return Tool.runTyping(
        new Backend(connection -> cluster, cluster), answer, connected(line, values));
  }

  /** The first line of a watch, whose reader then goes away as {@code head -n 1} does. */
  protected final String watchUntilClosed(String line, Object... values) {
    StringWriter out = new StringWriter();
    PrintWriter pipe =
        new PrintWriter(out) {
          @Override
          public boolean checkError() {
            return !out.toString().isEmpty();
          }
        };
    Main.run(
        new Terminal(InputStream.nullInputStream(), pipe, pipe, false, 0, true),
        new Backend(connection -> cluster, cluster),
        connected(line, values));
    return out.toString();
  }

  protected final Path stateOfCluster() {
    return state().resolve(cluster.id);
  }

  /** Starts every broker that is down, and gives its replicas time to catch up. */
  protected final void startAll() {
    cluster.racks.keySet().forEach(cluster::start);
    cluster.sleep(5_000);
  }

  protected final void awaitLayout(String topic, String layout) {
    await(() -> !topics.isMoving(topic) && topics.layout(topic).equals(layout));
  }

  protected final void assertInForce(Path file) {
    assertThat(topics.moving()).isEmpty();
    assertThat(topics.lists(cluster.topics.keySet().toArray(String[]::new)))
        .containsAllEntriesOf(Tool.lists(file));
  }

  protected final Path newFolder() {
    return TestFiles.unchecked(() -> Files.createTempDirectory(folder, "plan"));
  }

  /** Plans on the live cluster into a new folder. */
  protected final Path plan(String flags) {
    Path plan = newFolder();
    live("plan --out %s " + flags, plan).expect(0);
    return plan;
  }

  protected final Path planFromText(String describe, String flags) {
    Path plan = newFolder();
    Tool.runWith(describe, false, Tool.words("plan --describe - --out %s " + flags, plan))
        .expect(0);
    return plan;
  }

  protected final String describe() {
    return new SimTool(cluster).describe();
  }

  protected final Path file(String topic, String layout) {
    return TestFiles.reassignment(folder, topic, layout);
  }
}
