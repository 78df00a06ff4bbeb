package kafkarf.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kafkarf.app.DescribedCluster;
import kafkarf.cli.view.CommandText;
import kafkarf.cli.view.ConnectionFlags;
import kafkarf.cli.view.PlanWording;
import kafkarf.cli.view.Terminal;
import kafkarf.format.input.Input;
import kafkarf.kafka.Connection;
import kafkarf.kafka.Connector;
import kafkarf.message.InputException;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunPlaces;
import kafkarf.store.StateFolder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * How to reach a live cluster. The flags are those of Kafka's own scripts, and one for the
 * cluster's records.
 */
public final class ConnectionOptions {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

  /** The only client settings whose values are ever printed. */
  private static final Set<String> HARMLESS =
      Set.of(
          "security.protocol", "sasl.mechanism", "ssl.truststore.location", "ssl.truststore.type");

  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOSTS",
      description = "A live cluster: HOST:PORT, with commas between several.")
  private @Nullable String bootstrap;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description = "A file of client properties, for TLS and SASL.")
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

  private final Backend backend;

  public ConnectionOptions(Backend backend) {
    this.backend = backend;
  }

  Clock clock() {
    return backend.clock();
  }

  public StateFolder state() {
    return StateFolder.of(stateDir, System.getenv());
  }

  /** The PLAN argument, with its records. */
  public PlanArgument open(Path plan, RunPlaces.Use use, Terminal terminal) {
    return PlanArgument.open(
        plan, PlanWording::of, state(), use, warning -> terminal.warn(List.of(warning)));
  }

  /** The live cluster, as it would be with every borrowed setting put back. */
  public DescribedCluster read(boolean verbose, Consumer<String> warn) {
    try (Cluster cluster = connect(verbose)) {
      String id = cluster.members().clusterId();
      return DescribedCluster.read(
          new ClusterReader(cluster, backend.clock()), () -> state().shared(id), warn);
    }
  }

  /** A command line, without the values of the client properties that may be secret. */
  public List<String> withoutSecrets(List<String> words) {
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

  private static String shown(String property) {
    String key = property.split("=", 2)[0];
    return HARMLESS.contains(key) ? property : key + "=...";
  }

  boolean given() {
    return bootstrap != null;
  }

  public Cluster connect(boolean verbose) {
    if (bootstrap == null) {
      throw new InputException(
          "this command needs a live cluster.", "Add --bootstrap-server HOST:PORT.");
    }
    if (timeout.toSeconds() < 1 || timeout.toHours() > 24) {
      throw new InputException("--timeout is out of range.", "Give from 1s to 24h.");
    }
    Connector.showClientLog(verbose);
    return backend
        .connector()
        .apply(new Connection(bootstrap, clientProperties(), (int) timeout.toMillis()));
  }

  private Map<String, String> clientProperties() {
    Properties all = new Properties();
    if (config != null) {
      try {
        all.load(new ByteArrayInputStream(Input.withoutMark(Input.bytesOf(config))));
      } catch (IOException | IllegalArgumentException e) {
        throw new InputException(
            config + " is not a Java properties file.",
            "Write KEY=VALUE lines, and double every backslash.");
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

  public ConnectionFlags flags() {
    // Older stock tools have no --command-property.
    CommandText stock =
        CommandText.of("--bootstrap-server", requireNonNullElse(bootstrap, "HOST:PORT"))
            .option("--command-config", config);
    CommandText own =
        stock
            .option("--timeout", timeout.equals(DEFAULT_TIMEOUT) ? null : timeout.toSeconds() + "s")
            .option("--state-dir", stateDir);
    for (String property : properties) {
      own = own.with("--command-property", shown(property));
    }
    return new ConnectionFlags(own.words(), stock.words());
  }
}
