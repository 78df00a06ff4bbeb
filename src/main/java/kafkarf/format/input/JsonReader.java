package kafkarf.format.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.Consumer;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one JSON document in order, as a thin layer over Jackson's streaming parser.
 * A value of the wrong type throws IllegalArgumentException.
 */
final class JsonReader {
  private final JsonParser parser;
  private final int firstLine;
  private String field = "";
  private int looseNumberLine;

  JsonReader(JsonParser parser, int firstLine) {
    this.parser = parser;
    this.firstLine = firstLine;
  }

  int line() {
    return firstLine + parser.currentTokenLocation().getLineNr() - 1;
  }

  /**
   * Reads an object, and calls {@code eachField} with the name of each field. The reader is then at
   * the field's value, which the callback must consume.
   */
  void object(Consumer<String> eachField) {
    expect(JsonToken.START_OBJECT, "an object");
    while (advance() != JsonToken.END_OBJECT) {
      String name = io(JsonParser::currentName);
      field = name;
      advance();
      eachField.accept(name);
    }
  }

  /**
   * Reads an object that must have the {@code wanted} field. Runs {@code value} to consume that
   * field's value, and skips all other fields.
   */
  void objectWith(String wanted, Runnable value) {
    objectWith(wanted, value, other -> {});
  }

  void objectWith(String wanted, Runnable value, Consumer<String> skipped) {
    boolean[] found = {false};
    object(
        name -> {
          found[0] |= name.equals(wanted);
          if (name.equals(wanted)) {
            value.run();
          } else {
            skipped.accept(name);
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
    return io(JsonParser::getText);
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

  /** Reads a whole number. It also accepts 3.0 and "3", as spreadsheets and scripts write them. */
  long longInteger() {
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return io(JsonParser::getLongValue);
    }
    String text = io(JsonParser::getText);
    if (!text.matches("-?\\d{1,18}(\\.0{1,2})?")) {
      expect(JsonToken.VALUE_NUMBER_INT, "a whole number");
    }
    if (looseNumberLine == 0) {
      looseNumberLine = line();
    }
    return new BigDecimal(text).longValueExact();
  }

  int integer() {
    long value = longInteger();
    if (value != (int) value) {
      throw new IllegalArgumentException("the number at " + Words.quote(field) + " is too large");
    }
    return (int) value;
  }

  /**
   * Returns the line of the first whole number that was written in quotes or with a decimal point,
   * or 0 if there was none.
   */
  int looseNumberLine() {
    return looseNumberLine;
  }

  int[] integers() {
    expect(JsonToken.START_ARRAY, "a list");
    int[] values = new int[4];
    int size = 0;
    while (advance() != JsonToken.END_ARRAY) {
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size);
      }
      values[size++] = integer();
    }
    return Arrays.copyOf(values, size);
  }

  void skip() {
    io(JsonParser::skipChildren);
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

  JsonToken advance() {
    return io(JsonParser::nextToken);
  }

  /**
   * A call on the parser that may throw IOException. The parser is a parameter, because a lambda
   * that captured it would be allocated for each token.
   */
  private interface Read<T> {
    T from(JsonParser parser) throws IOException;
  }

  private <T> T io(Read<T> read) {
    try {
      return read.from(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
