package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.model.Assignment;
import org.jspecify.annotations.Nullable;

/**
 * Reads a reassignment file for {@code kafka-rf check}, as strictly as Kafka's own
 * kafka-reassign-partitions.sh does. {@link AssignmentReader} alone forgives damage such as a
 * byte-order mark, a trailing comma or text before the JSON. Kafka's tool does not, so here such
 * damage is reported.
 */
public final class StockReading {
  private StockReading() {}

  /**
   * Reads the file, and lists in the result each reason why kafka-reassign-partitions.sh would
   * reject it. JSON that cannot be read is listed as a rejection too, and is not thrown.
   */
  public static Assignment of(String name, byte[] raw) {
    String fault = faultIn(name, raw);
    Input input = fault == null ? new Input(name, raw, raw.length) : Input.of(name, raw);
    if (input.indexOf(ClusterText.PROPOSED, 0) >= 0) {
      fault =
          name + ": this is the whole output of --generate. Keep only the JSON of its proposal.";
    }
    try {
      Assignment file = AssignmentReader.readProposal(input);
      List<String> rejections =
          Stream.concat(file.rejections().stream(), Stream.ofNullable(fault)).toList();
      return new Assignment(
          file.targets(), file.unreadable(), rejections, file.ambiguous(), file.logDirs(), false);
    } catch (InputException e) {
      return unreadable(e.problem(), fault == null && e instanceof ReadInPartException);
    }
  }

  private static Assignment unreadable(String why, boolean readInPart) {
    return new Assignment(Map.of(), Set.of(), List.of(why), true, Map.of(), readInPart);
  }

  /**
   * Parses the file's first JSON value strictly, as UTF-8, and returns a message about the first
   * fault. Returns null if there is none.
   */
  private static @Nullable String faultIn(String name, byte[] raw) {
    try (JsonParser parser =
        new JsonFactory()
            .createParser(new InputStreamReader(new ByteArrayInputStream(raw), UTF_8))) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return name + ":1: it does not start with a JSON object.";
      }
      parser.skipChildren();
      return null;
    } catch (IOException e) {
      int line =
          e instanceof JsonProcessingException json && json.getLocation() != null
              ? json.getLocation().getLineNr()
              : 1;
      boolean comma =
          String.valueOf(e.getMessage())
              .matches(
                  "(?s)Unexpected character \\('[]}]'.*(?:valid value|expected a value|field"
                      + " name).*");
      return name
          + ":"
          + line
          + ": "
          + (comma
              ? "a comma stands before this closing bracket, or a value is missing."
              : JsonDocuments.describe(e));
    }
  }
}
