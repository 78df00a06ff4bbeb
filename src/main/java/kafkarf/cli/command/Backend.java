package kafkarf.cli.command;

import java.util.function.Function;
import kafkarf.kafka.Connection;
import kafkarf.kafka.Connector;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;

/** How commands reach a cluster and tell the time. Tests put a simulator here. */
public record Backend(Function<Connection, Cluster> connector, Clock clock) {
  public static final Backend REAL = new Backend(Connector::connect, Clock.SYSTEM);
}
