package kafkarf.format.stored;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.stream.Stream;
import kafkarf.format.Json;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.input.JsonDocuments;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.Saved;
import org.jspecify.annotations.Nullable;

/**
 * One kind of the tool's own files. Each file starts with the name and version of its format.
 *
 * @param version the one that is written. Earlier ones are read into the same fields.
 * @param recovery what to do about a damaged file
 */
public record StoredFormat<T>(
    String name, int version, Class<? extends Fields<T>> fields, String recovery) {
  public static final StoredFormat<PlanManifest> PLAN =
      new StoredFormat<>(
          "kafka-rf-plan",
          2,
          StoredPlan.class,
          "It was left as it is. Restore it from a copy. Or pass reassignment.json to execute"
              + " to go on, or rollback.json to go back; run.json, if there is one, lists the"
              + " settings to put back by hand, and min-isr-changes.txt those to change.");
  private static final String LOST_SETTINGS =
      "It was left as it is. It lists the throttles and min ISR settings to put back, so"
          + " restore it from a copy if you can. Otherwise move it aside and run the command"
          + " again; kafka-rf status and cleanup then go by the other records, and by what the"
          + " plan found. A rollback or a cancel works meanwhile.";

  public static final StoredFormat<Saved<RunRecord>> RUN =
      new StoredFormat<>("kafka-rf-run", 2, StoredRun.class, LOST_SETTINGS);

  public static final StoredFormat<Saved<Loans>> LOANS =
      new StoredFormat<>("kafka-rf-loans", 1, StoredLoans.class, LOST_SETTINGS);

  /** The cure for a file that is not damaged, but newer than this release. */
  public static final String UPGRADE =
      "Use the newer kafka-rf that wrote it. The file was left as it is.";

  public static final StoredFormat<ClusterState> SNAPSHOT =
      new StoredFormat<>(
          OwnFiles.SNAPSHOT_FORMAT,
          1,
          StoredSnapshot.class,
          "Take it again with: kafka-rf snapshot --bootstrap-server HOST:PORT --out FILE");

  /**
   * The fields of a file. They are plain values and records of the format's own, never the model's,
   * so that the model can change without making stored files unreadable.
   */
  public interface Fields<T> {
    /** Throws IllegalArgumentException if the fields make no sense. */
    T toModel();
  }

  /**
   * Marks a field that some files lack, and that is left out when it is null, false or empty. Every
   * other must be there.
   */
  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  @interface MayBeAbsent {}

  private record Label(@Nullable String format, int version) {}

  private record Labelled(String format, int version, @JsonUnwrapped Object fields) {}

  /** In a class of its own, so that a command which reads no stored file does not set it up. */
  private static final class Strict {
    static final ObjectMapper MAPPER =
        JsonMapper.builder(JsonDocuments.FACTORY.copy())
            .annotationIntrospector(
                new JacksonAnnotationIntrospector() {
                  @Override
                  public Boolean hasRequiredMarker(AnnotatedMember field) {
                    return !field.hasAnnotation(MayBeAbsent.class);
                  }

                  @Override
                  public JsonSetter.Value findSetterInfo(Annotated field) {
                    boolean needed =
                        field.getRawType().isPrimitive() && !field.hasAnnotation(MayBeAbsent.class);
                    return JsonSetter.Value.forValueNulls(needed ? Nulls.FAIL : Nulls.DEFAULT);
                  }
                })
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(
                DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
  }

  public String write(Fields<T> values) {
    return Json.document(new Labelled(name, version, values));
  }

  /** Whether a file that starts like this is of this kind. */
  public boolean labels(String start) {
    return OwnFiles.startsAs(name, start);
  }

  public T read(Path file) {
    Input input;
    try {
      input = Input.read(file);
    } catch (InputException e) {
      throw new InputException(String.valueOf(e.getMessage()), recovery);
    }
    return read(input);
  }

  /** Reads a file of any known version. Whatever is wrong with it is reported as damage. */
  public T read(Input input) {
    try {
      Label label = requireNonNull(Strict.MAPPER.readValue(input.stream(), Label.class));
      if (!name.equals(label.format()) || label.version() < 1) {
        throw new IllegalArgumentException("it is not a " + name + " file");
      }
      if (label.version() > version) {
        throw input.error(
            "it has format version %s, and this kafka-rf reads up to version %s."
                .formatted(label.version(), version),
            UPGRADE);
      }
      return Strict.MAPPER.readValue(input.stream(), fields).toModel();
    } catch (JsonMappingException e) {
      String field =
          e.getPath().isEmpty() ? null : e.getPath().get(e.getPath().size() - 1).getFieldName();
      String problem =
          e.getOriginalMessage().contains("end-of-input")
              ? "the JSON is cut off."
              : (field == null ? "a value" : Words.quote(field)) + " is missing or wrong.";
      throw damaged(input, problem);
    } catch (IOException e) {
      throw damaged(input, JsonDocuments.describe(e));
    } catch (IllegalArgumentException e) {
      throw damaged(input, e.getMessage() + ".");
    } catch (NullPointerException e) {
      // Jackson binds a JSON null wherever there is one.
      throw damaged(input, "a value is null.");
    }
  }

  private InputException damaged(Input input, String problem) {
    return input.error("it is damaged: " + problem, recovery);
  }

  /** Binds a part of a file that was read without a type. */
  static <S> S bind(Object part, Class<S> shape, String field) {
    try {
      return Strict.MAPPER.convertValue(part, shape);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(Words.quote(field) + " is missing or wrong", e);
    }
  }

  /**
   * A setting that can be borrowed, by Kafka's name for it, checked along with a value that would
   * be written to it.
   */
  static SettingKey key(String setting, String owner, @Nullable String value) {
    Setting known =
        Setting.BORROWABLE.stream()
            .filter(each -> each.key().equals(setting))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        Words.quote(setting) + " is not a setting that is ever borrowed"));
    if (value != null && !known.takes(value)) {
      throw new IllegalArgumentException(Words.quote(value) + " is no value for " + setting);
    }
    return new SettingKey(known, requireNonNull(owner));
  }

  /** The constant that {@link Words#name} calls this. */
  static <E extends Enum<E>> E constant(Class<E> type, String name) {
    return Stream.of(type.getEnumConstants())
        .filter(constant -> Words.name(constant).equals(name))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException(Words.quote(name) + " is unknown"));
  }
}
