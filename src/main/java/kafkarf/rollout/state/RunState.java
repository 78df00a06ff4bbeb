package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Route;
import kafkarf.model.Stage;
import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link PartitionRun} of every partition of a run, indexed by state. With the indexes,
 * the cost of a step of the run depends only on the number of active partitions, unless the step
 * asks for {@link #all}.
 */
public final class RunState {
  private final Map<PartitionId, PartitionRun> all = new LinkedHashMap<>();
  private final Set<PartitionRun> active = new LinkedHashSet<>();
  private final Set<PartitionRun> blocked = new LinkedHashSet<>();
  private final CopyScheduler scheduler;
  private final Events events;

  /**
   * By round (a set of stages that run together), the queued partitions whose round has not
   * started. The other queued partitions are in the {@link CopyScheduler}.
   */
  private final NavigableMap<Integer, Set<PartitionRun>> laterRounds = new TreeMap<>();

  /**
   * The partitions that are on their final replica lists but are not done, because a replica is out
   * of sync or its broker does not answer.
   */
  private final SortedMap<PartitionId, Stall> degraded = new TreeMap<>();

  /** By topic, how many partitions are neither done nor skipped. */
  private final Map<String, Integer> unfinished = new HashMap<>();

  private int round = -1;

  private int skipped;

  private long copiesLeft;

  public RunState(Plan plan, Limits limits, CopyScheduler.Bandwidth bandwidth, Events events) {
    this.events = events;
    scheduler = new CopyScheduler(limits, bandwidth);
    Route.of(plan).forEach((id, route) -> all.put(id, new PartitionRun(this, id, route)));
  }

  /**
   * Updates the indexes and counts for a partition that is about to enter the state {@code next}.
   */
  void reindex(PartitionRun run, PartitionRun.State next) {
    if (run.state() == PartitionRun.State.QUEUED
        && !laterRounds.getOrDefault(run.round(), new HashSet<>()).remove(run)) {
      scheduler.remove(run);
    }
    unfinished.merge(
        run.id().topic(), Boolean.compare(run.state().isOver(), next.isOver()), Integer::sum);
    blocked.remove(run);
    if (!next.isActive()) {
      active.remove(run);
    }
    if (next != PartitionRun.State.DONE) {
      degraded.remove(run.id());
    }
    switch (next) {
      case ADMITTED, IN_FLIGHT, CANCELLING -> active.add(run);
      case BLOCKED -> blocked.add(run);
      case SKIPPED -> skipped++;
      case QUEUED -> {
        if (isDue(run)) {
          scheduler.add(run);
        } else {
          laterRounds.computeIfAbsent(run.round(), r -> new LinkedHashSet<>()).add(run);
        }
      }
      case DONE -> {}
    }
  }

  void recount(PartitionRun.Work before, PartitionRun.Work after) {
    copiesLeft += after.copiesLeft() - before.copiesLeft();
  }

  /**
   * Starts the next round if no partition of the current round is left. A round is the stages that
   * may run together.
   */
  public void openRound() {
    while (scheduler.isEmpty()
        && blocked.isEmpty()
        && active.stream().noneMatch(this::isDue)
        && !laterRounds.isEmpty()) {
      int next = laterRounds.firstKey();
      if (active.stream().anyMatch(run -> run.round() < next)) {
        return;
      }
      Set<PartitionRun> runs = laterRounds.pollFirstEntry().getValue();
      if (round >= 0 && !runs.isEmpty()) {
        events.add(
            Event.Kind.STAGE,
            round == Stage.CANARY_ROUND
                ? "the canary is done; going on"
                : "round " + round + " is done; going on");
      }
      round = next;
      runs.forEach(scheduler::add);
    }
  }

  /**
   * Replaces the set of degraded partitions (on their final lists, but not healthy) with the result
   * of a check of the whole plan, and tells the operator of any that are new.
   */
  public void setDegraded(List<Stall> stalls) {
    degraded.values().retainAll(new HashSet<>(stalls));
    stalls.forEach(this::addDegraded);
  }

  public void addDegraded(Stall stall) {
    if (!stall.equals(degraded.put(stall.id(), stall))) {
      events.add(Event.Kind.STALLED, stall.id(), stall.reason().text());
    }
  }

  /**
   * Whether a partition's next move may be made yet, because its round (a set of stages that run
   * together) has started.
   */
  public boolean isDue(PartitionRun run) {
    return run.round() <= round;
  }

  /**
   * Whether the run has got past its canary, the small first stage that tries the change out: later
   * stages have started, or no partition has a move left.
   */
  public boolean isPastCanary() {
    return round > Stage.CANARY_ROUND || !hasMovesLeft();
  }

  public boolean hasMovesLeft() {
    return !active.isEmpty() || !blocked.isEmpty() || hasQueued();
  }

  public boolean hasMovesLeft(String topic) {
    return unfinished.getOrDefault(topic, 0) > 0;
  }

  public boolean hasQueued() {
    return !scheduler.isEmpty() || laterRounds.values().stream().anyMatch(runs -> !runs.isEmpty());
  }

  public @Nullable PartitionRun find(PartitionId id) {
    return all.get(id);
  }

  public PartitionRun get(PartitionId id) {
    return requireNonNull(all.get(id));
  }

  public Collection<PartitionRun> all() {
    return Collections.unmodifiableCollection(all.values());
  }

  public Set<PartitionRun> active() {
    return Collections.unmodifiableSet(active);
  }

  public Set<PartitionRun> blocked() {
    return Collections.unmodifiableSet(blocked);
  }

  public Collection<Stall> degraded() {
    return Collections.unmodifiableCollection(degraded.values());
  }

  /** The limits in force. They can be adjusted in mid-run. */
  public Limits limits() {
    return scheduler.limits();
  }

  /** The topics for which the run still has replicas to copy. */
  public Set<String> copyingTopics() {
    return all.values().stream()
        .filter(run -> run.work().copiesLeft() > 0)
        .map(run -> run.id().topic())
        .collect(toSet());
  }

  public CopyScheduler scheduler() {
    return scheduler;
  }

  Events events() {
    return events;
  }

  public int skipped() {
    return skipped;
  }

  public boolean hasCopiesLeft() {
    return copiesLeft > 0;
  }
}
