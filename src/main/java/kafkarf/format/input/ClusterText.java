package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import kafkarf.app.DescribedCluster;
import kafkarf.format.OwnFiles;

/**
 * Reads a cluster from saved text: the output of {@code kafka-topics.sh --describe}, of kcat or of
 * {@code kafka-reassign-partitions.sh --generate}, or reassignment JSON. The content shows which
 * form it is.
 */
public final class ClusterText {
  private static final String CURRENT = "Current partition replica assignment";
  static final String PROPOSED = "Proposed partition reassignment";
  private static final String CURE = "Save it with: " + DescribeReader.COMMAND;

  /**
   * Matches reassignment JSON: a "partitions" list whose first entry has a "topic". Other tools'
   * JSON has "partitions" too, but as a number, or without a topic in each entry.
   */
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\"partitions\"\\s*:\\W*?\\[[^{]*+(?:\\{[^{}]*\"topic\"|$)");

  private ClusterText() {}

  public static DescribedCluster read(Input input) {
    FieldScanner scanner = new FieldScanner(input);
    Lines line = new Lines(input);
    int current = -1;
    int proposed = -1;
    for (long read = 0; read < UnparsedLines.MOST_BYTES && line.next(); ) {
      if (line.tooLong()) {
        continue;
      }
      read += line.end - line.start + 1;
      String text = line.text();
      if (scanner.open(line) || ConfigsText.starts(text)) {
        return DescribeReader.read(input);
      }
      if (KcatReader.START.matcher(text).find()) {
        return KcatReader.readText(input);
      }
      UnparsedLines.requireNoFailure(line, text);
      if (text.contains("KafkaTopic")
          && text.matches("(?s).*\\bkind[\"']?\\s*:\\s*[\"']?KafkaTopic.*")) {
        throw input.error(
            "a KafkaTopic resource declares a factor, and shows no assignment.",
            "Pass it to --policy, and the output of kafka-topics.sh --describe to --describe.");
      }
      if (text.contains(CURRENT) && current >= 0) {
        throw line.error("a second current assignment follows the first.", "Keep only the latest.");
      }
      if (text.contains(CURRENT)) {
        current = line.start;
      }
      if (text.contains(PROPOSED)) {
        proposed = line.start;
      }
    }
    return current >= 0 || proposed >= 0
        ? readGenerated(input, current, proposed)
        : readJson(input);
  }

  /**
   * Reads the current assignment, never the proposed one, from the output of {@code
   * kafka-reassign-partitions.sh --generate}. {@code current} and {@code proposed} are the offsets
   * of the two headings, or -1.
   */
  private static DescribedCluster readGenerated(Input input, int current, int proposed) {
    int start = current < 0 ? -1 : JsonDocuments.find(input, current);
    if (start < 0 || (proposed > current && proposed < start)) {
      throw input.error(
          "this output of --generate lacks its current assignment.",
          "Save all of it, or better: " + DescribeReader.COMMAND);
    }
    return JsonDocuments.read(
            input, start, CURE, json -> AssignmentReader.readAsCluster(input, json, false))
        .value();
  }

  private static DescribedCluster readJson(Input input) {
    if (JsonDocuments.find(input, 0) < 0) {
      throw input.error(whatItIs(input), CURE);
    }
    if (hasKey(input, "format") && input.indexOf("\"" + OwnFiles.SNAPSHOT_FORMAT + "\"", 0) >= 0) {
      throw input.error("this is a snapshot.", "Pass it to --snapshot.");
    }
    if (hasKey(input, "isrs") || hasKey(input, "originating_broker")) {
      return JsonDocuments.readOnly(
          input,
          "Save it again with: kcat -b HOST:PORT -L -J",
          json -> KcatReader.readJson(input, json));
    }
    String start = new String(input.text, 0, Math.min(input.length, Lines.MAX_LENGTH), UTF_8);
    if (!ASSIGNMENT.matcher(start).find()) {
      JsonDocuments.read(
          input,
          JsonDocuments.find(input, 0),
          CURE,
          json -> {
            json.skip();
            return true;
          });
      throw input.error("this JSON is in a form that is not read here.", CURE);
    }
    return JsonDocuments.readOnly(
        input, AssignmentReader.CURE, json -> AssignmentReader.readAsCluster(input, json, true));
  }

  /**
   * Whether the JSON text has this key anywhere. The same word as a value does not count, since a
   * topic can have any name.
   */
  private static boolean hasKey(Input input, String key) {
    String quoted = "\"" + key + "\"";
    for (int at = input.indexOf(quoted, 0); at >= 0; at = input.indexOf(quoted, at + 1)) {
      int next = at + quoted.length();
      while (next < input.length && Character.isWhitespace(input.text[next])) {
        next++;
      }
      if (next < input.length && input.text[next] == ':') {
        return true;
      }
    }
    return false;
  }

  private static String whatItIs(Input input) {
    Lines line = new Lines(input);
    boolean blank = true;
    while (line.end < UnparsedLines.MOST_BYTES && line.next()) {
      String text = line.text();
      if (text.contains("PARTITION") && text.contains("REPLICAS")) {
        return "the rows of this table name no topic, and rpk sorts their replicas, so no rollback"
            + " can be written from it.";
      }
      UnparsedLines.requireHarmless(line, false, new ClusterListing(input, DescribeReader.COMMAND));
      blank &= text.isBlank();
    }
    return blank
        ? "it is empty."
        : "it has no row of a partition, in any form that is read here. Topic names alone, as"
            + " --list prints them, are not enough.";
  }
}
