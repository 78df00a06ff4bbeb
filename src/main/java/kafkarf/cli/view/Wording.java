package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.some;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.message.Reason;
import kafkarf.message.Words;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Reason} into words, from reasons.properties. There, {@code {name}} stands for the
 * record's component of that name, and {@code {name:style}} for the same in one of the styles of
 * {@link #styled}. The sentence of an enum constant can use the components of the record that holds
 * it.
 */
public final class Wording {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)(?::(\\w+) ?(\\w*))?}");
  private static final Properties SENTENCES = new Properties();

  static {
    try (InputStream file = Wording.class.getResourceAsStream("reasons.properties")) {
      SENTENCES.load(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Wording() {}

  /** The words for a reason or any value in one. Null has none. */
  public static String of(@Nullable Object value) {
    return plain(value, Map.of());
  }

  public static List<String> all(Collection<?> values) {
    return values.stream().map(Wording::of).toList();
  }

  /** What to do about a problem or a guard. */
  public static String cure(Object problem) {
    return sentence(problem, ".cure", Map.of());
  }

  /**
   * A warning for somebody who approves the change, and types no flags. Empty if it is not for
   * them.
   */
  static String risk(Reason warning) {
    return sentence(
        warning, SENTENCES.containsKey(keyOf(warning) + ".risk") ? ".risk" : "", Map.of());
  }

  private static String keyOf(Object reason) {
    Class<?> type = reason.getClass();
    return type.getName().substring(type.getPackageName().length() + 1).replace('$', '.')
        + (reason instanceof Enum<?> constant ? "." + constant.name() : "");
  }

  private static String plain(@Nullable Object value, Map<String, @Nullable Object> outer) {
    if (value instanceof Reason) {
      return sentence(value, "", outer);
    }
    if (value instanceof Collection<?> items) {
      return some(items);
    }
    return value instanceof Enum<?> constant ? Words.name(constant) : Objects.toString(value, "");
  }

  private static String sentence(
      Object reason, String suffix, Map<String, @Nullable Object> outer) {
    String key = keyOf(reason) + suffix;
    Map<String, @Nullable Object> values = reason instanceof Record ? componentsOf(reason) : outer;
    return PLACEHOLDER
        .matcher(requireNonNull(SENTENCES.getProperty(key), key))
        .replaceAll(
            match -> {
              Object value = values.get(match.group(1));
              return Matcher.quoteReplacement(
                  match.group(2) == null
                      ? plain(value, values)
                      : styled(requireNonNull(value), match.group(2), match.group(3), values));
            });
  }

  private static String styled(
      Object value, String style, String noun, Map<String, @Nullable Object> outer) {
    return switch (style) {
      case "count" -> count(((Number) value).longValue(), noun);
      case "number" -> Words.number(((Number) value).longValue());
      case "decimal" -> Words.decimal((Double) value);
      case "bytes" -> bytes((Long) value);
      case "rate" -> (Long) value == Limits.NO_THROTTLE ? "none" : Words.rate((Long) value);
      case "duration" -> duration((Long) value);
      case "quote" -> Words.quote((String) value);
      case "shell" -> Words.shell((String) value);
      case "brokers" -> Words.brokers((List<?>) value);
      case "ids" -> Words.ids((List<?>) value);
      case "are" -> ((List<?>) value).size() + (((List<?>) value).size() == 1 ? " is" : " are");
      case "first" -> firstOf((List<?>) value);
      case "flag" -> flagFor((Guard) value);
      case "cure" -> sentence(value, ".cure", outer);
      default -> throw new IllegalArgumentException("there is no style " + style);
    };
  }

  private static String firstOf(List<?> cases) {
    return of(cases.get(0))
        + (cases.size() > 1 ? ", and " + Words.number(cases.size() - 1) + " more" : "");
  }

  /** The flag that gets past a guard; if none does, its name. */
  private static String flagFor(Guard guard) {
    if (guard == Guard.WRITE_OUTAGE) {
      return "--hold-min-isr";
    }
    return (guard.liftable() ? "--allow " : "") + guard.id();
  }

  private static Map<String, @Nullable Object> componentsOf(Object record) {
    Map<String, @Nullable Object> values = new HashMap<>();
    try {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        values.put(component.getName(), component.getAccessor().invoke(record));
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("a reason must be public", e);
    }
    return values;
  }
}
