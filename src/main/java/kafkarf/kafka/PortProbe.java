package kafkarf.kafka;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kafkarf.run.ClusterException;
import org.jspecify.annotations.Nullable;

/** Finds out why a cluster has not answered in time. The client itself only ever times out. */
final class PortProbe {
  /** An ApiVersions request of version 0, which every broker answers before authentication. */
  private static final byte[] HELLO = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 1, -1, -1};

  private static final int TLS_ALERT = 0x15;
  private static final int TIMEOUT_MILLIS = 1_500;
  private static final int MOST_ADDRESSES = 3;

  private enum Reply {
    UNKNOWN_HOST,
    REFUSED,
    TLS,
    PLAINTEXT,
    OTHER,
    SILENT
  }

  private PortProbe() {}

  /**
   * Probes the bootstrap servers' ports, and returns an error that says why they cannot be used, or
   * null if the probes show no cause.
   */
  static @Nullable ClusterException diagnose(Connection connection) {
    List<Connection.Address> addresses = Connection.addresses(connection.bootstrap());
    Set<Reply> replies =
        addresses.stream().limit(MOST_ADDRESSES).map(PortProbe::probe).collect(Collectors.toSet());
    boolean tls = connection.protocol().endsWith("SSL");
    String address = connection.bootstrap();
    if (replies.contains(Reply.TLS) && !tls) {
      return ClusterException.lasting(
          address + " expects TLS, but the client is set to " + connection.protocol() + ".",
          "Set security.protocol=SSL or SASL_SSL in --command-config.");
    }
    if (replies.contains(Reply.PLAINTEXT) && tls) {
      return ClusterException.lasting(
          address + " does not speak TLS, but the client is set to " + connection.protocol() + ".",
          "Use the brokers' TLS port, or change security.protocol.");
    }
    // A proxy that expects TLS may answer our plain bytes in any way.
    if (addresses.size() > MOST_ADDRESSES
        || (tls && replies.contains(Reply.OTHER))
        || !Collections.disjoint(replies, Set.of(Reply.TLS, Reply.PLAINTEXT, Reply.SILENT))) {
      return null;
    }
    String why =
        replies.contains(Reply.REFUSED) ? "the connection was refused" : "the host name is unknown";
    if (replies.contains(Reply.OTHER)) {
      why = "what answers there is not Kafka";
    }
    return ClusterException.lasting(
        "cannot reach " + address + ": " + why + ".",
        "Check --bootstrap-server, and that the brokers are running.");
  }

  private static Reply probe(Connection.Address address) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(address.host(), address.port()), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(HELLO);
      return switch (socket.getInputStream().read()) {
        case TLS_ALERT -> Reply.TLS;
        case 0 -> Reply.PLAINTEXT;
        case -1 -> Reply.SILENT;
        default -> Reply.OTHER;
      };
    } catch (UnknownHostException e) {
      return Reply.UNKNOWN_HOST;
    } catch (ConnectException e) {
      return Reply.REFUSED;
    } catch (IOException e) {
      return Reply.SILENT;
    }
  }
}
