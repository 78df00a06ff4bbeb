package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * A value in a YAML document, with its line. A scalar keeps the text that was typed, so {@code no},
 * {@code 007} and {@code 1.10} stay as they are.
 *
 * @param value a String, a List of nodes, a Map of nodes, or null
 * @param key the name of the field that holds this value, for errors
 */
record YamlNode(Input input, int line, String key, @Nullable Object value) {

  private static final int MAX_ALIASES = 1_000;

  private static final int MAX_DEPTH = 64;

  /** Parses the input as YAML or JSON, and returns the root of each document that is not empty. */
  static List<YamlNode> documents(Input input) {
    // JSON gets a JSON parser: it may have tabs, on which a YAML parser fails, and long lines, on
    // which it is very slow.
    boolean json =
        new String(input.text, 0, Math.min(input.length, 200), UTF_8)
            .matches("(?s)\\s*\\[?\\s*\\{\\s*\".*");
    for (Lines line = new Lines(input); !json && line.next(); ) {
      line.requireShort();
    }
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(Input.SMALL);
    JsonFactory factory =
        json
            ? JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_YAML_COMMENTS)
                .build()
            : YAMLFactory.builder().loaderOptions(limits).build();
    try (JsonParser parser = factory.createParser(new InputStreamReader(input.stream(), UTF_8))) {
      return new Builder(input, parser).documents();
    } catch (IOException e) {
      throw input.error("it cannot be read: " + e.getMessage(), "Check the file.");
    }
  }

  private static final class Builder {
    private final Input input;
    private final JsonParser parser;
    private final Map<String, YamlNode> anchors = new HashMap<>();
    private int aliases;

    Builder(Input input, JsonParser parser) {
      this.input = input;
      this.parser = parser;
    }

    List<YamlNode> documents() throws IOException {
      List<YamlNode> documents = new ArrayList<>();
      try {
        while (parser.nextToken() != null) {
          documents.add(node(line(), "", 0));
        }
      } catch (JsonProcessingException e) {
        throw fault(e);
      }
      documents.removeIf(YamlNode::isEmpty);
      return documents;
    }

    private int line() {
      return parser.currentTokenLocation().getLineNr();
    }

    /**
     * Builds the node at the parser's current token, with all its children. Jackson gives only the
     * name of an alias, so aliases are resolved here, and share the value of their anchor.
     */
    private YamlNode node(int line, String key, int depth) throws IOException {
      boolean alias = parser instanceof YAMLParser yaml && yaml.isCurrentAlias();
      if (depth > MAX_DEPTH || (alias && ++aliases > MAX_ALIASES)) {
        throw input.error(
            line(),
            "it is past the limit of %s levels or %s aliases.".formatted(MAX_DEPTH, MAX_ALIASES),
            "Write out what the aliases stand for.");
      }
      if (alias) {
        YamlNode anchor = anchors.get(parser.getText());
        if (anchor == null) {
          throw input.error(
              line(),
              Words.quote("*" + parser.getText())
                  + " is an alias, and no list or mapping above it has that anchor.",
              "Write the value out. In a pattern, .* stands for any text.");
        }
        return new YamlNode(input, line, key, anchor.value);
      }
      if (parser.getTypeId() != null && !parser.getTypeId().toString().startsWith("tag:yaml.org")) {
        throw input.error(
            line(),
            "YAML takes " + Words.quote("!" + parser.getTypeId()) + " for a tag.",
            "Leave it out. To exclude topics, give them an earlier rule with ignore: true.");
      }
      Object anchor = parser.currentToken().isStructStart() ? parser.getObjectId() : null;
      YamlNode node =
          new YamlNode(
              input,
              line,
              key,
              switch (parser.currentToken()) {
                case START_ARRAY -> items(key, depth);
                case START_OBJECT -> fields(depth);
                default -> parser.getText();
              });
      if (anchor != null) {
        anchors.put(anchor.toString(), node);
      }
      return node;
    }

    private List<YamlNode> items(String key, int depth) throws IOException {
      List<YamlNode> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(node(line(), key, depth + 1));
      }
      return items;
    }

    private Map<String, YamlNode> fields(int depth) throws IOException {
      Map<String, YamlNode> fields = new LinkedHashMap<>();
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        String key = parser.currentName();
        int line = line();
        parser.nextToken();
        YamlNode other = fields.put(key, node(line, key, depth + 1));
        if (other != null) {
          throw input.error(
              line,
              Words.quote(key) + " is repeated; it is on line " + other.line + " too.",
              "Keep one. Each item of a list starts with \"- \".");
        }
      }
      YamlNode merge = fields.remove("<<");
      if (merge != null) {
        for (YamlNode merged : merge.items()) {
          merged.keys().forEach(key -> fields.putIfAbsent(key, merged.get(key)));
        }
      }
      return fields;
    }

    private InputException fault(JsonProcessingException e) {
      int line = parser.currentLocation().getLineNr();
      if (!(parser instanceof YAMLParser)) {
        return input.error(
            line, JsonDocuments.describe(e), "Mend the JSON, or write the policy as YAML.");
      }
      String problem =
          e.getOriginalMessage()
              .lines()
              .findFirst()
              .orElse("")
              .replaceFirst(",? (?:got this instead: )?<org.*", "");
      if (e.getCause() instanceof MarkedYAMLException marked) {
        line = marked.getProblemMark().getLine() + 1;
        problem = marked.getProblem();
      }
      String text =
          new String(input.text, 0, input.length, UTF_8)
              .lines()
              .skip(line - 1L)
              .findFirst()
              .orElse("");
      return text.contains("\t")
          ? input.error(line, "YAML does not allow a tab here.", "Use spaces.")
          : input.error(
              line,
              "this is not valid YAML: " + problem + ".",
              "Check the indentation. Put a pattern in single quotes if it has any of *[]{}:,# or a"
                  + " backslash, as in '.*-v[0-9]+'.");
    }
  }

  InputException error(String problem, String cure) {
    return input.error(line, problem, cure);
  }

  boolean isEmpty() {
    return value == null || value.equals("");
  }

  /**
   * Returns a field of this mapping. If there is no such field, or this is not a mapping, returns a
   * node for which {@link #isAbsent} is true.
   */
  YamlNode get(String field) {
    return value instanceof Map<?, ?> fields && fields.get(field) instanceof YamlNode found
        ? found
        : new YamlNode(input, line, field, null);
  }

  boolean isAbsent() {
    return value == null;
  }

  /**
   * Returns the first node at or below this one that passes a test, or null. A value that several
   * aliases share is searched only once.
   */
  @Nullable YamlNode find(Predicate<YamlNode> test) {
    Set<Object> searched = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Deque<YamlNode> open = new ArrayDeque<>(List.of(this)); !open.isEmpty(); ) {
      YamlNode node = open.pop();
      if (test.test(node)) {
        return node;
      }
      if (node.value instanceof Map<?, ?> && searched.add(node.value)) {
        node.keys().forEach(name -> open.add(node.get(name)));
      } else if (node.value instanceof List<?> && searched.add(node.value)) {
        open.addAll(node.items());
      }
    }
    return null;
  }

  /** Returns the keys of this mapping. Throws if this node is not a mapping. */
  List<String> keys() {
    if (!(value instanceof Map<?, ?> fields)) {
      throw error(
          (key.isEmpty() ? "expected" : key + " needs") + " keys with values here.",
          "Write each as key: value, with a space after the colon.");
    }
    return fields.keySet().stream().map(String.class::cast).toList();
  }

  /** Throws unless this node is a mapping whose keys are all among the known ones. */
  void requireKeys(List<String> known) {
    for (String name : keys()) {
      if (!known.contains(name)) {
        throw get(name)
            .error(
                "the key " + Words.quote(name) + " is unknown.",
                "The keys here are " + String.join(", ", known) + ".");
      }
    }
  }

  /**
   * Returns the items of this list. A single value counts as a list of one, and an empty node as an
   * empty list.
   */
  List<YamlNode> items() {
    if (value instanceof List<?> items) {
      return items.stream().map(YamlNode.class::cast).toList();
    }
    return isEmpty() ? List.of() : List.of(this);
  }

  String text() {
    if (!(value instanceof String text) || text.isEmpty()) {
      throw error(key + " needs text here.", "Put it in single quotes if it has any of *[]{}:,#.");
    }
    return text;
  }

  /**
   * Reads this node as a number of replicas from 1 to 999, in quotes or not. Returns 0 if the node
   * is absent.
   */
  int count() {
    if (value != null && !(value instanceof String text && text.matches("[1-9]\\d{0,2}"))) {
      throw error(
          key + " must be a whole number from 1 to 999.",
          "Write it as in " + key + ": 2, or leave the line out.");
    }
    return value == null ? 0 : Integer.parseInt((String) value);
  }
}
