package kafkarf.store;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Clock;
import kafkarf.run.RunControl;
import org.jspecify.annotations.Nullable;

/**
 * Lets only one process run a plan, by locking both the plan's folder in the state folder and the
 * plan folder itself. The first lock keeps two copies of the same plan from running at once. The
 * second shuts out a process that uses a different state folder.
 */
public class RunLocks implements RunControl, AutoCloseable {
  private final RunPlaces places;
  private final Clock clock;
  private final Map<Path, RunLock> locks = new HashMap<>();

  public RunLocks(RunPlaces places, Clock clock) {
    this.places = places;
    this.clock = clock;
  }

  private RunLock in(Path place) {
    return locks.computeIfAbsent(place, folder -> new RunLock(folder, clock));
  }

  /**
   * Returns the locks in the folders that this process can write to. They are always in the same
   * order, so that two processes never take one each and wait for each other.
   */
  private Stream<RunLock> takeable() {
    return places.writable().stream().map(this::in);
  }

  private Stream<Path> all() {
    return Stream.of(places.home(), places.folder())
        .filter(place -> place != null && !PlanZip.holds(place));
  }

  /** Whether another process holds the lock in a folder that this process cannot write to. */
  private boolean isShutOut() {
    return all().anyMatch(place -> !places.writable().contains(place) && in(place).isLocked());
  }

  @Override
  public boolean isLocked() {
    return all().anyMatch(place -> in(place).isLocked());
  }

  @Override
  public boolean acquire() {
    return takeable().allMatch(RunLock::acquire) && !isShutOut();
  }

  @Override
  public boolean takeOver(Direction.Goal goal) {
    return takeable().allMatch(lock -> lock.takeOver(goal)) && !isShutOut();
  }

  @Override
  public boolean steer(Steering steering) {
    boolean taken = takeable().anyMatch(lock -> !lock.acquire() && lock.steer(steering));
    if (!taken && isShutOut()) {
      throw RunLock.noAnswer(places.folder().toString());
    }
    return taken;
  }

  @Override
  public @Nullable StopReason stopRequest() {
    return takeable().map(RunLock::stopRequest).filter(Objects::nonNull).findFirst().orElse(null);
  }

  @Override
  public @Nullable Steering steering() {
    return takeable().map(RunLock::steering).filter(Objects::nonNull).findFirst().orElse(null);
  }

  @Override
  public void close() {
    locks.values().forEach(RunLock::close);
  }
}
