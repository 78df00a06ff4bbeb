package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import kafkarf.guard.Route;
import kafkarf.model.Limits;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Stage;

/** Every track of a run, by state. Nothing here costs more than the window, except what says so. */
final class Board {
  final Map<PartitionId, Track> all = new LinkedHashMap<>();
  final Set<Track> active = new LinkedHashSet<>();
  final Set<Track> held = new LinkedHashSet<>();
  final Window window;

  /** The partitions that the last check found at the end of their journey, and yet not done. */
  final SortedMap<PartitionId, Stall> degraded = new TreeMap<>();

  private final Events events;
  private final NavigableMap<Integer, Set<Track>> laterRounds = new TreeMap<>();
  private int round = -1;
  private int arrived;
  private int skipped;
  private int partWay;
  private long bytesLeft;
  private long bytesInAll;

  Board(Plan plan, Limits limits, Events events) {
    this.events = events;
    window = new Window(limits);
    Route.of(plan).forEach((id, route) -> all.put(id, new Track(id, route)));
  }

  /** Moves a track to a state. Its move must not change while it is WAITING. */
  void put(Track track, Track.State state) {
    if (track.state == Track.State.WAITING
        && !laterRounds.getOrDefault(track.round, new HashSet<>()).remove(track)) {
      window.remove(track);
    }
    held.remove(track);
    if (state.inWindow()) {
      active.add(track);
    } else {
      active.remove(track);
    }
    track.state = state;
    if (state != Track.State.DONE) {
      degraded.remove(track.id);
    }
    if (state == Track.State.HELD) {
      held.add(track);
    } else if (state == Track.State.WAITING && track.round > round) {
      laterRounds.computeIfAbsent(track.round, r -> new LinkedHashSet<>()).add(track);
    } else if (state == Track.State.WAITING) {
      window.add(track);
    }
  }

  void setLeft(Track track, int copies, long size, boolean atEnd) {
    bytesLeft += copies * size - track.copiesLeft * track.bytes;
    int inAll = Math.max(track.copiesInAll, copies);
    bytesInAll += inAll * size - track.copiesInAll * track.bytes;
    track.copiesInAll = inAll;
    arrived += (atEnd ? 1 : 0) - (track.arrived ? 1 : 0);
    track.copiesLeft = copies;
    track.bytes = size;
    track.arrived = atEnd;
  }

  void setPartWay(Track track, boolean between) {
    partWay += (between ? 1 : 0) - (track.partWay ? 1 : 0);
    track.partWay = between;
  }

  void hold(Track track, String reason) {
    explain(track, Event.Kind.HELD, reason);
    track.stopWaiting();
    put(track, Track.State.HELD);
  }

  void skip(Track track, String reason) {
    explain(track, Event.Kind.SKIPPED, reason);
    // The copies that are given up leave the total, or they would count as made.
    bytesInAll -= track.copiesLeft * track.bytes;
    track.copiesInAll -= track.copiesLeft;
    setLeft(track, 0, track.bytes, false);
    setPartWay(track, false);
    skipped++;
    put(track, Track.State.SKIPPED);
  }

  /** Tells the operator, once for as long as the reason stays the same. */
  void explain(Track track, Event.Kind kind, String reason) {
    if (!reason.equals(track.reason)) {
      events.add(kind, track.id, reason);
    }
    track.reason = reason;
  }

  /** Opens the next round if nothing is left of this one. */
  void openRound() {
    while (window.isEmpty()
        && held.isEmpty()
        && active.stream().allMatch(track -> track.round > round)
        && !laterRounds.isEmpty()) {
      int next = laterRounds.firstKey();
      if (active.stream().anyMatch(track -> track.round < next)) {
        return;
      }
      Set<Track> tracks = laterRounds.pollFirstEntry().getValue();
      if (round >= 0 && !tracks.isEmpty()) {
        events.add(
            Event.Kind.STAGE,
            round == Stage.CANARY_ROUND
                ? "the canary is done; going on"
                : "round " + round + " is done; going on");
      }
      round = next;
      tracks.forEach(window::add);
    }
  }

  /** Whether a track's round has come. */
  boolean isDue(Track track) {
    return track.round <= round;
  }

  boolean hasWaiting() {
    return !window.isEmpty() || laterRounds.values().stream().anyMatch(tracks -> !tracks.isEmpty());
  }

  int done() {
    return arrived
        - (int)
            degraded.keySet().stream().filter(id -> requireNonNull(all.get(id)).arrived).count();
  }

  int skipped() {
    return skipped;
  }

  int partWay() {
    return partWay;
  }

  long bytesInAll() {
    return bytesInAll;
  }

  long bytesLeft() {
    return bytesLeft;
  }

  /** The tracks that fit, each with its reason. Reads every track. */
  SortedMap<PartitionId, String> reasons(Predicate<Track> which) {
    SortedMap<PartitionId, String> reasons = new TreeMap<>();
    for (Track track : all.values()) {
      if (track.reason != null && which.test(track)) {
        reasons.put(track.id, track.reason);
      }
    }
    return reasons;
  }
}
