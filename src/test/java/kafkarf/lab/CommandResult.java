package kafkarf.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;

/** How a command ended. */
public record CommandResult(int exit, String out, String err) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Runs a process to its end. */
  public static CommandResult of(ProcessBuilder command) {
    try (ChildProcess child = new ChildProcess(command)) {
      return child.await();
    }
  }

  /** Fails, showing both streams, unless the command exited with this code. */
  public CommandResult expect(int code) {
    assertThat(exit).as("exit code of a command that printed%n%s%n%s", out, err).isEqualTo(code);
    return this;
  }

  public JsonNode json() {
    return parse(out);
  }

  /** The events of one kind in a stream of JSON lines. */
  public List<JsonNode> events(String kind) {
    return out.lines()
        .map(CommandResult::parse)
        .filter(e -> e.path("event").asText().equals(kind))
        .toList();
  }

  /** The last event of a command that changes a cluster, under {@code --format json}. */
  public JsonNode end() {
    List<JsonNode> ends = events("end");
    return ends.get(ends.size() - 1);
  }

  public String reasonName() {
    return end().get("reason_name").asText();
  }

  public String all() {
    return out + err;
  }

  public static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new AssertionError("not JSON: " + text, e);
    }
  }
}
