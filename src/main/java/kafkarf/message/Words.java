package kafkarf.message;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Numbers, lists and names as they are written for people. */
public final class Words {
  private static final String[] UNITS = {"kB", "MB", "GB", "TB", "PB", "EB"};
  private static final int QUOTE_LENGTH = 60;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Words() {}

  /** {@code 12,345}. */
  public static String number(long n) {
    return n < 1000 ? Long.toString(n) : String.format(Locale.ROOT, "%,d", n);
  }

  /** {@code 1 broker}, {@code 3 brokers}, {@code 2 copies}. */
  public static String count(long n, String noun) {
    return number(n) + " " + (n == 1 ? noun : plural(noun));
  }

  private static String plural(String noun) {
    if (noun.endsWith("y")) {
      return noun.substring(0, noun.length() - 1) + "ies";
    }
    return noun + (noun.endsWith("s") ? "es" : "s");
  }

  /** With one decimal place. */
  public static String decimal(double value) {
    long tenths = Math.round(value * 10);
    return tenths / 10 + "." + Math.abs(tenths % 10);
  }

  /** In decimal units: {@code 1.5 GB}. */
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

  /** A size or a rate as a flag takes it, exactly: {@code 6.8MB}. */
  public static String rate(long bytesPerSecond) {
    int power = Math.min(3, (Long.toString(bytesPerSecond).length() - 1) / 3);
    return BigDecimal.valueOf(bytesPerSecond, 3 * power).stripTrailingZeros().toPlainString()
        + (power == 0 ? "B" : UNITS[power - 1]);
  }

  /** {@code 45s}, {@code 12m 5s}, {@code 3h 20m}. */
  public static String duration(long seconds) {
    if (seconds < 60) {
      return seconds + "s";
    }
    return seconds < 3600
        ? seconds / 60 + "m " + seconds % 60 + "s"
        : seconds / 3600 + "h " + seconds % 3600 / 60 + "m";
  }

  /** The first few, and how many more there are. */
  public static String some(Collection<?> items) {
    int shown = items.size() <= 6 ? items.size() : 5;
    String head =
        items.stream().limit(shown).map(Object::toString).collect(Collectors.joining(", "));
    return shown == items.size() ? head : head + " and " + number(items.size() - shown) + " more";
  }

  /** {@code broker 4}, {@code brokers 4, 5}. */
  public static String brokers(Collection<?> ids) {
    return (ids.size() == 1 ? "broker " : "brokers ") + some(ids);
  }

  /** Broker ids as a flag takes them: {@code 4,5}. */
  public static String ids(Collection<?> ids) {
    return ids.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  /** Somebody's text inside a message, cut short if it is long. */
  public static String quote(String text) {
    return "'"
        + (text.length() > QUOTE_LENGTH ? text.substring(0, QUOTE_LENGTH) + "..." : text)
        + "'";
  }

  /** The stable name of a constant in flags and JSON: {@code below-min-isr}. */
  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** One word of a shell command, quoted if it has to be. */
  public static String shell(String word) {
    return word.matches("(?!=)[\\w.,/:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Replaces what could steer a terminal or hide text, line breaks included. */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  /** One sentence after another, if there is another. */
  public static String and(String first, @Nullable String next) {
    return next == null ? first : first + " " + next;
  }

  public static List<String> all(Collection<?> values) {
    return values.stream().map(Object::toString).toList();
  }

  /** {@code 3 racks}, or {@code 2 sites with 6 racks}. */
  public static String racks(int sites, int racks) {
    return (sites == 0 ? "" : count(sites, "site") + " with ") + count(racks, "rack");
  }

  public static String capitalized(String text) {
    return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }
}
