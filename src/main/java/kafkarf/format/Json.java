package kafkarf.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import kafkarf.model.Replicas;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/**
 * Writes maps, lists, text, numbers and enums as JSON. In a document, each element of a list of
 * objects has a line to itself, so that files diff and grep well.
 */
public final class Json {
  private Json() {}

  /** An object with its fields in order, from alternating names and values. */
  public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) requireNonNull(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return object;
  }

  /** A list that is converted as it is written, so that a large one is never held whole. */
  public static <T> Iterable<Object> each(Collection<T> items, Function<T, Object> convert) {
    return () -> items.stream().map(convert).iterator();
  }

  /** On one line, with no line break. */
  public static String line(Map<String, ? extends @Nullable Object> value) {
    return append(new StringBuilder(), value, -1).toString();
  }

  /** Indented, with a final line break. */
  public static String document(Map<String, ? extends @Nullable Object> value) {
    return append(new StringBuilder(), value, 0).append('\n').toString();
  }

  /** A negative depth keeps the value on one line. */
  private static StringBuilder append(StringBuilder out, @Nullable Object value, int depth) {
    if (value instanceof Map<?, ?> map) {
      return appendObject(out, map, depth);
    }
    if (value instanceof Iterable<?> list) {
      return appendList(out, list, depth);
    }
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Replicas) {
      return out.append(value);
    }
    String text = value instanceof Enum<?> constant ? Words.name(constant) : value.toString();
    JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
    return out.append('"');
  }

  private static StringBuilder appendObject(StringBuilder out, Map<?, ?> map, int depth) {
    int inner = depth < 0 ? depth : depth + 1;
    String separator = "{";
    for (Map.Entry<?, ?> field : map.entrySet()) {
      indent(out.append(separator), inner);
      append(out, field.getKey().toString(), -1).append(depth < 0 ? ":" : ": ");
      append(out, field.getValue(), inner);
      separator = ",";
    }
    return map.isEmpty() ? out.append("{}") : indent(out, depth).append('}');
  }

  private static StringBuilder appendList(StringBuilder out, Iterable<?> list, int depth) {
    out.append('[');
    boolean first = true;
    boolean broken = false;
    for (Object element : list) {
      broken = depth >= 0 && !(element instanceof Number);
      indent(out.append(first ? "" : ","), broken ? depth + 1 : -1);
      append(out, element, -1);
      first = false;
    }
    return indent(out, broken ? depth : -1).append(']');
  }

  private static StringBuilder indent(StringBuilder out, int depth) {
    return depth < 0 ? out : out.append('\n').append("  ".repeat(depth));
  }
}
