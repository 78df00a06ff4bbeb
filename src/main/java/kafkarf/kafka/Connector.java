package kafkarf.kafka;

import static kafkarf.message.Words.duration;

import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import kafkarf.message.FlagHint;
import kafkarf.message.InputException;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;

/** Opens a connection, and fails quickly and clearly when it cannot. */
public final class Connector {
  /** How long the first call gets before the cause of its silence is looked into. */
  private static final int FIRST_WAIT_MILLIS = 2_000;

  private Connector() {}

  /** Must be called before the client is first used. */
  public static void showClientLog(boolean show) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", show ? "info" : "off");
    // The client logs its whole configuration, and hides only the secrets that it knows of.
    System.setProperty("org.slf4j.simpleLogger.log.org.apache.kafka.common.config", "off");
    System.setProperty(
        "org.slf4j.simpleLogger.log.org.apache.kafka.clients.admin.AdminClientConfig", "off");
  }

  public static Cluster connect(Connection connection) {
    AdminCalls calls = new AdminCalls(connection);
    Admin admin = create(connection, calls);
    try {
      long deadline = calls.deadline();
      KafkaFuture<Collection<Node>> nodes = admin.describeCluster().nodes();
      Throwable error =
          calls.answer(nodes, Math.min(deadline, calls.deadline(FIRST_WAIT_MILLIS))).error();
      if (AdminCalls.isTimeout(error)) {
        ClusterException cause = PortProbe.diagnose(connection);
        if (cause != null) {
          throw cause;
        }
        error = calls.answer(nodes, deadline).error();
      }
      if (AdminCalls.isTimeout(error)) {
        throw ClusterException.lasting(
            "cannot reach %s: no answer within %s."
                .formatted(connection.bootstrap(), duration(connection.timeoutMillis() / 1000)),
            "Check the address, that security.protocol ("
                + connection.protocol()
                + ") suits the port, and that the brokers' advertised addresses can be reached from"
                + " here.");
      }
      if (error != null) {
        throw calls.explain(error, "describe the cluster");
      }
      return new AdminCluster(admin, calls);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  private static Admin create(Connection connection, AdminCalls calls) {
    Map<String, Object> settings = new HashMap<>();
    settings.put(AdminClientConfig.CLIENT_ID_CONFIG, "kafka-rf");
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
            FlagHint.Plain.CHECK_ADDRESS);
      }
      if (reason.contains("No LoginModule found") || reason.contains("could not be found")) {
        throw new InputException(
            "the client settings name a class that is missing: " + reason,
            "Add its jar to CLASSPATH.");
      }
      // The JAAS parser quotes the text that it stumbles on, which can be part of a password.
      boolean jaas =
          Arrays.stream(AdminCalls.rootOf(e).getStackTrace())
              .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
      String file = AdminCalls.rootOf(e) instanceof NoSuchFileException ? "there is no file " : "";
      throw new InputException(
          "the client settings are wrong: "
              + (jaas
                  ? "sasl.jaas.config cannot be parsed. Quote its values, and end it with a"
                      + " semicolon."
                  : file + reason),
          FlagHint.Plain.CHECK_CLIENT_SETTINGS);
    }
  }
}
