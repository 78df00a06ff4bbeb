package kafkarf.cli.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.app.ClusterChecking;
import kafkarf.app.DescribedCluster;
import kafkarf.cli.advice.CommandText;
import kafkarf.cli.advice.ConnectionFlags;
import kafkarf.cli.view.PlanWording;
import kafkarf.format.input.Input;
import kafkarf.kafka.Connection;
import kafkarf.kafka.Connector;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import kafkarf.store.PlanArgument;
import kafkarf.store.RecordedRuns;
import kafkarf.store.RunPlaces;
import kafkarf.store.StateFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options for connecting to a live cluster. They follow Kafka's own scripts, and add {@code
 * --state-dir} for where runs are recorded.
 */
public final class ConnectionOptions {
  private static final String ADDRESS_VARIABLE = "KAFKA_RF_BOOTSTRAP_SERVER";
  private static final String CONFIG_VARIABLE = "KAFKA_RF_COMMAND_CONFIG";
  private static final String SERVERS = "bootstrap.servers";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

  /** The only client settings whose values are ever printed. */
  private static final Set<String> HARMLESS =
      Set.of(
          SERVERS,
          "security.protocol",
          "sasl.mechanism",
          "ssl.truststore.location",
          "ssl.truststore.type");

  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOSTS",
      description =
          "A live cluster: HOST:PORT, with commas between several. Default: bootstrap.servers of"
              + " --command-config, or $"
              + ADDRESS_VARIABLE
              + ".")
  @Nullable String bootstrap;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description =
          "A file of client properties, for TLS and SASL. Default: $" + CONFIG_VARIABLE + ".")
  private @Nullable Path config;

  @Option(
      names = "--command-property",
      paramLabel = "K=V",
      description = "A client property; it overrides the file. Repeats.")
  private List<String> properties = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = OptionValues.Time.class,
      description = "The most that one call to the cluster may take. Default: 15s.")
  private Duration timeout = DEFAULT_TIMEOUT;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description =
          "Where runs are recorded. Default: $KAFKA_RF_STATE_DIR, or kafka-rf in $XDG_STATE_HOME or"
              + " ~/.local/state.")
  private @Nullable Path stateDir;

  private final Subcommand command;
  private final BooleanSupplier offline;
  private @Nullable Target target;
  private boolean reached;

  /**
   * The address and client properties to connect with, combined from the flags, the properties file
   * and the environment.
   */
  private record Target(
      @Nullable String address, @Nullable Path config, Map<String, String> properties) {}

  ConnectionOptions(Subcommand command) {
    this(command, () -> false);
  }

  /**
   * Makes the options for a command that can also read the cluster from a file. When {@code
   * offline} says that it does, these flags are only repeated in advised commands.
   */
  ConnectionOptions(Subcommand command, BooleanSupplier offline) {
    this.command = command;
    this.offline = offline;
  }

  private Target target() {
    if (target == null) {
      target = offline.getAsBoolean() ? new Target(null, config, Map.of()) : resolve();
    }
    return target;
  }

  /**
   * Works out the address and the client properties. What was typed wins over the environment.
   * Where that does not decide, an address given by itself wins over {@code bootstrap.servers} in
   * the properties.
   */
  private Target resolve() {
    Path file = config != null ? config : variable(CONFIG_VARIABLE).map(Path::of).orElse(null);
    Map<String, String> settings = clientProperties(file);
    String listed =
        Stream.of(serversIn(settings).split(","))
            .map(String::strip)
            .filter(each -> !each.isEmpty())
            .collect(joining(","));
    boolean typed =
        config != null || properties.stream().anyMatch(each -> each.startsWith(SERVERS));
    Optional<String> named =
        bootstrap != null ? Optional.of(bootstrap) : variable(ADDRESS_VARIABLE);
    if (listed.isEmpty() || named.isEmpty()) {
      return new Target(listed.isEmpty() ? named.orElse(null) : listed, file, settings);
    }
    String address = bootstrap == null && typed ? listed : named.get();
    if (Connection.nameOtherServers(named.get(), listed)) {
      command.terminal.warn(
          Problem.ADDRESS_CONFLICT.notice(
              "%s is %s, but %s has %s=%s. Connecting to %s."
                  .formatted(
                      bootstrap != null ? "--bootstrap-server" : ADDRESS_VARIABLE,
                      named.get(),
                      Objects.toString(file, "--command-property"),
                      SERVERS,
                      listed,
                      address)));
    }
    return new Target(address, file, settings);
  }

  /**
   * The value of {@code bootstrap.servers} in the client properties, with config-provider variables
   * resolved. Kafka's client is slow to load, so it is used only if the value has such a variable.
   */
  private String serversIn(Map<String, String> settings) {
    String servers = settings.getOrDefault(SERVERS, "");
    if (!servers.contains("${")) {
      return servers;
    }
    Connector.showClientLog(command.verbose);
    return Connector.resolvedServers(settings);
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(command.backend.environment().get(name))
        .filter(value -> !value.isBlank());
  }

  /** The bootstrap servers to connect to; null unless a live cluster is named. */
  @Nullable String address() {
    return target().address();
  }

  /**
   * The bootstrap servers for printing; null if there are none, or if the address could contain a
   * password.
   */
  @Nullable String printableAddress() {
    return Optional.ofNullable(address()).filter(address -> !address.contains("@")).orElse(null);
  }

  /** Makes a {@link ClusterChecking} that knows every run recorded in the state folder. */
  ClusterChecking checking(Cluster cluster, RunPlaces.Use use) {
    return new ClusterChecking(
        cluster,
        command.backend.clock(),
        new RecordedRuns(state(), use, path -> open(path, RunPlaces.Use.READ)));
  }

  StateFolder state() {
    return StateFolder.of(stateDir, command.backend.environment());
  }

  /** Opens the plan that the PLAN argument names, with the records of its runs. */
  PlanArgument open(Path plan, RunPlaces.Use use) {
    return PlanArgument.open(plan, PlanWording::of, state(), use, command::warn);
  }

  /** Connects and reads the live cluster, as it would be with every borrowed setting put back. */
  DescribedCluster read(Consumer<Notice> warn) {
    try (Cluster cluster = connect()) {
      String id = cluster.members().clusterId();
      return DescribedCluster.read(
          new ClusterReader(cluster, command.backend.clock()), () -> state().loans(id), warn);
    }
  }

  /** Returns a command line with the values hidden of the client properties that may be secret. */
  List<String> withoutSecrets(List<String> words) {
    return words.stream()
        .map(
            word ->
                properties.stream()
                    .filter(each -> word.equals(each) || word.equals("--command-property=" + each))
                    .findFirst()
                    .map(
                        property ->
                            word.substring(0, word.length() - property.length()) + shown(property))
                    .orElse(word))
        .toList();
  }

  /**
   * Returns a KEY=VALUE client property for printing, with the value hidden unless it is known to
   * be harmless.
   */
  public static String shown(String property) {
    String key = property.split("=", 2)[0];
    return HARMLESS.contains(key) && !(key.equals(SERVERS) && property.contains("@"))
        ? property
        : key + "=...";
  }

  Cluster connect() {
    String address = address();
    if (address == null) {
      throw new InputException(
          "this command needs a live cluster.",
          "Add --bootstrap-server HOST:PORT, or set " + ADDRESS_VARIABLE + ".");
    }
    if (timeout.toSeconds() < 1 || timeout.toHours() > 24) {
      throw new InputException("--timeout is out of range.", "Give from 1s to 24h.");
    }
    Connector.showClientLog(command.verbose);
    Cluster cluster =
        command
            .backend
            .connector()
            .apply(new Connection(address, target().properties(), (int) timeout.toMillis()));
    reached = true;
    return cluster;
  }

  /** Whether this command has connected to the cluster. */
  boolean wasReached() {
    return reached;
  }

  private Map<String, String> clientProperties(@Nullable Path file) {
    Properties all = new Properties();
    if (file != null) {
      try {
        all.load(new ByteArrayInputStream(Input.withoutMark(Input.bytesOf(file))));
      } catch (IOException | IllegalArgumentException e) {
        throw new InputException(
            file + " is not a Java properties file.",
            "Write KEY=VALUE lines, and double every backslash.");
      } catch (InputException e) {
        throw config != null
            ? e
            : new InputException(
                e.problem(), CONFIG_VARIABLE + " names it. Mend that, or unset it.");
      }
    }
    for (String property : properties) {
      String[] parts = property.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank()) {
        throw new InputException("a --command-property has no '='.", "Write it as KEY=VALUE.");
      }
      all.setProperty(parts[0].strip(), parts[1]);
    }
    return all.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, all::getProperty));
  }

  /**
   * The connection flags to put in advised commands. For kafka-rf commands, what came from the
   * environment is left out, since the next command finds it there too.
   */
  ConnectionFlags flags() {
    // Older stock tools have no --command-property.
    String address = requireNonNullElse(address(), "HOST:PORT");
    CommandText stock =
        CommandText.of("--bootstrap-server", address).option("--command-config", target().config());
    boolean ofEnvironment =
        bootstrap == null && variable(ADDRESS_VARIABLE).filter(address::equals).isPresent();
    CommandText own =
        CommandText.of()
            .option("--bootstrap-server", ofEnvironment ? null : address)
            .option("--command-config", config)
            .option("--timeout", timeout.equals(DEFAULT_TIMEOUT) ? null : timeout.toSeconds() + "s")
            .option("--state-dir", stateDir);
    for (String property : properties) {
      own = own.with("--command-property", shown(property));
    }
    return new ConnectionFlags(address, own.words(), stock.words());
  }
}
