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
 * All the partitions of a run, indexed by state. A step costs no more than the active partitions
 * do, unless it asks for {@link #all}.
 */
public final class RunState {
  private final Map<PartitionId, PartitionRun> all = new LinkedHashMap<>();
  private final Set<PartitionRun> active = new LinkedHashSet<>();
  private final Set<PartitionRun> blocked = new LinkedHashSet<>();
  private final CopyScheduler scheduler;
  private final Events events;

  /** The queued partitions whose round has not come. The others are with the scheduler. */
  private final NavigableMap<Integer, Set<PartitionRun>> laterRounds = new TreeMap<>();

  /** The partitions that were found on their final lists, and yet not done. */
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

  /** Files a partition that is about to enter a state. */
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

  /** Opens the next round if nothing is left of this one. */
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

  /** Takes in the result of a last check, and tells the operator what is new in it. */
  public void setDegraded(List<Stall> stalls) {
    degraded.values().retainAll(new HashSet<>(stalls));
    stalls.forEach(this::addDegraded);
  }

  public void addDegraded(Stall stall) {
    if (!stall.equals(degraded.put(stall.id(), stall))) {
      events.add(Event.Kind.STALLED, stall.id(), stall.reason().text());
    }
  }

  /** Whether a partition's round has come. */
  public boolean isDue(PartitionRun run) {
    return run.round() <= round;
  }

  /** Whether the canary is done, if there is one, or no partition is left to see to. */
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

  /** The topics that have copies to come. */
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
