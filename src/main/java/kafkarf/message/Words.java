package kafkarf.message;

import java.util.Collection;
import java.util.Iterator;
import java.util.Locale;
import java.util.StringJoiner;

/** Numbers, lists and names as they are written for people. */
public final class Words {
  private static final String[] UNITS = {"kB", "MB", "GB", "TB", "PB", "EB"};
  private static final int QUOTE_LENGTH = 60;

  private Words() {}

  /** {@code 12,345}. */
  public static String number(long n) {
    StringBuilder digits = new StringBuilder(Long.toString(n));
    for (int at = digits.length() - 3; at > (n < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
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
    StringJoiner head = new StringJoiner(", ");
    Iterator<?> each = items.iterator();
    for (int i = 0; i < shown; i++) {
      head.add(each.next().toString());
    }
    return shown == items.size()
        ? head.toString()
        : head + " and " + number(items.size() - shown) + " more";
  }

  /** {@code broker 4}, {@code brokers 4, 5}. */
  public static String brokers(Collection<?> ids) {
    return (ids.size() == 1 ? "broker " : "brokers ") + some(ids);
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
    boolean plain = !word.isEmpty() && word.charAt(0) != '=';
    for (int i = 0; plain && i < word.length(); i++) {
      char c = word.charAt(i);
      plain = c < 128 && (Character.isLetterOrDigit(c) || "_-.,/:=@+".indexOf(c) >= 0);
    }
    return plain ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Replaces what could steer a terminal or hide text, line breaks included. */
  public static String printable(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      int type = Character.getType(chars[i]);
      if (type == Character.CONTROL
          || type == Character.FORMAT
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR) {
        chars[i] = '?';
      }
    }
    return new String(chars);
  }
}
