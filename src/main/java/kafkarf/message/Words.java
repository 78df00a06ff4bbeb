package kafkarf.message;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Formats numbers, sizes, lists and names for messages and documents. */
public final class Words {
  private static final String[] UNITS = {"kB", "MB", "GB", "TB", "PB", "EB"};
  private static final int QUOTE_LENGTH = 60;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Words() {}

  /** Formats a number with thousands separators: {@code 12,345}. */
  public static String number(long n) {
    return n < 1000 ? Long.toString(n) : String.format(Locale.ROOT, "%,d", n);
  }

  /**
   * Formats a number with its noun, in the singular or plural: {@code 1 broker}, {@code 3 brokers},
   * {@code 2 copies}.
   */
  public static String count(long n, String noun) {
    return number(n) + " " + (n == 1 ? noun : plural(noun));
  }

  private static String plural(String noun) {
    if (noun.endsWith("y")) {
      return noun.substring(0, noun.length() - 1) + "ies";
    }
    return noun + (noun.endsWith("s") ? "es" : "s");
  }

  /** Formats a number rounded to one decimal place: {@code 2.5}. */
  public static String decimal(double value) {
    long tenths = Math.round(value * 10);
    return tenths / 10 + "." + Math.abs(tenths % 10);
  }

  /** Formats a size in decimal units, rounded: {@code 1.5 GB}. */
  public static String bytes(long n) {
    if (n < 1000) {
      return n + " B";
    }
    double scaled = n / 1000.0;
    int unit = 0;
    for (; scaled >= 999.95; scaled /= 1000) {
      unit++;
    }
    return decimal(scaled) + " " + UNITS[unit];
  }

  /** Formats a size or a rate without rounding, in the form that a flag takes: {@code 6.8MB}. */
  public static String rate(long bytesPerSecond) {
    int power = Math.min(3, (Long.toString(bytesPerSecond).length() - 1) / 3);
    return BigDecimal.valueOf(bytesPerSecond, 3 * power).stripTrailingZeros().toPlainString()
        + (power == 0 ? "B" : UNITS[power - 1]);
  }

  /** Formats a duration in at most two units: {@code 45s}, {@code 12m 5s}, {@code 3h 20m}. */
  public static String duration(long seconds) {
    if (seconds < 60) {
      return seconds + "s";
    }
    return seconds < 3600
        ? seconds / 60 + "m " + seconds % 60 + "s"
        : seconds / 3600 + "h " + seconds % 3600 / 60 + "m";
  }

  /**
   * Joins up to six items with commas. A longer list is cut to five: {@code a, b, c, d, e and 7
   * more}.
   */
  public static String some(Collection<?> items) {
    int shown = items.size() <= 6 ? items.size() : 5;
    String head =
        items.stream().limit(shown).map(Object::toString).collect(Collectors.joining(", "));
    return shown == items.size() ? head : head + " and " + number(items.size() - shown) + " more";
  }

  /** Names brokers by their ids, shortening a long list: {@code broker 4}, {@code brokers 4, 5}. */
  public static String brokers(Collection<?> ids) {
    return (ids.size() == 1 ? "broker " : "brokers ") + some(ids);
  }

  /** Joins broker ids in the form that a flag takes: {@code 4,5}. */
  public static String ids(Collection<?> ids) {
    return ids.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  /**
   * Puts text from an input in single quotes for a message, and cuts it short after 60 characters.
   */
  public static String quote(String text) {
    return "'"
        + (text.length() > QUOTE_LENGTH ? text.substring(0, QUOTE_LENGTH) + "..." : text)
        + "'";
  }

  /**
   * Returns the stable name of an enum constant in flags and JSON, such as {@code below-min-isr}.
   */
  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns text as one word of a shell command, in quotes if it needs them. */
  public static String shell(String word) {
    return word.matches("(?!=)[\\w.,/:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /**
   * Replaces with "?" each character that could control a terminal or hide text, including line
   * breaks.
   */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  /** Joins two sentences with a space, or returns only the first if the second is null. */
  public static String and(String first, @Nullable String next) {
    return next == null ? first : first + " " + next;
  }

  public static List<String> all(Collection<?> values) {
    return values.stream().map(Object::toString).toList();
  }

  /**
   * Formats a count of racks, and of sites if there are any: {@code 3 racks}, or {@code 2 sites
   * with 6 racks}.
   */
  public static String racks(int sites, int racks) {
    return (sites == 0 ? "" : count(sites, "site") + " with ") + count(racks, "rack");
  }

  public static String capitalized(String text) {
    return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }
}
