package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import kafkarf.message.InputException;

/**
 * Finds and parses a JSON document in saved text, which may have other text around it. Any fault in
 * the JSON becomes an error that gives the line.
 */
public final class JsonDocuments {

  private static final int MAX_DEPTH = 64;

  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  private static final Pattern LOG_RECORD =
      Pattern.compile("\"(?:@?timestamp|time|ts|level|instant)\"");

  /**
   * Matches a known first key even if its quotes are wrong or missing, so that mistyped JSON is
   * still found and its fault reported.
   */
  private static final Pattern MISTYPED_OPENING =
      Pattern.compile("\\W?(?:version|partitions|topics|brokers)\\W?\\s*:");

  private static final Pattern CHARACTER = Pattern.compile("(?s)character.{0,20}code (\\d{1,6})");

  private JsonDocuments() {}

  /**
   * The value that was read from a JSON document, and the offset in the input at which the document
   * ends.
   */
  record Document<T>(T value, int end) {}

  /**
   * Reads the only JSON document in the input, and refuses an input with none or several. Prose,
   * shell prompts and Markdown fences may surround the document.
   */
  static <T> T readOnly(Input input, String cure, Function<JsonReader, T> reader) {
    int start = find(input, 0);
    if (start < 0) {
      throw input.error(input.length == 0 ? "it is empty." : "it holds no JSON object.", cure);
    }
    Document<T> document = read(input, start, cure, reader);
    int second = find(input, document.end());
    if (second >= 0) {
      throw new ReadInPartException(
          input.error(
              lineAt(input, second),
              "a second JSON document follows the first, so it is unclear which is meant.",
              "Keep only one. " + cure));
    }
    return document.value();
  }

  /**
   * Returns the offset of the next JSON object at or after {@code from}, or -1 if there is none.
   * Log lines in JSON format are skipped.
   */
  static int find(Input input, int from) {
    byte[] text = input.text;
    int at = input.indexOf("{", from);
    while (at >= 0) {
      int next = at + 1;
      while (next < input.length
          && (text[next] == ' ' || text[next] == '\t' || text[next] == '\r')) {
        next++;
      }
      boolean opensField = next < input.length && text[next] == '"';
      if (opensField
          && LOG_RECORD
              .matcher(new String(text, next, Math.min(16, input.length - next), US_ASCII))
              .lookingAt()) {
        next = input.indexOf("\n", next);
      } else if (opensField
          || next == input.length
          || text[next] == '\n'
          || text[next] == '}'
          || MISTYPED_OPENING
              .matcher(new String(text, next, Math.min(24, input.length - next), UTF_8))
              .lookingAt()) {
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
        IOException fault = requireNonNull(e.getCause());
        InputException error =
            input.error(firstLine + where.getLineNr() - 1, describe(fault), cure);
        // Jackson has no exception type for a repeated key, so go by the start of its message,
        // which the file's content cannot affect.
        throw messageOf(fault).startsWith("Duplicate field")
            ? new ReadInPartException(error)
            : error;
      }
    } catch (IOException e) {
      throw input.error(firstLine, describe(e), cure);
    }
  }

  private static String messageOf(IOException e) {
    return e instanceof JsonProcessingException json
        ? json.getOriginalMessage()
        : String.valueOf(e.getMessage());
  }

  /**
   * Rewords one of Jackson's parse errors for somebody who has to mend the file. Jackson's advice
   * on configuring the parser is left out.
   */
  public static String describe(IOException e) {
    String message = messageOf(e);
    if (e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
      return "the JSON is cut off.";
    }
    if (e instanceof StreamConstraintsException) {
      return "the JSON is nested deeper than the limit of "
          + MAX_DEPTH
          + ", or has an overlong value.";
    }
    Matcher character = CHARACTER.matcher(message);
    int code = character.find() ? Integer.parseInt(character.group(1)) : 'x';
    if (code == '\'' || (code >= '\u2018' && code <= '\u201f')) {
      return "it has single or curled quotes, and JSON takes only plain double ones.";
    }
    if (code < ' ' || code > '~') {
      return String.format(
          Locale.ROOT, "it has the character U+%04X, %s.", code, Character.getName(code));
    }
    String first = message.lines().findFirst().orElse("");
    String plain =
        first
            .replaceFirst(" ?\\((?:for|start marker|not recognized).*", "")
            .replaceFirst(
                "(?i)[:;,.]? ?\\(?(?:consider )?(?:enabl|disabl|set )\\w*"
                    + " ?[`'](?:\\w+\\.)?\\w*Feature.*",
                "");
    return "this is not valid JSON: " + plain + ".";
  }

  /**
   * Overwrites with spaces a prefix, such as the "> " of a quoted mail, on each later line that
   * starts with the same text as stands before the document on its first line.
   */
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
    return 1 + (int) IntStream.range(0, offset).filter(i -> input.text[i] == '\n').count();
  }
}
