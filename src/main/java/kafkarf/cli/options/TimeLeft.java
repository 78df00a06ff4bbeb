package kafkarf.cli.options;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import kafkarf.message.Words;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code 05:00}, an ISO date and time, or a duration, as the time from now until then. */
public final class TimeLeft implements ITypeConverter<Duration> {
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
      throw new TypeConversionException(Words.quote(text) + " is not in the future");
    }
    return left;
  }

  /**
   * A time of day is the next such time. Without an offset, both forms are in this machine's zone.
   */
  private static ZonedDateTime timeOf(String text, ZonedDateTime now) {
    if (text.matches("\\d{1,2}:.*")) {
      ZonedDateTime today = now.with(LocalTime.parse(text.replaceFirst("^\\d:", "0$0")));
      return today.isAfter(now) ? today : today.plusDays(1);
    }
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            text.replaceFirst(" ", "T"), ZonedDateTime::from, LocalDateTime::from);
    return time instanceof LocalDateTime local ? local.atZone(now.getZone()) : (ZonedDateTime) time;
  }
}
