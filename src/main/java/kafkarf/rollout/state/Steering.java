package kafkarf.rollout.state;

import static java.util.Objects.requireNonNullElse;

import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/**
 * A request from another process to a run in progress: to pause, or to go on with other limits. A
 * limit that is null stays as it is.
 */
public record Steering(
    boolean pause,
    @Nullable Long throttle,
    @Nullable Integer maxPartitions,
    @Nullable Integer maxPerBroker,
    @Nullable Integer maxDiskPercent) {
  public static final Steering PAUSE = new Steering(true, null, null, null, null);

  /** Returns the limits {@code last} with the requested changes applied. */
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
