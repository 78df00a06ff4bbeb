package kafkarf.rollout;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.LogDirs;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.plan.guard.DiskBudget;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run's copies from filling the brokers' disks past the limit, and picks a log directory
 * for a copy where the broker's own choice may not do.
 */
final class CopyDisks {
  private final RunOptions options;
  private final RunState runState;
  private final Events events;
  private final DiskBudget budget;
  private final Map<ReplicaId, String> namedByFile;

  /** The log directory chosen for each new replica, kept until its broker reports the replica. */
  private final Map<ReplicaId, String> chosen = new HashMap<>();

  /**
   * The new replicas that have had disk space reserved since their broker's disks were last
   * measured. A copy that waits for its throttle or a lowered min ISR is considered again in every
   * pass of the run's loop, and must not be counted each time.
   */
  private final Set<ReplicaId> booked = new HashSet<>();

  CopyDisks(RunOptions options, Plan plan, RunState runState, Events events) {
    this.options = options;
    this.runState = runState;
    this.events = events;
    budget = new DiskBudget(options.limits().maxDiskPercent());
    namedByFile = options.direction().logDirs(plan);
  }

  /**
   * The free disk space on the brokers, from which the copies that start in one pass of the run's
   * loop reserve their share.
   */
  interface Room {
    /** Why a partition's copies do not fit now, or null. */
    @Nullable WaitReason objection(PartitionRun run);

    /** Reserves disk space for a partition's new replicas. */
    void book(PartitionRun run);
  }

  /**
   * Updates the disk budget from the observed sizes and the copies in flight, and returns the disk
   * space that is left for the copies about to start.
   *
   * @param logs the log directories as each broker last reported them, so that the disk limit still
   *     holds for a broker which misses a request
   */
  Room measure(Observation seen, LogDirs logs) {
    budget.limitTo(runState.limits().maxDiskPercent());
    Set<Integer> measured = seen.sizes().brokers().keySet();
    measured.forEach(broker -> budget.measure(broker, logs.disk(broker)));
    booked.removeIf(id -> measured.contains(id.broker()));
    seen.reassignments()
        .forEach(
            (id, move) -> {
              for (int broker : move.adding().filter(measured::contains).toList()) {
                long size =
                    move.replicas().stream().mapToLong(b -> logs.sizeOn(b, id)).max().orElse(0);
                String path = logs.pathOf(broker, id);
                budget.addInFlight(
                    broker,
                    size - Math.max(0, logs.sizeOn(broker, id)),
                    path != null ? path : chosen.get(new ReplicaId(id, broker)));
              }
            });
    for (ReplicaId id : List.copyOf(chosen.keySet())) {
      String path = seen.sizes().pathOf(id.broker(), id.partition());
      if (path == null) {
        continue;
      }
      String wanted = chosen.remove(id);
      if (wanted != null && !path.equals(wanted)) {
        events.add(
            Event.Kind.NOTICE,
            id.partition(),
            "broker %s has put its copy in %s, and not in %s; check that there is room"
                .formatted(id.broker(), path, wanted));
      }
    }
    return new Room() {
      @Override
      public @Nullable WaitReason objection(PartitionRun run) {
        return CopyDisks.this.objection(run);
      }

      @Override
      public void book(PartitionRun run) {
        CopyDisks.this.book(run);
      }
    };
  }

  private @Nullable WaitReason objection(PartitionRun run) {
    long size = run.work().bytes();
    if (size <= 0 || options.allows(Guard.DISK)) {
      return null;
    }
    for (int broker : run.added().toList()) {
      ReplicaId id = new ReplicaId(run.id(), broker);
      if (!booked.contains(id) && !budget.fits(broker, size, namedByFile.get(id))) {
        return new WaitReason(
            Guard.DISK,
            "broker %s would pass %s%% full (--allow disk)"
                .formatted(broker, runState.limits().maxDiskPercent()));
      }
    }
    return null;
  }

  private void book(PartitionRun run) {
    for (int broker : run.added().toList()) {
      ReplicaId id = new ReplicaId(run.id(), broker);
      if (!booked.add(id)) {
        continue;
      }
      String path =
          namedByFile.containsKey(id)
              ? namedByFile.get(id)
              : budget.directoryFor(broker, run.work().bytes());
      budget.addInFlight(broker, run.work().bytes(), path);
      chosen.compute(id, (key, earlier) -> path);
    }
  }

  /** The log directories to ask the brokers for, before these moves are submitted. */
  Map<ReplicaId, String> directories(Set<PartitionId> starts) {
    Map<ReplicaId, String> paths = new HashMap<>(chosen);
    paths.keySet().removeIf(id -> !starts.contains(id.partition()));
    return paths;
  }
}
