package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.traffic.Forecast;
import org.jspecify.annotations.Nullable;

/**
 * Shows how long a plan's copies will take under the producers' writes, and whether the throttle is
 * enough. Both plan, on a live cluster, and the preview of a run use it.
 */
public final class ForecastView {
  private ForecastView() {}

  public record AsJson(
      long writeRate,
      long leastThrottle,
      @Nullable Long seconds,
      List<PartitionId> outgrown,
      List<String> sharingTopics) {
    public static AsJson of(Forecast f) {
      return new AsJson(
          f.writeRate(),
          f.leastThrottle(),
          f.seconds(),
          f.outgrown().stream().map(Stall::id).toList(),
          f.sharing());
    }
  }

  /**
   * Says how long the copies will take at the rate that will apply: the throttle, or a rate that
   * somebody else has set.
   */
  static String time(Forecast forecast, long throttle) {
    Long other = forecast.otherRate();
    return other == null
        ? time(forecast.seconds(), throttle)
        : time(forecast.seconds(), other) + ", which somebody else has set";
  }

  static String time(@Nullable Long seconds, long throttle) {
    if (throttle == Limits.NO_THROTTLE) {
      return "NOT THROTTLED";
    }
    return (seconds == null ? "never done" : "about " + Words.duration(Math.max(1, seconds)))
        + " at "
        + Words.bytes(throttle)
        + "/s";
  }

  public static String writes(Forecast forecast) {
    if (!forecast.measured() && forecast.writeRate() == 0) {
      return "not measured";
    }
    String rate =
        forecast.writeRate() == 0 ? "none seen" : Words.bytes(forecast.writeRate()) + "/s";
    return forecast.leastThrottle() == 0
        ? rate
        : rate
            + " over all brokers; the busiest one needs a throttle of at least "
            + Words.rate(forecast.leastThrottle());
  }

  public static List<Notice> warnings(Forecast forecast, long throttle) {
    List<Notice> warnings = new ArrayList<>();
    if (forecast.throttleNeeded() != null) {
      warnings.add(
          Problem.THROTTLE_TOO_LOW.notice(
              "%s cannot catch up at a throttle of %s."
                  .formatted(
                      Words.some(forecast.outgrown().stream().map(Stall::id).toList()),
                      Words.rate(throttle)),
              "--throttle %s is enough.".formatted(Words.rate(forecast.leastThrottle()))));
    }
    if (!forecast.sharing().isEmpty() && throttle != Limits.NO_THROTTLE) {
      warnings.add(
          Problem.THROTTLE_SHARED.notice(
              "The throttled-replicas lists of %s are not this plan's, but share its throttle."
                  .formatted(Words.some(forecast.sharing())),
              "Their writes are counted, and a replica that they list is slowed if it falls"
                  + " behind."));
    }
    return warnings;
  }
}
