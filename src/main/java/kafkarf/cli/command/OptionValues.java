package kafkarf.cli.command;

import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.format.input.ByteSizes;
import kafkarf.message.Words;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.Limits;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options, with messages that say what is expected. */
public final class OptionValues {
  private OptionValues() {}

  /** Parses a size in bytes: {@code 500GB}, {@code 1.5GiB}, or a whole number from 1,000 up. */
  public static class Size implements ITypeConverter<Long> {
    String likelyUnit() {
      return "GB";
    }

    @Override
    public Long convert(String text) {
      Long size = ByteSizes.parse(text);
      Matcher bare = Pattern.compile("\\s*([\\d.]+)(?:/s)?\\s*").matcher(text);
      if (bare.matches() && bare.group(1).matches("(?=.*[1-9])(0*\\d{1,3}|\\d+\\.\\d+)")) {
        throw new TypeConversionException(
            "%s has no unit, so it would be bytes. Did you mean %s%s?"
                .formatted(Words.quote(text), bare.group(1), likelyUnit()));
      }
      if (size != null) {
        return size;
      }
      throw new TypeConversionException(
          Words.quote(text) + " is not a size in bytes above zero, such as 50MB, 2GiB or 1000000");
    }
  }

  /** Parses a rate in bytes a second, written like a size. */
  public static final class Rate extends Size {
    @Override
    String likelyUnit() {
      return "MB";
    }
  }

  /** Parses a throttle: a rate in bytes a second, or {@code none}. */
  public static final class Throttle implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return text.equalsIgnoreCase("none") ? Limits.NO_THROTTLE : new Rate().convert(text);
    }
  }

  /** Parses a duration: {@code 90s}, {@code 1h30m}, or a plain number of seconds. */
  public static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      Matcher match =
          Pattern.compile(
                  "(?:(\\d{1,5})d)?(?:(\\d{1,6})h)?(?:(\\d{1,7})m(?!s))?(?:(\\d{1,8})s)?(?:(\\d{1,9})ms)?")
              .matcher(text.replace(" ", "").replaceFirst("^\\d+$", "$0s"));
      if (text.isBlank() || !match.matches()) {
        throw new TypeConversionException(
            Words.quote(text) + " is not a duration, such as 90s, 20m or 1h30m");
      }
      long[] unitMillis = {86_400_000, 3_600_000, 60_000, 1000, 1};
      long millis = 0;
      for (int i = 0; i < unitMillis.length; i++) {
        millis +=
            match.group(i + 1) == null ? 0 : unitMillis[i] * Long.parseLong(match.group(i + 1));
      }
      return Duration.ofMillis(millis);
    }
  }

  public static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return within(text, 1, Integer.MAX_VALUE, "a whole number of at least 1");
    }
  }

  public static final class Percent implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return within(text.replaceFirst("%$", ""), 1, 100, "a whole number from 1 to 100");
    }
  }

  public static final class BrokerId implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return within(text, 0, Integer.MAX_VALUE, "a broker id");
    }
  }

  /**
   * Parses the name of a guard that can be lifted. It also lists those names, for the help and for
   * completion.
   */
  public static final class LiftableGuard implements ITypeConverter<Guard>, Iterable<String> {
    private final List<Guard> liftable =
        Arrays.stream(Guard.values()).filter(Guard::liftable).toList();

    @Override
    public Guard convert(String text) {
      return liftable.stream()
          .filter(guard -> guard.id().equals(text))
          .findAny()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      Words.quote(text)
                          + " is not a guard that can be lifted. Those are "
                          + String.join(", ", this)));
    }

    @Override
    public Iterator<String> iterator() {
      return liftable.stream().map(Guard::id).iterator();
    }
  }

  private static int within(String text, int least, int most, String expected) {
    String digits = text.strip();
    if (!digits.matches("\\d{1,10}")
        || Long.parseLong(digits) < least
        || Long.parseLong(digits) > most) {
      throw new TypeConversionException(Words.quote(text) + " is not " + expected);
    }
    return Integer.parseInt(digits);
  }
}
