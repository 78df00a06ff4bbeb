package kafkarf.format.stored;

import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Steering;
import org.jspecify.annotations.Nullable;

/** Version 1 of a request to a runner. It is on disk only while its sender waits. */
public record SteeringV1(
    boolean pause,
    @Nullable Long throttle,
    @Nullable Integer maxPartitions,
    @Nullable Integer maxPerBroker,
    @Nullable Integer maxDiskPercent)
    implements StoredFormat.Version<Steering> {
  public static SteeringV1 of(Steering s) {
    return new SteeringV1(
        s.pause(), s.throttle(), s.maxPartitions(), s.maxPerBroker(), s.maxDiskPercent());
  }

  @Override
  public Steering toModel() {
    Steering steering = new Steering(pause, throttle, maxPartitions, maxPerBroker, maxDiskPercent);
    steering.over(Limits.DEFAULT); // Refuses a limit that is out of range.
    return steering;
  }
}
