package kafkarf.format.input;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.app.DescribedCluster;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import org.jspecify.annotations.Nullable;

/**
 * Reads the output of {@code kcat -L} and {@code kcat -L -J}. Neither shows settings or moves in
 * flight.
 */
final class KcatReader {
  static final Pattern START =
      Pattern.compile(
          "Metadata for \\S{1,300} (?:topics )?\\(from broker|topic \"[^\"]{1,300}\" with \\d{1,9}"
              + " partitions:");

  private static final Pattern TOPIC =
      Pattern.compile("topic \"([^\"]{1,300})\" with (\\d{1,9}) partitions:(.*)");
  private static final Pattern ROW =
      Pattern.compile(
          "partition (\\d{1,9}), leader (-1|\\d{1,10}), replicas: ([\\d,]{1,9999}), isrs:"
              + " ?([\\d,]{0,9999})(?: ((?:Broker|Local): [\\w :]{1,200}))?[|`\\s]*+$");
  private static final Pattern BROKER = Pattern.compile("(?<!from )broker (\\d{1,10}) at \\S");
  private static final Pattern TOTAL =
      Pattern.compile("(?<![\\w.-])(\\d{1,9}) (brokers|topics):\\s*+$");
  private static final Pattern ROW_PIECE =
      Pattern.compile("(?:^|\\s)(?:partition(?: \\d{1,9},?)?\\s*+$|topic \")");
  private static final Set<ClusterState.Gap> GAPS = Set.of(ClusterState.Gap.MOVES);

  private record Row(
      int index, int leader, Replicas replicas, Replicas isr, @Nullable String error) {}

  private final ClusterListing listing;
  private final Set<String> topics = new HashSet<>();
  private final Set<Integer> brokers = new HashSet<>();
  private final Map<String, Integer> totals = new HashMap<>();
  private @Nullable String topic;
  private int previousRowLine = -1;
  private boolean allAscending = true;
  private boolean firstPassedOver;

  private KcatReader(Input input) {
    listing = new ClusterListing(input, "kcat -b HOST:PORT -L > describe.txt");
  }

  static DescribedCluster readText(Input input) {
    KcatReader reader = new KcatReader(input);
    Lines line = new Lines(input);
    while (line.next()) {
      try {
        reader.readLine(line);
      } catch (IllegalArgumentException e) {
        throw reader.listing.damaged(
            line.number, "this line cannot be read: " + e.getMessage() + ".");
      }
    }
    reader.requireTotal("brokers", reader.brokers.size(), line.number);
    reader.requireTotal("topics", reader.topics.size(), line.number);
    return reader.build();
  }

  private void readLine(Lines line) {
    String text = line.text();
    Matcher match = ROW.matcher(text);
    if (match.find()) {
      if (topic == null) {
        throw new IllegalArgumentException("no topic comes before it");
      }
      Row row =
          new Row(
              Integer.parseInt(match.group(1)),
              Integer.parseInt(match.group(2)),
              ids(match.group(3)),
              ids(match.group(4)),
              match.group(5));
      if (line.unterminated()) {
        listing.endsIn(row.replicas(), row.isr());
      }
      add(topic, row, line.number);
      previousRowLine = line.number;
    } else if (match.usePattern(TOPIC).find(0)) {
      topic = match.group(1);
      topics.add(topic);
      header(topic, Integer.parseInt(match.group(2)), match.group(3).strip(), line.number);
    } else if (match.usePattern(BROKER).find(0)) {
      brokers.add(Integer.parseInt(match.group(1)));
      listing.brokerUp(Integer.parseInt(match.group(1)));
    } else if (match.usePattern(TOTAL).find(0)) {
      totals.put(match.group(2), Integer.parseInt(match.group(1)));
    } else if (match.usePattern(ROW_PIECE).find(0)) {
      throw new IllegalArgumentException("it ends early");
    } else {
      UnparsedLines.requireHarmless(line, previousRowLine == line.number - 1, listing);
    }
  }

  /**
   * Adds a partition's row to the listing. A row that has a leader and also an error is marked as
   * untrusted, because the broker then leaves replicas that are down out of the list.
   */
  private void add(String name, Row row, int line) {
    listing.row(
        name,
        row.index(),
        row.leader(),
        row.replicas(),
        row.isr(),
        Replicas.NONE,
        Replicas.NONE,
        Replicas.NONE,
        line);
    if (row.error() != null && row.leader() != Partition.NO_LEADER) {
      listing.distrust(
          name,
          row.index(),
          "it has the error "
              + Words.quote(row.error().strip())
              + ", so a replica may be missing from it",
          line);
    }
    allAscending &= row.replicas().equals(Replicas.of(row.replicas().stream().sorted().toArray()));
    firstPassedOver |=
        row.leader() != row.replicas().first() && row.isr().contains(row.replicas().first());
  }

  private DescribedCluster build() {
    if (allAscending && firstPassedOver) {
      listing.warn(
          Problem.INPUT_DOUBTFUL.notice(
              "Every replica list is in order of id, yet first replicas that are in sync do not"
                  + " lead. Old brokers give kcat the replicas in no fixed order, so the preferred"
                  + " leaders, and the rollback, may be wrong.",
              "Prefer: " + DescribeReader.COMMAND));
    }
    return listing.build(GAPS, false);
  }

  private void header(String name, int partitions, String error, int line) {
    if (partitions == 0) {
      throw listing.damaged(
          line,
          "kcat could not describe topic " + Words.quote(name) + ": " + Words.quote(error) + ".");
    }
    listing.header(name, new ClusterListing.Header(null, partitions, 0, Map.of()), line);
  }

  private void requireTotal(String what, int found, int line) {
    int stated = totals.getOrDefault(what, found);
    if (found < stated) {
      throw listing.damaged(
          line, "the listing announces " + stated + " " + what + ", but has only " + found + ".");
    }
  }

  private static Replicas ids(String list) {
    return Replicas.of(
        Arrays.stream(list.split(",", -1))
            .filter(id -> !id.isEmpty())
            .mapToInt(Integer::parseInt)
            .toArray());
  }

  static DescribedCluster readJson(Input input, JsonReader json) {
    KcatReader reader = new KcatReader(input);
    json.object(
        field -> {
          switch (field) {
            case "brokers" -> idObjects(json).stream().forEach(reader.listing::brokerUp);
            case "topics" -> json.array(() -> reader.readTopic(json));
            default -> json.skip();
          }
        });
    return reader.build();
  }

  private void readTopic(JsonReader json) {
    int line = json.line();
    Map<String, String> text = new HashMap<>();
    List<Row> partitions = new ArrayList<>();
    json.object(
        field -> {
          switch (field) {
            case "topic", "error" -> text.put(field, json.string());
            case "partitions" -> json.array(() -> partitions.add(readPartition(json)));
            default -> json.skip();
          }
        });
    String name = json.required(text.get("topic"), "topic");
    header(
        name,
        (int) partitions.stream().mapToInt(Row::index).distinct().count(),
        text.getOrDefault("error", "no partitions"),
        line);
    partitions.forEach(partition -> add(name, partition, line));
  }

  private static Row readPartition(JsonReader json) {
    Map<String, String> text = new HashMap<>();
    Map<String, Integer> numbers = new HashMap<>();
    Map<String, Replicas> lists = new HashMap<>();
    json.object(
        field -> {
          switch (field) {
            case "error" -> text.put(field, json.string());
            case "partition", "leader" -> numbers.put(field, json.integer());
            case "replicas", "isrs" -> lists.put(field, Replicas.of(idObjects(json)));
            default -> json.skip();
          }
        });
    return new Row(
        json.required(numbers.get("partition"), "partition"),
        json.required(numbers.get("leader"), "leader"),
        json.required(lists.get("replicas"), "replicas"),
        json.required(lists.get("isrs"), "isrs"),
        text.get("error"));
  }

  private static List<Integer> idObjects(JsonReader json) {
    List<Integer> ids = new ArrayList<>();
    json.array(() -> json.objectWith("id", () -> ids.add(json.integer())));
    return ids;
  }
}
