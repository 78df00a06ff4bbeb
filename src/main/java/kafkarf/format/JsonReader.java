package kafkarf.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/**
 * Streams one JSON document, and turns whatever is wrong with it into an error that gives the line.
 */
final class JsonReader {
  static final int MAX_DEPTH = 64;

  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  private static final Pattern LOG_RECORD =
      Pattern.compile("\"(?:@?timestamp|time|ts|level|instant)\"");

  private final JsonParser parser;
  private final int firstLine;
  private String field = "";
  private boolean looseNumbers;

  private JsonReader(JsonParser parser, int firstLine) {
    this.parser = parser;
    this.firstLine = firstLine;
  }

  /** What was read, and the offset at which the document ended. */
  record Document<T>(T value, int end) {}

  /** Reads the one document in the input, which may stand among prose, prompts and fences. */
  static <T> T readOnly(Input input, String cure, Function<JsonReader, T> reader) {
    int start = find(input, 0);
    if (start < 0) {
      throw input.error(input.length == 0 ? "it is empty." : "it holds no JSON object.", cure);
    }
    Document<T> document = read(input, start, cure, reader);
    int second = find(input, document.end());
    if (second >= 0) {
      throw input.error(
          lineAt(input, second),
          "a second JSON document follows the first, so it is unclear which is meant.",
          "Keep only one. " + cure);
    }
    return document.value();
  }

  /** The start of the next JSON object, passing over log records in JSON; or -1. */
  static int find(Input input, int from) {
    byte[] text = input.text;
    int at = input.indexOf("{", from);
    while (at >= 0) {
      int next = at + 1;
      while (next < input.length && (text[next] == ' ' || text[next] == '\t')) {
        next++;
      }
      boolean opensField = next < input.length && text[next] == '"';
      if (opensField
          && LOG_RECORD
              .matcher(new String(text, next, Math.min(16, input.length - next), US_ASCII))
              .lookingAt()) {
        next = input.indexOf("\n", next);
      } else if (opensField || next == input.length || text[next] == '\n' || text[next] == '}') {
        return at;
      }
      at = next < 0 ? -1 : input.indexOf("{", next);
    }
    return -1;
  }

  static <T> Document<T> read(Input input, int start, String cure, Function<JsonReader, T> reader) {
    blankPrefixes(input, start);
    int firstLine = lineAt(input, start);
    try (JsonParser parser = FACTORY.createParser(input.text, start, input.length - start)) {
      JsonReader json = new JsonReader(parser, firstLine);
      try {
        json.advance();
        T value = reader.apply(json);
        return new Document<>(value, start + (int) parser.currentLocation().getByteOffset());
      } catch (IllegalArgumentException e) {
        throw input.error(json.line(), e.getMessage() + ".", cure);
      } catch (UncheckedIOException e) {
        JsonLocation where = parser.currentLocation();
        throw input.error(
            firstLine + where.getLineNr() - 1, describe(requireNonNull(e.getCause())), cure);
      }
    } catch (IOException e) {
      throw input.error(firstLine, describe(e), cure);
    }
  }

  static String describe(IOException e) {
    String message =
        e instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : String.valueOf(e.getMessage());
    if (e instanceof JsonEOFException || message.contains("end-of-input")) {
      return "the JSON is cut off.";
    }
    if (e instanceof StreamConstraintsException) {
      return "the JSON is nested deeper than the limit of "
          + MAX_DEPTH
          + ", or has an overlong value.";
    }
    return "this is not valid JSON: "
        + message
            .lines()
            .findFirst()
            .orElse("")
            .replaceFirst(" ?\\((?:for|start marker|not recognized).*", "")
        + ".";
  }

  /** Blanks a prefix such as "> " that the document's lines share with its first. */
  private static void blankPrefixes(Input input, int start) {
    byte[] text = input.text;
    int lineStart = start;
    while (lineStart > 0 && text[lineStart - 1] != '\n') {
      lineStart--;
    }
    int size = start - lineStart;
    if (size == 0 || size > 200) {
      return;
    }
    for (int at = input.indexOf("\n", start) + 1;
        at > 0 && at + size <= input.length;
        at = input.indexOf("\n", at) + 1) {
      if (Arrays.equals(text, lineStart, start, text, at, at + size)) {
        Arrays.fill(text, at, at + size, (byte) ' ');
      }
    }
  }

  private static int lineAt(Input input, int offset) {
    int line = 1;
    for (int i = 0; i < offset; i++) {
      line += input.text[i] == '\n' ? 1 : 0;
    }
    return line;
  }

  int line() {
    return firstLine + parser.currentTokenLocation().getLineNr() - 1;
  }

  /** Calls back for each field, with the reader at its value, which the callback must consume. */
  void object(Consumer<String> eachField) {
    expect(JsonToken.START_OBJECT, "an object");
    while (advance() != JsonToken.END_OBJECT) {
      String name = io(parser::currentName);
      field = name;
      advance();
      eachField.accept(name);
    }
  }

  /** Reads an object for the sake of one field, which it must have. */
  void objectWith(String wanted, Runnable value) {
    boolean[] found = {false};
    object(
        name -> {
          found[0] |= name.equals(wanted);
          if (name.equals(wanted)) {
            value.run();
          } else {
            skip();
          }
        });
    if (!found[0]) {
      throw new IllegalArgumentException("\"" + wanted + "\" is missing");
    }
  }

  void array(Runnable eachElement) {
    expect(JsonToken.START_ARRAY, "a list");
    while (advance() != JsonToken.END_ARRAY) {
      eachElement.run();
    }
  }

  boolean isNull() {
    return parser.currentToken() == JsonToken.VALUE_NULL;
  }

  String string() {
    expect(JsonToken.VALUE_STRING, "text");
    return io(parser::getText);
  }

  @Nullable String stringOrNull() {
    return isNull() ? null : string();
  }

  boolean bool() {
    if (parser.currentToken() != JsonToken.VALUE_FALSE) {
      expect(JsonToken.VALUE_TRUE, "true or false");
    }
    return parser.currentToken() == JsonToken.VALUE_TRUE;
  }

  /** Also takes 3.0 and "3", as spreadsheets and scripts write them. */
  long longInteger() {
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return io(parser::getLongValue);
    }
    String text = io(parser::getText);
    if (!text.matches("-?\\d{1,18}(\\.0{1,2})?")) {
      expect(JsonToken.VALUE_NUMBER_INT, "a whole number");
    }
    looseNumbers = true;
    return new BigDecimal(text).longValueExact();
  }

  int integer() {
    long value = longInteger();
    if (value != (int) value) {
      throw new IllegalArgumentException("the number at " + Words.quote(field) + " is too large");
    }
    return (int) value;
  }

  /** Whether a whole number has been read that was not written as one. */
  boolean sawLooseNumbers() {
    return looseNumbers;
  }

  /** Whether a comma stands before a closing bracket, which strict parsers refuse. */
  static boolean hasTrailingComma(Input input) {
    byte previous = 0;
    for (int at = 0; at < input.length; at++) {
      byte b = input.text[at];
      if (previous == ',' && (b == ']' || b == '}')) {
        return true;
      }
      previous = b > ' ' ? b : previous;
    }
    return false;
  }

  int[] integers() {
    IntStream.Builder values = IntStream.builder();
    array(() -> values.add(integer()));
    return values.build().toArray();
  }

  void skip() {
    io(parser::skipChildren);
  }

  <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw new IllegalArgumentException("\"" + name + "\" is missing");
    }
    return value;
  }

  private void expect(JsonToken token, String what) {
    if (parser.currentToken() != token) {
      throw new IllegalArgumentException("expected " + what + " at " + Words.quote(field));
    }
  }

  private JsonToken advance() {
    return io(parser::nextToken);
  }

  private interface Read<T> {
    T get() throws IOException;
  }

  private static <T> T io(Read<T> read) {
    try {
      return read.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
