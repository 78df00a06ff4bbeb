package kafkarf.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.function.Function;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;

/**
 * Writes records as JSON, and reads them back. A record's components keep their order, and their
 * names are in snake case.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .addModule(
              new SimpleModule()
                  .addSerializer(PartitionId.class, ToStringSerializer.instance)
                  .addSerializer(Replicas.class, writtenAs(Replicas::toList))
                  .addSerializer(Enum.class, writtenAs(Words::name)))
          .build();

  private Json() {}

  private static <T> JsonSerializer<T> writtenAs(Function<T, Object> simpler) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator out, SerializerProvider provider)
          throws IOException {
        provider.defaultSerializeValue(simpler.apply(value), out);
      }
    };
  }

  /**
   * Parses JSON that kafka-rf wrote into a record. Fields that the record lacks are ignored. A
   * component that the JSON lacks is null, or zero.
   */
  public static <T> T read(byte[] text, Class<T> fields) throws IOException {
    return MAPPER.readValue(text, fields);
  }

  /**
   * Has Jackson build its serializer for a type ahead of time, so that the first real write is
   * faster.
   */
  public static void prepare(Class<?> type) {
    MAPPER.writerFor(type);
  }

  /** Returns a value as JSON on one line, followed by a line break. */
  public static String line(Object value) {
    return write(value, new MinimalPrettyPrinter());
  }

  /** Returns a value as indented JSON, followed by a line break. */
  public static String document(Object value) {
    return write(value, new OneElementPerLine());
  }

  private static String write(Object value, PrettyPrinter layout) {
    try {
      return MAPPER.writer(layout).writeValueAsString(value) + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A JSON layout that puts each element of a list on one line, so that files diff and grep well. A
   * list of numbers stays on a single line.
   */
  private static final class OneElementPerLine extends DefaultPrettyPrinter {
    private static final long serialVersionUID = 1;

    OneElementPerLine() {
      super(
          Separators.createDefaultInstance()
              .withObjectEmptySeparator("")
              .withArrayEmptySeparator(""));
      Indenter indenter =
          new DefaultIndenter("  ", "\n") {
            @Override
            public void writeIndentation(JsonGenerator out, int level) throws IOException {
              if (!sharesALine(out)) {
                super.writeIndentation(out, level);
              }
            }
          };
      indentObjectsWith(indenter);
      indentArraysWith(indenter);
    }

    @Override
    public DefaultPrettyPrinter createInstance() {
      return new OneElementPerLine();
    }

    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(sharesALine(out) ? ":" : ": ");
    }
  }

  private static boolean sharesALine(JsonGenerator out) {
    for (var outer = out.getOutputContext().getParent(); outer != null; outer = outer.getParent()) {
      if (outer.inArray()) {
        return true;
      }
    }
    return out.currentValue() instanceof Collection<?> list
        && list.iterator().next() instanceof Number;
  }
}
