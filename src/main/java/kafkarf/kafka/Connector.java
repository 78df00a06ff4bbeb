package kafkarf.kafka;

import static java.util.Objects.requireNonNull;
import static kafkarf.message.Words.duration;

import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Opens a connection to a cluster. If it cannot, the error names the cause and the cure. */
public final class Connector {
  /** How long the first call gets before the other bootstrap servers are tried beside it. */
  private static final int FIRST_WAIT_MILLIS = 1_000;

  private static final int MOST_ATTEMPTS = 5;

  private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";

  private Connector() {}

  /** A class of Kafka's client, by which its jar can be found. */
  public static Class<?> clientClass() {
    return Admin.class;
  }

  /** Loads the tables of Kafka's protocol, which the first connection would otherwise do. */
  public static void loadProtocol() {
    Stream.of(ApiKeys.values(), Errors.values(), AdminClientConfig.configNames())
        .forEach(Objects::requireNonNull);
  }

  /** Shows or hides the log of Kafka's client. Call it before the client is first used. */
  public static void showClientLog(boolean show) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", show ? "info" : "off");
    // The client logs its whole configuration, and hides only the secrets that it knows of.
    System.setProperty("org.slf4j.simpleLogger.log.org.apache.kafka.common.config", "off");
    System.setProperty(
        "org.slf4j.simpleLogger.log.org.apache.kafka.clients.admin.AdminClientConfig", "off");
  }

  /**
   * The client settings' bootstrap.servers, with any variable such as ${env:BROKERS} resolved as
   * Kafka's client resolves it. One that no config provider knows stays as it is.
   */
  public static String resolvedServers(Map<String, String> properties) {
    try {
      return String.valueOf(
          new AbstractConfig(new ConfigDef(), properties, false)
              .originals()
              .get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG));
    } catch (KafkaException e) {
      throw badSettings(
          e, Connection.redact(String.valueOf(AdminCalls.rootOf(e).getMessage()), properties));
    }
  }

  public static Cluster connect(Connection connection) {
    AdminCalls calls = new AdminCalls(connection, false);
    Map<Admin, KafkaFuture<Collection<Node>>> attempts = new LinkedHashMap<>();
    try {
      Admin first = create(connection, calls);
      attempts.put(first, first.describeCluster().nodes());
      long deadline = calls.deadline();
      calls.answer(
          requireNonNull(attempts.get(first)),
          Math.min(deadline, calls.deadline(FIRST_WAIT_MILLIS)));
      if (!requireNonNull(attempts.get(first)).isDone()) {
        tryEachAddress(connection, calls, attempts);
      }
      AdminCalls.Answer<Admin> answer = calls.answer(firstToAnswer(attempts, first), deadline);
      if (answer.error() != null) {
        throw failure(answer.error(), calls);
      }
      attempts.remove(answer.value());
      return new AdminCluster(requireNonNull(answer.value()), new AdminCalls(connection, true));
    } finally {
      attempts.keySet().forEach(admin -> admin.close(Duration.ZERO));
    }
  }

  /**
   * Starts one more client for each bootstrap server. A single client picks one server, and waits
   * for most of its timeout if that server has frozen.
   */
  private static void tryEachAddress(
      Connection connection, AdminCalls calls, Map<Admin, KafkaFuture<Collection<Node>>> attempts) {
    List<String> addresses = List.of(connection.bootstrap().split(",", -1));
    if (addresses.size() == 1) {
      return;
    }
    for (String address : addresses.stream().limit(MOST_ATTEMPTS).toList()) {
      try {
        Admin admin =
            create(
                new Connection(address, connection.properties(), connection.timeoutMillis()),
                calls);
        attempts.put(admin, admin.describeCluster().nodes());
      } catch (ClusterException unknownHost) {
        // Another address may work.
      }
    }
  }

  /**
   * A future of the first client that reaches the cluster. It fails only if {@code withAll}, the
   * client that has every address, fails.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  private static Future<Admin> firstToAnswer(
      Map<Admin, KafkaFuture<Collection<Node>>> attempts, Admin withAll) {
    CompletableFuture<Admin> winner = new CompletableFuture<>();
    attempts.forEach(
        (admin, nodes) ->
            nodes.whenComplete(
                (up, error) -> {
                  if (error == null) {
                    winner.complete(admin);
                  } else if (admin.equals(withAll)) {
                    winner.completeExceptionally(error);
                  }
                }));
    return winner;
  }

  private static ClusterException failure(Throwable error, AdminCalls calls) {
    Connection connection = calls.connection();
    if (error instanceof UnsupportedVersionException
        && String.valueOf(error.getMessage()).endsWith("does not support METADATA")) {
      return ClusterException.lasting(
          connection.bootstrap() + " is the port of a controller, not of a broker.",
          "Give --bootstrap-server a broker's listener, as producers use it.");
    }
    if (!AdminCalls.isTimeout(error)) {
      return calls.explain(error, "describe the cluster");
    }
    ClusterException cause = PortProbe.diagnose(connection);
    return cause != null
        ? cause
        : ClusterException.lasting(
            "cannot reach %s: no answer within %s."
                .formatted(connection.bootstrap(), duration(connection.timeoutMillis() / 1000)),
            "Check the address, that security.protocol ("
                + connection.protocol()
                + ") suits the port, and that the brokers' advertised addresses can be reached from"
                + " here.");
  }

  private static Admin create(Connection connection, AdminCalls calls) {
    Map<String, Object> settings = new HashMap<>();
    settings.put(AdminClientConfig.CLIENT_ID_CONFIG, "kafka-rf");
    settings.put(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
    settings.put(AdminClientConfig.RETRY_BACKOFF_MAX_MS_CONFIG, 500);
    // Calls for the controller go to one broker until the metadata is renewed, even if it freezes.
    settings.put(AdminClientConfig.METADATA_MAX_AGE_CONFIG, 3_000);
    settings.putAll(connection.properties());
    settings.remove(AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG);
    settings.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, connection.bootstrap());
    settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, connection.timeoutMillis());
    // Leaves time to try another broker when one has frozen.
    settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, connection.timeoutMillis() * 2 / 3);
    try {
      return Admin.create(settings);
    } catch (KafkaException | IllegalArgumentException e) {
      String reason = calls.messageOf(AdminCalls.rootOf(e));
      if (reason.contains("No resolvable bootstrap")) {
        throw ClusterException.lasting(
            "cannot reach " + connection.bootstrap() + ": the host name is unknown.",
            "Check --bootstrap-server.");
      }
      throw badSettings(e, reason);
    }
  }

  private static InputException badSettings(RuntimeException e, String reason) {
    if (reason.contains("No LoginModule found")
        || reason.contains("could not be found")
        || reason.contains("Could not load config provider")) {
      return new InputException(
          "the client settings name a class that is missing: " + reason,
          "Add its jar to CLASSPATH.");
    }
    if (reason.contains(ALLOWED_URLS)) {
      return new InputException(
          "Kafka's client calls a token endpoint only if a system property allows it.",
          "Set KAFKA_OPTS=-D"
              + ALLOWED_URLS
              + "=URL, with the sasl.oauthbearer.token.endpoint.url of the client settings.");
    }
    // The JAAS parser quotes the text that it stumbles on, which can be part of a password.
    boolean jaas =
        Arrays.stream(AdminCalls.rootOf(e).getStackTrace())
            .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
    String file = AdminCalls.rootOf(e) instanceof NoSuchFileException ? "there is no file " : "";
    return new InputException(
        "the client settings are wrong: "
            + (jaas
                ? "sasl.jaas.config cannot be parsed. Quote its values, and end it with a"
                    + " semicolon."
                : file + reason),
        "Check --command-config and --command-property.");
  }
}
