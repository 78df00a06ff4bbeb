package kafkarf.rollout.state;

import static java.util.Objects.requireNonNullElse;

import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/**
 * What another process asks of a run: to pause, or to go on with other limits. A limit that is null
 * stays as it is.
 */
public record Steering(
    boolean pause,
    @Nullable Long throttle,
    @Nullable Integer maxPartitions,
    @Nullable Integer maxPerBroker,
    @Nullable Integer maxDiskPercent) {
  public static final Steering PAUSE = new Steering(true, null, null, null, null);

  public Limits over(Limits last) {
    return new Limits(
        requireNonNullElse(throttle, last.throttle()),
        requireNonNullElse(maxPartitions, last.maxPartitions()),
        requireNonNullElse(maxPerBroker, last.maxPerBroker()),
        requireNonNullElse(maxDiskPercent, last.maxDiskPercent()),
        last.holdMinIsr(),
        last.elects());
  }
}
