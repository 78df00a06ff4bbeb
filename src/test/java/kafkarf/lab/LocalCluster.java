package kafkarf.lab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.message.Words;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;

/**
 * A controller and some brokers, each a real process that listens on loopback only. Brokers are
 * numbered from 1.
 */
public final class LocalCluster implements AutoCloseable {
  public static final int CONTROLLER = 100;

  /** Among a spec's settings: the port that the second listener advertises, such as a proxy's. */
  public static final String ADVERTISED_PORT = "test.advertised.port";

  /** A cluster-wide setting that {@link #awaitAgreement} writes, at values that limit nothing. */
  static final String MARK = "max.connections";

  public static final List<String> FOUR_IN_THREE_RACKS = List.of("a", "b", "c", "a");

  /** Failures are noticed, throttles bite and logs are trimmed, in seconds. */
  public static final Map<String, String> IMPATIENT =
      Map.of(
          "broker.heartbeat.interval.ms",
          "500",
          "broker.session.timeout.ms",
          "6000",
          "replication.quota.window.num",
          "3",
          "replica.fetch.backoff.ms",
          "200",
          "log.retention.check.interval.ms",
          "1000",
          "log.initial.task.delay.ms",
          "1000",
          "log.cleaner.backoff.ms",
          "1000");

  /**
   * What to start.
   *
   * @param classPath the jars of a Kafka release
   * @param zooKeeper whether the release needs ZooKeeper in place of a controller
   * @param settings extra settings for each node; {@code {port}} in one stands for a second free
   *     port
   */
  public record Spec(
      List<String> racks, String classPath, boolean zooKeeper, Map<String, String> settings) {
    public static Spec current(Map<String, String> settings) {
      return new Spec(FOUR_IN_THREE_RACKS, Jvm.OWN_CLASS_PATH, false, settings);
    }
  }

  private final Spec spec;
  private final Path folder = TestFiles.temporaryFolder();
  private final String clusterId = "k" + Uuid.randomUuid().toString().substring(1);
  private final Ports ports = Ports.reserve(new Random());
  private final Map<Integer, Process> running = new ConcurrentHashMap<>();
  private final Set<Integer> frozen = new TreeSet<>();
  private final Admin admin;
  private final AtomicInteger marks = new AtomicInteger(1_000_000);
  private volatile boolean closed;

  public LocalCluster(Spec spec) {
    this.spec = spec;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));

    configureController();
    launch(CONTROLLER);
    for (int id : brokers()) {
      configureBroker(id);
      launch(id);
    }
    admin =
        Admin.create(
            Map.<String, Object>of(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG,
                bootstrap(),
                "request.timeout.ms",
                5000,
                "default.api.timeout.ms",
                30_000));
    brokers().forEach(this::awaitUp);
    awaitAgreement();
  }

  public List<Integer> brokers() {
    return IntStream.rangeClosed(1, spec.racks().size()).boxed().toList();
  }

  public String bootstrap() {
    return brokers().stream().map(id -> "127.0.0.1:" + port(id)).collect(joining(","));
  }

  /** The address of a broker's second listener, if the settings give it one. */
  public String secondAddress(int id) {
    return "127.0.0.1:" + secondPort(id);
  }

  public String address(int id) {
    return "127.0.0.1:" + port(id);
  }

  public Admin admin() {
    return admin;
  }

  public Path folder() {
    return folder;
  }

  private int port(int id) {
    return ports.get(id == CONTROLLER ? 0 : 2 * id - 1);
  }

  private int secondPort(int id) {
    return ports.get(2 * id);
  }

  private void configureController() {
    if (spec.zooKeeper()) {
      save(
          CONTROLLER,
          Map.of(
              "dataDir",
              data(CONTROLLER),
              "clientPort",
              "" + port(CONTROLLER),
              "clientPortAddress",
              "127.0.0.1",
              "admin.enableServer",
              "false",
              "tickTime",
              "1000"));
      return;
    }
    Map<String, String> settings = common(CONTROLLER);
    settings.putAll(
        Map.of(
            "process.roles",
            "controller",
            "listeners",
            "CONTROLLER://127.0.0.1:" + port(CONTROLLER)));
    save(CONTROLLER, settings);
    CommandResult.of(
            new ProcessBuilder(
                Jvm.command(
                    spec.classPath(),
                    "kafka.tools.StorageTool",
                    "format",
                    "--cluster-id",
                    clusterId,
                    "--config",
                    configFile(CONTROLLER))))
        .expect(0);
  }

  private void configureBroker(int id) {
    Map<String, String> settings = common(id);
    String listeners =
        "PLAINTEXT://127.0.0.1:"
            + port(id)
            + spec.settings().getOrDefault("listeners", "").replace("{port}", "" + secondPort(id));
    settings.putAll(
        Map.of(
            "listeners",
            listeners,
            "advertised.listeners",
            listeners.replace(
                ":" + secondPort(id),
                ":" + spec.settings().getOrDefault(ADVERTISED_PORT, "" + secondPort(id))),
            "broker.rack",
            spec.racks().get(id - 1)));
    if (!spec.zooKeeper()) {
      settings.put("process.roles", "broker");
      // All that formatting writes for a broker, without the cost of another JVM.
      TestFiles.write(Path.of(data(id), "meta.properties"), metaProperties(id));
    }
    save(id, settings);
  }

  private String metaProperties(int id) {
    return "version=1\ncluster.id=%s\nnode.id=%s\ndirectory.id=%s\n"
        .formatted(clusterId, id, Uuid.randomUuid());
  }

  /**
   * Restarts an empty broker on volumes of its own, which takes root. They are mounted only for its
   * process, and end with it.
   *
   * @param megabytes by the name of each volume
   * @param dirs each as VOLUME/NAME
   */
  public List<String> restartOnVolumes(int id, Map<String, Integer> megabytes, String... dirs) {
    stop(id);
    StringJoiner script = new StringJoiner(" && ", "", " && exec \"$@\"");
    megabytes.forEach(
        (name, size) ->
            script.add(
                "mkdir %1$s && mount -t tmpfs -o size=%2$sm tmpfs %1$s"
                    .formatted(Words.shell(folder.resolve(name).toString()), size)));
    List<String> paths = Stream.of(dirs).map(dir -> folder.resolve(dir).toString()).toList();
    paths.forEach(
        path ->
            script.add(
                "mkdir %1$s && printf %%s %2$s >%1$s/meta.properties"
                    .formatted(Words.shell(path), Words.shell(metaProperties(id)))));
    configure(id, "metadata.log.dir", data(id));
    configure(id, "log.dirs", String.join(",", paths));
    List<String> command =
        new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", script.toString(), "sh"));
    command.addAll(Jvm.command(spec.classPath(), "kafka.Kafka", configFile(id)));
    running.put(id, Jvm.start(command, log(id)));
    awaitUp(id);
    return paths;
  }

  private Map<String, String> common(int id) {
    Map<String, String> settings =
        new TreeMap<>(
            Map.of(
                "log.dirs",
                data(id),
                "auto.create.topics.enable",
                "false",
                "auto.leader.rebalance.enable",
                "false",
                "log.cleaner.dedupe.buffer.size",
                "2097152",
                // A follower stops for good when one fetch overfills its index, so no test may fill
                // it.
                "log.index.size.max.bytes",
                "1048576",
                "log.segment.delete.delay.ms",
                "1000",
                // Else every node of an idle cluster forces an empty record to disk twice a second.
                "metadata.max.idle.interval.ms",
                "0",
                "num.network.threads",
                "2",
                "num.io.threads",
                "4"));
    settings.putAll(
        spec.zooKeeper()
            ? Map.of(
                "broker.id",
                "" + id,
                "zookeeper.connect",
                "127.0.0.1:" + port(CONTROLLER),
                "zookeeper.connection.timeout.ms",
                "60000")
            : Map.of(
                "node.id",
                "" + id,
                "controller.quorum.voters",
                CONTROLLER + "@127.0.0.1:" + port(CONTROLLER),
                "controller.listener.names",
                "CONTROLLER",
                "listener.security.protocol.map",
                "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SLOW:PLAINTEXT"));
    settings.putAll(spec.settings());
    return settings;
  }

  private void save(int id, Map<String, String> settings) {
    TestFiles.write(
        Path.of(configFile(id)),
        settings.entrySet().stream().map(Object::toString).collect(joining("\n", "", "\n")));
  }

  private String configFile(int id) {
    return folder.resolve(id + ".properties").toString();
  }

  private String data(int id) {
    return folder.resolve("data-" + id).toString();
  }

  private Path log(int id) {
    return folder.resolve(id + ".log");
  }

  private synchronized void launch(int id) {
    if (closed) {
      throw new IllegalStateException("the cluster is closed");
    }
    String main =
        id == CONTROLLER && spec.zooKeeper()
            ? "org.apache.zookeeper.server.ZooKeeperServerMain"
            : "kafka.Kafka";
    List<String> command = Jvm.command(spec.classPath(), main, configFile(id));
    command.add(
        1,
        "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls="
            + spec.settings().getOrDefault("sasl.oauthbearer.jwks.endpoint.url", ""));
    running.put(id, Jvm.start(command, log(id)));
  }

  private Set<Integer> up() {
    return Wait.on(admin.describeCluster().nodes()).stream()
        .map(Node::id)
        .collect(Collectors.toSet());
  }

  private void awaitUp(int id) {
    Wait.until(
        "broker " + id + " is up",
        () ->
            !running.get(id).isAlive()
                || (up().contains(id)
                    && Wait.on(admin.describeLogDirs(List.of(id)).allDescriptions())
                        .containsKey(id)));
    assertThat(running.get(id).isAlive())
        .as(() -> "broker " + id + " is running; its log:\n" + TestFiles.read(log(id)))
        .isTrue();
  }

  /** Shuts a node down in good order, and waits until the cluster has noticed. */
  public void stop(int id) {
    Process process = running.remove(id);
    process.destroy();
    Jvm.await(process);
    awaitGone(id);
  }

  /** kill -9, and waits until the cluster has noticed. */
  public void kill(int id) {
    crash(id);
    awaitGone(id);
  }

  /** kill -9. The cluster goes on listing a broker as up and in sync until its session expires. */
  public void crash(int id) {
    frozen.removeIf(each -> each == id);
    Jvm.await(running.remove(id).destroyForcibly());
  }

  /** Stops a node's process where it is, with its connections open, until {@link #startAll}. */
  public void freeze(int id) {
    frozen.add(id);
    signal("STOP", id);
  }

  private void signal(String name, int id) {
    CommandResult.of(new ProcessBuilder("sh", "-c", "kill -" + name + " " + running.get(id).pid()))
        .expect(0);
  }

  /** Adds a setting, for the node's next start. */
  public void configure(int id, String key, String value) {
    Path file = Path.of(configFile(id));
    TestFiles.write(file, TestFiles.read(file) + key + "=" + value + "\n");
  }

  /** Starts a node, without waiting for it to come up. */
  public void start(int id) {
    launch(id);
  }

  public String logOf(int id) {
    return TestFiles.read(log(id));
  }

  public void awaitGone(int id) {
    if (id != CONTROLLER) {
      Wait.until("broker " + id + " is gone", () -> !up().contains(id));
      awaitAgreement();
    }
  }

  /**
   * Waits until every broker that answers knows all that the controller has decided so far. One
   * broker's answer says nothing about the next one's, and a command may ask any. Brokers apply the
   * metadata log in order, so a mark at its end shows when they have.
   */
  public void awaitAgreement() {
    if (!answers(CONTROLLER)) {
      return;
    }
    int mark = marks.incrementAndGet();
    AlterConfigOp write =
        new AlterConfigOp(new ConfigEntry(MARK, "" + mark), AlterConfigOp.OpType.SET);
    Wait.until(
        "the mark is written",
        () ->
            admin.incrementalAlterConfigs(Map.of(Topics.broker(""), List.of(write))).all().get()
                == null);
    Wait.until(
        "every broker has the mark",
        () ->
            admin
                .describeConfigs(up().stream().filter(this::answers).map(Topics::broker).toList())
                .all()
                .get()
                .values()
                .stream()
                .allMatch(config -> isAtLeast(config.get(MARK), mark)));
  }

  private static boolean isAtLeast(ConfigEntry shown, int mark) {
    return shown.source() == ConfigEntry.ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG
        && Integer.parseInt(shown.value()) >= mark;
  }

  private boolean answers(int id) {
    Process process = running.get(id);
    return process != null && process.isAlive() && !frozen.contains(id);
  }

  /** Thaws the nodes that are frozen, and starts those that are stopped. */
  public void startAll() {
    frozen.forEach(id -> signal("CONT", id));
    frozen.clear();
    if (!running.containsKey(CONTROLLER)) {
      // A broker that starts while the controller is still recovering can fail to register.
      launch(CONTROLLER);
      Wait.until(
          "the controller answers",
          () -> admin.listPartitionReassignments().reassignments().get() != null);
    }
    List<Integer> stopped =
        brokers().stream()
            .filter(id -> !running.containsKey(id) || !running.get(id).isAlive())
            .toList();
    stopped.forEach(this::launch);
    brokers().forEach(this::awaitUp);
    awaitAgreement();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
    running.values().forEach(Process::destroyForcibly);
    running.values().forEach(process -> process.onExit().join());
    running.clear();
    ports.close();
    TestFiles.delete(folder);
  }
}
