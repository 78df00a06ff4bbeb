package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.plan.Warning;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.traffic.Forecast;
import org.jspecify.annotations.Nullable;

/** Shows what writes mean for a plan's copies, in a live plan and in the preview of a run. */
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

  public static String time(@Nullable Long seconds, long throttle) {
    if (throttle == Limits.NO_THROTTLE) {
      return "NOT THROTTLED";
    }
    return (seconds == null ? "never done" : "about " + Words.duration(Math.max(1, seconds)))
        + " at "
        + Words.bytes(throttle)
        + "/s";
  }

  public static String writes(Forecast forecast) {
    String rate =
        forecast.writeRate() == 0 ? "none seen" : Words.bytes(forecast.writeRate()) + "/s";
    return forecast.leastThrottle() == 0
        ? rate
        : rate
            + "; the least throttle that works, with headroom, is "
            + Words.rate(forecast.leastThrottle());
  }

  public static List<Warning> warnings(Forecast forecast, long throttle) {
    List<Warning> warnings = new ArrayList<>();
    if (forecast.throttleNeeded() != null) {
      warnings.add(
          new Warning.TooHot(
              forecast.outgrown().stream().map(Stall::id).toList(),
              throttle,
              forecast.leastThrottle()));
    }
    if (!forecast.sharing().isEmpty() && throttle != Limits.NO_THROTTLE) {
      warnings.add(new Warning.SharedQuota(forecast.sharing()));
    }
    return warnings;
  }
}
