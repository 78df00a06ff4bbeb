package kafkarf.rollout;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import kafkarf.model.Limits;
import kafkarf.model.Partition;

/**
 * Chooses which waiting partitions start next.
 *
 * <p>A broker has two throttled links, out and in, and a run lasts at least as long as its busiest
 * link needs. So each link is given enough work to stay full until the next look, and the links
 * with most left to do get the most copies at once, which wins them the larger share of their
 * peers' bandwidth. Beyond that nothing starts, even within the limits: it would only make each
 * copy slower.
 */
final class Window {
  private static final int FEWEST_COPIES = 2;
  private static final int MOST_COPIES = 12;
  private static final int SECONDS_OF_WORK = 15;
  private static final long UNTHROTTLED_RATE = 500_000_000;

  /** How far down a link's queue to look for a partition whose other brokers have room. */
  private static final int LOOK_AHEAD = 32;

  /**
   * Stage by stage, fewest copies first; then the largest, so that none is left running alone at
   * the end.
   */
  private static final Comparator<Track> URGENCY =
      Comparator.<Track>comparingInt(track -> track.stage)
          .thenComparingInt(track -> track.from.size());

  private static final Comparator<Track> ORDER =
      URGENCY.thenComparingLong(track -> -track.bytes).thenComparing(track -> track.id);

  private static final class Link {
    final TreeSet<Track> waiting = new TreeSet<>(ORDER);
    long waitingBytes;
    long activeBytes;
    int activeCopies;

    long bytesLeft() {
      return waitingBytes + activeBytes;
    }
  }

  private static final Comparator<Link> NEEDIEST =
      Comparator.<Link, Track>comparing(link -> link.waiting.first(), URGENCY)
          .thenComparingLong(link -> -link.bytesLeft() / (link.activeCopies + 1))
          // Empty partitions, and those of unknown size, spread by their number.
          .thenComparingDouble(link -> (link.activeCopies + 1.0) / link.waiting.size());

  private final Limits limits;

  /** Keyed by broker id for what it receives, and by its complement for what it sends. */
  private final Map<Integer, Link> links = new TreeMap<>();

  private final TreeSet<Track> copyless = new TreeSet<>(ORDER);
  private final Map<Integer, Integer> perBroker = new HashMap<>();
  private int waiting;
  private int occupied;

  Window(Limits limits) {
    this.limits = limits;
  }

  boolean isEmpty() {
    return waiting == 0;
  }

  void add(Track track) {
    queue(track, 1);
  }

  void remove(Track track) {
    queue(track, -1);
  }

  private void queue(Track track, int sign) {
    waiting += sign;
    List<TreeSet<Track>> queues = new ArrayList<>(track.copies() ? List.of() : List.of(copyless));
    for (Link link : linksOf(track)) {
      link.waitingBytes += sign * track.bytes;
      queues.add(link.waiting);
    }
    queues.forEach(sign > 0 ? queue -> queue.add(track) : queue -> queue.remove(track));
  }

  /** A link for each end of each copy, so the leader's appears once for every new replica. */
  private List<Link> linksOf(Track track) {
    List<Link> used = new ArrayList<>();
    for (int broker : track.added().toList()) {
      used.add(links.computeIfAbsent(broker, key -> new Link()));
      if (track.leader != Partition.NO_LEADER) {
        used.add(links.computeIfAbsent(~track.leader, key -> new Link()));
      }
    }
    return used;
  }

  /** Starts counting the window afresh, since leaders may have changed. */
  void clearCounts() {
    occupied = 0;
    perBroker.clear();
    links
        .values()
        .forEach(
            link -> {
              link.activeBytes = 0;
              link.activeCopies = 0;
            });
  }

  void occupy(Track track) {
    occupied++;
    track.endpoints().stream().forEach(broker -> perBroker.merge(broker, 1, Integer::sum));
    // A stalled copy keeps its place within the limits, but gives its links no work.
    if (track.stall != null && track.stall.blocks()) {
      return;
    }
    for (Link link : linksOf(track)) {
      link.activeBytes += track.bytes;
      link.activeCopies++;
    }
  }

  boolean fits(Track track) {
    return occupied < limits.maxPartitions() && track.endpoints().stream().allMatch(this::hasRoom);
  }

  private boolean hasRoom(int broker) {
    return perBroker.getOrDefault(broker, 0) < limits.maxPerBroker();
  }

  /** Hands over the partitions to start. The taker must {@link #remove} each. */
  void admit(Consumer<Track> taker) {
    long most = Math.max(1, links.values().stream().mapToLong(Link::bytesLeft).max().orElse(0));
    List<Link> open = new ArrayList<>(links.values());
    int copylessLeft = DropBatch.MOST_PARTITIONS;
    while (occupied < limits.maxPartitions()) {
      open.removeIf(link -> link.waiting.isEmpty() || !isHungry(link, most));
      Link link = open.stream().min(NEEDIEST).orElse(null);
      Track next =
          link == null
              ? null
              : link.waiting.stream().limit(LOOK_AHEAD).filter(this::fits).findFirst().orElse(null);
      if (link != null && next == null) {
        open.remove(link);
        continue;
      }
      if (copylessLeft > 0
          && !copyless.isEmpty()
          && (next == null || URGENCY.compare(copyless.first(), next) <= 0)) {
        next = copyless.first();
        copylessLeft--;
      }
      if (next == null) {
        return;
      }
      taker.accept(next);
      occupy(next);
    }
  }

  private boolean isHungry(Link link, long mostLeft) {
    double share = Math.pow((double) link.bytesLeft() / mostLeft, 4);
    return link.activeCopies < Math.max(FEWEST_COPIES, MOST_COPIES * share)
        || link.activeBytes / SECONDS_OF_WORK < rate();
  }

  private long rate() {
    return limits.throttled() ? limits.throttle() : UNTHROTTLED_RATE;
  }

  /** How long the busiest link needs for the partitions now in the window, in milliseconds. */
  long millisOfWork() {
    return links.values().stream()
        .mapToLong(link -> (long) (1000.0 * link.activeBytes / rate()))
        .max()
        .orElse(0);
  }
}
