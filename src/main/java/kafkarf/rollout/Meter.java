package kafkarf.rollout;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;

/** Measures how fast a run is going, from the sizes of the new replicas. */
final class Meter {
  /**
   * Throttled copies come in bursts with pauses of ten seconds and more, so rates are taken over
   * much longer.
   */
  private static final long SPAN = 45_000;

  private static final long GROWTH_SPAN = 10_000;

  private record Sample(long at, long bytesDone, int done) {}

  private final Board board;
  private final Events events;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Map<PartitionId, List<Progress.Copy>> copies = new HashMap<>();
  private Map<PartitionId, Stall> outgrowing = Map.of();
  private LogDirs earlier = LogDirs.NONE;
  private long earlierAt = Track.NEVER;

  Meter(Board board, Events events) {
    this.board = board;
    this.events = events;
  }

  void observe(Look look) {

    if (look.logs() == null) {
      return;
    }
    Map<PartitionId, Partition> moving = new HashMap<>();
    copies.clear();
    for (Track track : board.active) {
      Partition partition = look.partition(track.id);
      if (partition != null && partition.moving()) {
        moving.put(track.id, partition);
        copies.put(track.id, Progress.Copy.of(track.id, partition, look.sizes()));
      }
    }
    if (look.now() - earlierAt >= GROWTH_SPAN) {
      Map<PartitionId, Stall> found =
          Growth.outgrowing(moving, earlier, look.now() - earlierAt, look);
      new TreeMap<>(found)
          .forEach(
              (id, stall) -> {
                if (!outgrowing.containsKey(id)) {
                  events.add(Event.Kind.STALLED, id, stall.reason());
                }
              });
      outgrowing = found;
      earlier = look.sizes();
      earlierAt = look.now();
    }
    samples.addLast(new Sample(look.now(), bytesDone(), board.done()));
    while (look.now() - samples.getFirst().at() > SPAN && samples.size() > 2) {
      samples.removeFirst();
    }
  }

  private long bytesDone() {
    long done = board.bytesInAll() - board.bytesLeft();
    for (Track track : board.active) {
      List<Progress.Copy> own =
          track.state == Track.State.FLYING && track.copiesLeft > 0 ? copies.get(track.id) : null;
      done +=
          own == null
              ? 0
              : track.added().size() * track.bytes
                  - own.stream().mapToLong(Progress.Copy::left).sum();
    }
    return Math.max(0, Math.min(board.bytesInAll(), done));
  }

  Progress progress() {
    List<Track> flying = board.active.stream().filter(track -> track.state.inFlight()).toList();
    int waiting = board.all.size() - board.done() - board.skipped() - flying.size();
    long done = bytesDone();
    long bytesTotal = board.bytesInAll();
    long rate = 0;
    long left = -1;
    if (samples.size() > 1) {
      double seconds = Math.max(1, samples.getLast().at() - samples.getFirst().at()) / 1000.0;
      rate =
          (long)
              (Math.max(0, samples.getLast().bytesDone() - samples.getFirst().bytesDone())
                  / seconds);
      int finished = samples.getLast().done() - samples.getFirst().done();
      left =
          rate > 0
              ? (bytesTotal - done) / rate
              : bytesTotal == 0 && finished > 0
                  ? (long) ((waiting + flying.size()) * seconds / finished)
                  : -1;
    }
    List<Progress.Copy> slowest =
        Progress.Copy.slowest(
            flying.stream().flatMap(track -> copies.getOrDefault(track.id, List.of()).stream()));
    List<Stall> stalls =
        Stream.concat(
                flying.stream()
                    .map(track -> track.stall != null ? track.stall : outgrowing.get(track.id)),
                board.degraded.values().stream())
            .filter(Objects::nonNull)
            .toList();
    return new Progress(
        board.done(),
        flying.size(),
        waiting,
        board.partWay(),
        board.skipped(),
        done,
        bytesTotal,
        rate,
        left,
        slowest,
        stalls);
  }
}
