package kafkarf.rollout.status;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ToLongFunction;
import kafkarf.rollout.traffic.Forecast;
import org.jspecify.annotations.Nullable;

/** Estimates the copy rate and the time left, for a run and for {@code status} alike. */
public final class RateEstimator {
  /**
   * The milliseconds over which the rate is averaged. The span is long because throttled copies
   * come in bursts, with pauses of ten seconds and more between them.
   */
  private static final long SPAN = 45_000;

  private record Sample(long at, long bytesDone, int partitionsDone) {}

  private final Deque<Sample> samples = new ArrayDeque<>();
  private final long warmUp;

  /**
   * Creates an estimator that measures no rate until its samples span {@code warmUp} milliseconds.
   */
  public RateEstimator(long warmUp) {
    this.warmUp = warmUp;
  }

  void add(long now, Progress progress) {
    samples.addLast(new Sample(now, progress.bytesDone(), progress.done()));
    while (now - samples.getFirst().at() > SPAN && samples.size() > 2) {
      samples.removeFirst();
    }
  }

  /** The recent copy rate in bytes a second, or 0 if there is no measurement yet. */
  long rate() {
    return (long) perSecond(Sample::bytesDone);
  }

  /**
   * Estimates the seconds left, or returns null if there is no estimate. The forecast's time is
   * used if it has one and bytes are left to copy. Otherwise, as without a throttle, the estimate
   * goes by the recent copy rate or, for a plan with no bytes to copy, by how fast partitions
   * finish.
   */
  @Nullable Long secondsLeft(
      Forecast forecast, long bytesDone, long bytesTotal, int partitionsLeft) {
    if (forecast.seconds() != null && bytesDone < bytesTotal) {
      return forecast.seconds();
    }
    if (rate() > 0) {
      return (bytesTotal - bytesDone) / rate();
    }
    double partitions = perSecond(Sample::partitionsDone);
    return bytesTotal == 0 && partitions > 0
        ? Long.valueOf((long) (partitionsLeft / partitions))
        : null;
  }

  private double perSecond(ToLongFunction<Sample> done) {
    long span = samples.isEmpty() ? 0 : samples.getLast().at() - samples.getFirst().at();
    return span < Math.max(1, warmUp)
        ? 0
        : Math.max(0, done.applyAsLong(samples.getLast()) - done.applyAsLong(samples.getFirst()))
            * 1000.0
            / span;
  }
}
