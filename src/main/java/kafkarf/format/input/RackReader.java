package kafkarf.format.input;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Disk;

/**
 * Reads which rack each broker is in: inline, as CSV or {@code id=rack} lines, or as {@code
 * kafka-broker-api-versions.sh} and {@code kafka-cluster.sh list-endpoints} print it. A table can
 * also have a column of disk capacities; such a broker gets an empty disk of that size.
 */
public final class RackReader {
  private static final String CURE =
      "Give one broker to a line, as 1,rack-a or 1=rack-a; or inline, as --racks 1:a,2:b.";
  private static final Pattern API_VERSIONS =
      Pattern.compile("\\(id: (\\d{1,10}) rack: (.{0,300}?)(?: isFenced: (true|false))?\\) ->");
  private static final Pattern ENDPOINT =
      Pattern.compile(
          "(?<!\\S)(\\d{1,10})\\s++\\S{1,300}+\\s++\\d{1,5}\\s(.{0,300}?)\\s?(unfenced|fenced)\\s++broker");
  private static final Pattern ID = Pattern.compile("(\\d{1,10})(?:[.,]0++)?");

  private static final Pattern NO_RACK =
      Pattern.compile("(?i)[\\p{P}<>]*+(?:null|none|nil|n/a|unknown|tbd)?[\\p{P}<>]*+");
  private static final Pattern ADDRESS =
      Pattern.compile("\\w+://.*|\\d{1,3}(?:\\.\\d{1,3}){3}|\\S+:\\d{4,5}");

  private final Map<Integer, Broker> brokers = new TreeMap<>();

  /**
   * The brokers that a list of racks names, each with its rack.
   *
   * @param fromTheCluster whether one of Kafka's tools printed the list, so that it has every
   *     broker that is up
   */
  public record Listing(List<Broker> brokers, boolean fromTheCluster) {
    public static final Listing NONE = new Listing(List.of(), false);
  }

  private RackReader() {}

  /** Whether an argument is a list of racks and not a file name. */
  public static boolean isInline(String argument) {
    return argument.matches("(?s)\\s*\\d+\\s*[:=].*");
  }

  public static List<Broker> readInline(String argument) {
    RackReader reader = new RackReader();
    for (String pair : argument.split(",", -1)) {
      String[] parts = pair.split("[:=]", 2);
      try {
        if (parts.length == 2) {
          reader.add(parts[0], parts[1], true);
        } else if (!pair.isBlank()) {
          throw new IllegalArgumentException(Words.quote(pair) + " has no rack");
        }
      } catch (IllegalArgumentException e) {
        throw new InputException("--racks: " + e.getMessage() + ".", CURE);
      }
    }
    return List.copyOf(reader.brokers.values());
  }

  public static Listing read(Input input) {
    if (input.indexOf("Partition: ", 0) >= 0 && input.indexOf("Replicas: ", 0) >= 0) {
      throw input.error(
          "this is describe output, which names no racks.",
          "Pass it to --describe, and a list of brokers to --racks.");
    }
    RackReader reader = new RackReader();
    RackTable table = new RackTable((id, rack, capacity) -> reader.add(id, rack, true, capacity));
    boolean endpoints =
        input.indexOf("ENDPOINT_TYPE", 0) >= 0 || input.indexOf("unfenced ", 0) >= 0;
    Consumer<String> form = endpoints ? reader::readEndpoint : table::read;
    boolean apiVersions = input.indexOf("(id: ", 0) >= 0;
    if (apiVersions) {
      form = reader::readApiVersions;
    }
    Lines line = new Lines(input);
    while (line.next()) {
      try {
        form.accept(line.text());
      } catch (IllegalArgumentException e) {
        throw input.error(line.number, e.getMessage() + ".", CURE);
      }
    }
    if (reader.brokers.isEmpty()) {
      throw input.error("it names no brokers.", CURE);
    }
    if (!endpoints
        && !apiVersions
        && reader.brokers.values().stream()
            .allMatch(broker -> broker.rack() == null && broker.disk() == null)) {
      throw input.error(
          "its rack column is empty.",
          "Fill it in. If the cluster has no racks, leave out --racks, and declare empty brokers"
              + " with --broker-list.");
    }
    return new Listing(List.copyOf(reader.brokers.values()), endpoints || apiVersions);
  }

  private void readApiVersions(String line) {
    Matcher match = API_VERSIONS.matcher(line);
    if (match.find()) {
      add(match.group(1), match.group(2), !"true".equals(match.group(3)));
    } else if (line.contains("(id: ")
        && !line.contains("(id: -")
        && !line.matches(".{0,80}(?:INFO|WARN|DEBUG|ERROR).*")) {
      throw new IllegalArgumentException("this line about a broker is cut off");
    }
  }

  private void readEndpoint(String line) {
    Matcher match = ENDPOINT.matcher(line);
    if (match.find()) {
      add(match.group(1), match.group(2), match.group(3).equals("unfenced"));
    } else if (line.matches("\\W{0,40}\\d{1,10}(?:\\s.*)?") || line.contains("fenced ")) {
      throw new IllegalArgumentException("this row is cut off, or is not about a broker");
    }
  }

  static boolean isId(String text) {
    return ID.matcher(text.strip()).matches();
  }

  private void add(String id, String rack, boolean up) {
    add(id, rack, up, "");
  }

  /**
   * Adds one broker from the text of its id, rack and disk capacity. A capacity without a unit is
   * ignored, because a bare 500 more likely means gigabytes than bytes.
   */
  private void add(String id, String rack, boolean up, String capacity) {
    Long bytes = capacity.matches(".*\\d") ? null : ByteSizes.parse(capacity);
    Matcher number = ID.matcher(id.strip());
    // 1.000 is one in some countries and a thousand in others.
    if (!number.matches()
        || id.strip().matches("\\d{1,3}[.,]000")
        || Long.parseLong(number.group(1)) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(Words.quote(id.strip()) + " is not a broker id");
    }
    String name = rack.strip().replaceFirst("^['`\u2018\u201c](.*)['`\u2019\u201d]$", "$1").strip();
    if (ADDRESS.matcher(name).matches()) {
      throw new IllegalArgumentException(Words.quote(name) + " is an address, not a rack");
    }
    Broker broker =
        Broker.of(
                Integer.parseInt(number.group(1)),
                NO_RACK.matcher(name).matches() ? null : name,
                up)
            .withDisk(bytes == null ? null : new Disk(bytes, 0));
    Broker earlier = brokers.put(broker.id(), broker);
    if (earlier != null && !earlier.equals(broker)) {
      throw new IllegalArgumentException("broker " + broker.id() + " is listed twice, differently");
    }
  }
}
