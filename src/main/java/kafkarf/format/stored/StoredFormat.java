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
 * Reads and writes one kind of kafka-rf's own JSON files: plan.json, run.json, loans.json or a
 * snapshot. Each file starts with the name and version of its format.
 *
 * @param version the version that is written. Earlier versions are read into the same fields.
 * @param recovery what to tell the operator to do about a damaged file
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

  /** The advice in the error for a file whose format is newer than this release reads. */
  public static final String UPGRADE =
      "Use the newer kafka-rf that wrote it. The file was left as it is.";

  public static final StoredFormat<ClusterState> SNAPSHOT =
      new StoredFormat<>(
          OwnFiles.SNAPSHOT_FORMAT,
          1,
          StoredSnapshot.class,
          "Take it again with: kafka-rf snapshot --bootstrap-server HOST:PORT --out FILE");

  /**
   * A record whose components are the JSON fields of a stored file. They are plain values and
   * records of the format's own, never the model's, so that the model can change without making
   * stored files unreadable.
   */
  public interface Fields<T> {
    /**
     * Converts the stored fields to the model. Throws IllegalArgumentException if they make no
     * sense.
     */
    T toModel();
  }

  /**
   * Marks a field that a stored file may lack, and that is not written when it is null, false or
   * empty. A field without this mark must be in the file.
   */
  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  @interface MayBeAbsent {}

  private record Label(@Nullable String format, int version) {}

  private record Labelled(String format, int version, @JsonUnwrapped Object fields) {}

  /**
   * Holds the strict JSON mapper that reads stored files. It is a class of its own so that a
   * command which reads no stored file does not pay for building the mapper.
   */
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

  /** Whether the start of a file names this format. */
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

  /**
   * Reads a file of this format, in any version up to the current one. A newer version gets an
   * error that says to upgrade, and any other fault is reported as damage.
   */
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
      // Jackson accepts a JSON null for any object, so a null in the wrong place shows up only
      // here.
      throw damaged(input, "a value is null.");
    }
  }

  private InputException damaged(Input input, String problem) {
    return input.error("it is damaged: " + problem, recovery);
  }

  /**
   * Converts a part of a file that was read as untyped JSON into the given type. {@code field}
   * names the part in the error if it does not fit.
   */
  static <S> S bind(Object part, Class<S> shape, String field) {
    try {
      return Strict.MAPPER.convertValue(part, shape);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(Words.quote(field) + " is missing or wrong", e);
    }
  }

  /**
   * Builds the key of a setting from its Kafka name and its topic or broker, as a stored file has
   * them. Throws unless a run can borrow (temporarily change) the setting, and {@code value}, if
   * given, is valid for it.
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

  /**
   * Returns the enum constant that a stored name, such as {@code below-min-isr}, stands for. It
   * reverses {@link Words#name}.
   */
  static <E extends Enum<E>> E constant(Class<E> type, String name) {
    return Stream.of(type.getEnumConstants())
        .filter(constant -> Words.name(constant).equals(name))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException(Words.quote(name) + " is unknown"));
  }
}
