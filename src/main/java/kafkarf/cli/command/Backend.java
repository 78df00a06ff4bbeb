package kafkarf.cli.command;

import java.util.Map;
import java.util.function.Function;
import kafkarf.kafka.Connection;
import kafkarf.kafka.Connector;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;

/**
 * How commands reach a cluster, tell the time and read their environment. Tests put a simulator
 * here.
 */
public record Backend(
    Function<Connection, Cluster> connector, Clock clock, Map<String, String> environment) {
  public static final Backend REAL = new Backend(Connector::connect, Clock.SYSTEM);

  public Backend(Function<Connection, Cluster> connector, Clock clock) {
    this(connector, clock, System.getenv());
  }
}
