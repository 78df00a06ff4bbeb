package kafkarf.cli.command;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Comparator;
import java.util.stream.Stream;
import kafkarf.message.Words;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code 05:00}, an ISO date and time, or a duration, as the time from now until then. */
public final class TimeLeft implements ITypeConverter<Duration> {
  private static final String TIME_OF_DAY = "\\d{1,2}:.*";

  @Override
  public Duration convert(String text) {
    return until(text.strip(), ZonedDateTime.now(ZoneId.systemDefault()));
  }

  static Duration until(String text, ZonedDateTime now) {
    Duration left;
    try {
      left =
          text.contains(":")
              ? Duration.between(now, timeOf(text, now))
              : new OptionValues.Time().convert(text);
    } catch (DateTimeException | TypeConversionException e) {
      throw new TypeConversionException(
          Words.quote(text)
              + " is not a time or a duration, such as 05:00, 2027-01-31T05:00+01:00 or 3h");
    }
    if (text.matches("([01]\\d|2[0-3])[0-5]\\d")) {
      throw new TypeConversionException(
          "'%s' could be a time or seconds: write %s:%s or %1$ss"
              .formatted(text, text.substring(0, 2), text.substring(2)));
    }
    if (left.isNegative() || left.isZero()) {
      throw new TypeConversionException(
          text.matches(TIME_OF_DAY)
              ? "%s passed %s ago, so nothing was started. For a later window, give its date, as in %s, or a duration, as in 3h"
                  .formatted(
                      Words.quote(text),
                      Words.duration(left.abs().toSeconds()),
                      timeOf(text, now).plusDays(1).toLocalDateTime())
              : Words.quote(text) + " is not in the future");
    }
    return left;
  }

  /**
   * Parses a time of day, or an ISO date and time. Without an offset, both are in the local time
   * zone.
   *
   * <p>A time of day means the nearest such time, even if that has passed. At 05:10, "05:00" is ten
   * minutes ago, so a retry just after a maintenance window does not open a window of 24 hours.
   */
  private static ZonedDateTime timeOf(String text, ZonedDateTime now) {
    if (text.matches(TIME_OF_DAY)) {
      LocalTime time = LocalTime.parse(text.replaceFirst("^\\d:", "0$0"));
      return Stream.of(1, 0, -1)
          .map(days -> now.toLocalDate().plusDays(days).atTime(time).atZone(now.getZone()))
          .min(Comparator.comparing(each -> Duration.between(now, each).abs()))
          .orElseThrow();
    }
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            text.replaceFirst(" ", "T"), ZonedDateTime::from, LocalDateTime::from);
    return time instanceof LocalDateTime local ? local.atZone(now.getZone()) : (ZonedDateTime) time;
  }
}
