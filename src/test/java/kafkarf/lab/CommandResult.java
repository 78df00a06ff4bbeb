package kafkarf.lab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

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

  /** The names of the warnings in its JSON, be that one document or a stream of events. */
  public List<String> notices() {
    return notices(any -> true).stream().map(notice -> notice.get("name").asText()).toList();
  }

  /** The message and the cure of each warning of this name. */
  public String notice(String name) {
    assertThat(notices()).as(all()).contains(name);
    return notices(name::equals).stream()
        .map(notice -> notice.get("message").asText() + " " + notice.get("cure").asText(""))
        .collect(joining("\n"));
  }

  private List<JsonNode> notices(Predicate<String> named) {
    Stream<JsonNode> documents =
        out.startsWith("{\n") ? Stream.of(json()) : out.lines().map(CommandResult::parse);
    return documents
        .flatMap(each -> each.path("notices").valueStream())
        .filter(notice -> named.test(notice.get("name").asText()))
        .toList();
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
