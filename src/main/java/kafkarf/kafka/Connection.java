package kafkarf.kafka;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.message.InputException;
import kafkarf.message.Words;

/**
 * How to reach a cluster.
 *
 * @param properties client settings, as Kafka's own scripts take them; they may hold secrets
 * @param timeoutMillis the most that any one call may take
 */
public record Connection(String bootstrap, Map<String, String> properties, int timeoutMillis) {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\w+://)?(?:\\[([0-9a-zA-Z:.%]+)]|([\\w.-]+)):(\\d{1,5})");
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)password|secret|jaas|token|credential|\\.key$|user\\.info");
  private static final Pattern JAAS_VALUE =
      Pattern.compile("=\\s*(?:\"([^\"]*)\"|'([^']*)'|([^\\s;]+))");

  /** One of the bootstrap servers. */
  public record Address(String host, int port) {}

  public Connection {
    addresses(bootstrap);
    properties = Map.copyOf(properties);
  }

  public static List<Address> addresses(String bootstrap) {
    List<Address> addresses = new ArrayList<>();
    for (String address : bootstrap.split(",", -1)) {
      Matcher match = ADDRESS.matcher(address.strip());
      if (!match.matches() || Integer.parseInt(match.group(3)) > 65_535) {
        String shown = bootstrap.contains("@") ? "the value" : Words.quote(address);
        throw new InputException(
            shown + " is not an address for --bootstrap-server or bootstrap.servers.",
            address.contains("${")
                ? "A variable needs its provider in config.providers of the client settings, and a"
                    + " value there."
                : "Write HOST:PORT, such as kafka-1:9092, with commas between several. Credentials"
                    + " go in --command-config.");
      }
      addresses.add(
          new Address(
              match.group(1) != null ? match.group(1) : match.group(2),
              Integer.parseInt(match.group(3))));
    }
    return addresses;
  }

  /** Whether two lists of bootstrap servers are well formed, and have no server in common. */
  public static boolean nameOtherServers(String some, String others) {
    try {
      return Collections.disjoint(addresses(some), addresses(others));
    } catch (InputException reportedIfItIsUsed) {
      return false;
    }
  }

  String protocol() {
    return properties
        .getOrDefault("security.protocol", "PLAINTEXT")
        .strip()
        .toUpperCase(Locale.ROOT);
  }

  /** Blanks every secret of this connection out of a message from the client. */
  String redact(String message) {
    return redact(message, properties);
  }

  static String redact(String message, Map<String, String> properties) {
    List<String> secrets = new ArrayList<>();
    for (var property : properties.entrySet()) {
      if (SECRET_KEY.matcher(property.getKey()).find()) {
        secrets.add(property.getValue());
        for (Matcher option = JAAS_VALUE.matcher(property.getValue()); option.find(); ) {
          secrets.add(option.group().substring(1).strip().replaceAll("^[\"']|[\"']$", ""));
        }
      }
    }
    secrets.sort(Comparator.comparingInt(String::length).reversed());
    String redacted = message;
    for (String secret : secrets) {
      redacted = secret.length() < 3 ? redacted : redacted.replace(secret, "[hidden]");
    }
    return redacted;
  }

  @Override
  public String toString() {
    return bootstrap;
  }
}
