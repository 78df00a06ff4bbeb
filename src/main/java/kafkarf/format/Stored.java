package kafkarf.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import kafkarf.model.InputException;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/** Reads the tool's own files, each of which starts with the name and version of its format. */
final class Stored {
  /** The kinds of file, with the version that this release writes. */
  enum Kind {
    PLAN("kafka-rf-plan", 1),
    RUN("kafka-rf-run", 1),
    SNAPSHOT("kafka-rf-snapshot", 1);

    final String format;
    final int version;

    Kind(String format, int version) {
      this.format = format;
      this.version = version;
    }

    /** A file of this kind: its label, then the fields. */
    String document(Map<String, @Nullable Object> fields) {
      Map<String, @Nullable Object> all = Json.object("format", format, "version", version);
      all.putAll(fields);
      return Json.document(all);
    }

    /** Whether a file starts as one of this kind does. */
    boolean labels(Path file) {
      try (InputStream in = Files.newInputStream(file)) {
        return new String(in.readNBytes(200), ISO_8859_1).contains("\"" + format + "\"");
      } catch (IOException e) {
        return false;
      }
    }
  }

  /** Marks a field that earlier files of the same version lack. Every other field must be there. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface MayBeAbsent {}

  private record Label(@Nullable String format, int version) {}

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(JsonReader.FACTORY.copy())
          .annotationIntrospector(
              new JacksonAnnotationIntrospector() {
                @Override
                public Boolean hasRequiredMarker(AnnotatedMember field) {
                  return !field.hasAnnotation(MayBeAbsent.class);
                }
              })
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .enable(
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private Stored() {}

  /**
   * Binds the file to a record and converts that. Whatever goes wrong in either is reported as
   * damage.
   */
  static <S, T> T read(
      Input input, Kind kind, Class<S> shape, Function<S, T> convert, String recovery) {
    try {
      Label label = requireNonNull(MAPPER.readValue(input.text, 0, input.length, Label.class));
      if (kind.format.equals(label.format()) && label.version() > kind.version) {
        throw input.error(
            "it has format version "
                + label.version()
                + ", and this kafka-rf reads up to version "
                + kind.version
                + ".",
            "Use the newer kafka-rf that wrote it. The file was left as it is.");
      }
      if (!kind.format.equals(label.format()) || label.version() < 1) {
        throw new IllegalArgumentException("it is not a " + kind.format + " file");
      }
      return convert.apply(MAPPER.readValue(input.text, 0, input.length, shape));
    } catch (JsonMappingException e) {
      String field =
          e.getPath().isEmpty() ? null : e.getPath().get(e.getPath().size() - 1).getFieldName();
      String problem =
          e.getOriginalMessage().contains("end-of-input")
              ? "the JSON is cut off."
              : (field == null ? "a value" : Words.quote(field)) + " is missing or wrong.";
      throw damaged(input, problem, recovery);
    } catch (IOException e) {
      throw damaged(input, JsonReader.describe(e), recovery);
    } catch (IllegalArgumentException e) {
      throw damaged(input, e.getMessage() + ".", recovery);
    } catch (NullPointerException e) {
      // Jackson binds a JSON null wherever there is one.
      throw damaged(input, "a value is null.", recovery);
    }
  }

  private static InputException damaged(Input input, String problem, String recovery) {
    return input.error("it is damaged: " + problem, recovery);
  }

  /** The constant that {@link Words#name} calls this. */
  static <E extends Enum<E>> E constant(Class<E> type, String name) {
    for (E constant : type.getEnumConstants()) {
      if (Words.name(constant).equals(name)) {
        return constant;
      }
    }
    throw new IllegalArgumentException(Words.quote(name) + " is unknown");
  }
}
