package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.model.Partition;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which queued partitions start next.
 *
 * <p>A broker has two throttled <em>links</em>, its outgoing and its incoming replication traffic,
 * and a run lasts at least as long as its busiest link needs. A fetch takes about 1 MB of each
 * copy, so the links with most left to do get the most copies at once, which wins them the larger
 * share of the bandwidth at the other ends. Once every link has enough work, nothing more starts,
 * even within the limits: more copies would only make each copy slower, and a pause longer.
 */
public final class CopyScheduler {
  /**
   * Tells the scheduler whether the brokers have bandwidth for another copy, given the throttle and
   * what producers write.
   */
  public interface Bandwidth {
    void clear();

    /**
     * Counts an active partition against its brokers' bandwidth. {@code copying} is false if its
     * copy is stalled.
     */
    void occupy(PartitionRun run, boolean copying);

    /** The bytes that a new replica of a partition in flight has so far. */
    long copied(PartitionRun run, int broker);

    /**
     * Whether a partition's brokers have the bandwidth to copy it beside the copies that they
     * already have, and by any --finish-by deadline.
     */
    boolean hasRoom(PartitionRun run);

    /**
     * Why a partition's brokers could not copy it, at all or by --finish-by, even with no other
     * copy running. Null if they could.
     */
    @Nullable WaitReason objection(PartitionRun run);
  }

  public static final int MOST_COPIES = 12;
  private static final int FEWEST_COPIES = 2;

  /**
   * How many seconds' worth of copies are started at once on the broker with most left to send or
   * receive. With much less, the fetches of small partitions are partly empty.
   */
  private static final int SECONDS_OF_WORK = 90;

  private static final double MUCH_LESS = 0.8;
  private static final long UNTHROTTLED_RATE = 500_000_000;

  /** How far down a link's queue to look for a partition whose other brokers have room. */
  private static final int LOOK_AHEAD = 32;

  /**
   * Ranks queued partitions: the earlier stage first, then the partitions that have the fewest
   * replicas, then internal topics before others.
   */
  private static final Comparator<PartitionRun> URGENCY =
      Comparator.<PartitionRun>comparingInt(run -> run.stage())
          .thenComparingInt(run -> run.from().size())
          .thenComparing(run -> !Topic.isInternal(run.id().topic()));

  /**
   * The order of a queue: by urgency, and then the largest partition first, so that no large one is
   * left running alone at the end.
   */
  private static final Comparator<PartitionRun> ORDER =
      URGENCY.thenComparingLong(run -> -run.work().bytes()).thenComparing(run -> run.id());

  private static final class LinkQueue {
    final TreeSet<PartitionRun> waiting = new TreeSet<>(ORDER);

    /**
     * The other ends of the active copies: the receivers that this broker sends to or, for incoming
     * traffic, the leaders that it fetches from.
     */
    final Set<LinkQueue> peers = new HashSet<>();

    long waitingBytes;
    long activeBytes;
    int activeCopies;

    long bytesLeft() {
      return waitingBytes + activeBytes;
    }

    /**
     * How fast this leader could send, as a multiple of the throttle, if {@code receiver} fetched
     * from one more leader. Each receiver is assumed to split its throttle evenly among its
     * leaders.
     */
    double rateWithOneMoreAt(LinkQueue receiver) {
      return peers.stream()
          .mapToDouble(in -> 1.0 / (in.peers.size() + (in == receiver ? 1 : 0)))
          .sum();
    }
  }

  private static final Comparator<LinkQueue> MOST_IN_NEED =
      Comparator.<LinkQueue, PartitionRun>comparing(link -> link.waiting.first(), URGENCY)
          .thenComparingLong(link -> -link.bytesLeft() / (link.activeCopies + 1))
          // Empty partitions, and those of unknown size, spread by their number.
          .thenComparingDouble(link -> (link.activeCopies + 1.0) / link.waiting.size());

  private final Bandwidth bandwidth;
  private Limits limits;

  /**
   * The copies queued for each broker's incoming and outgoing replication traffic. The key is the
   * broker's id for incoming traffic, and {@code ~id} for outgoing.
   */
  private final Map<Integer, LinkQueue> links = new TreeMap<>();

  private final TreeSet<PartitionRun> copyless = new TreeSet<>(ORDER);
  private final Map<Integer, Integer> perBroker = new HashMap<>();
  private int waiting;
  private int occupied;

  CopyScheduler(Limits limits, Bandwidth bandwidth) {
    this.limits = limits;
    this.bandwidth = bandwidth;
  }

  Limits limits() {
    return limits;
  }

  public void adjust(Limits changed) {
    limits = changed;
  }

  /**
   * Whether no partition is queued to start. Partitions of stages that may not run yet are not in
   * the queue.
   */
  public boolean isEmpty() {
    return waiting == 0;
  }

  void add(PartitionRun run) {
    queue(run, 1);
  }

  void remove(PartitionRun run) {
    queue(run, -1);
  }

  private void queue(PartitionRun run, int sign) {
    waiting += sign;
    List<TreeSet<PartitionRun>> queues =
        new ArrayList<>(run.copies() ? List.of() : List.of(copyless));
    for (int broker : run.added().toList()) {
      for (LinkQueue link : linksOf(run, broker)) {
        link.waitingBytes += sign * run.work().bytes();
        queues.add(link.waiting);
      }
    }
    if (sign > 0) {
      queues.forEach(queue -> queue.add(run));
    } else {
      queues.forEach(queue -> queue.remove(run));
    }
  }

  /**
   * The links that the copy to one new replica uses: the receiver's incoming link and, if there is
   * a leader, the leader's outgoing link.
   */
  private List<LinkQueue> linksOf(PartitionRun run, int receiver) {
    LinkQueue in = links.computeIfAbsent(receiver, key -> new LinkQueue());
    return run.leader() == Partition.NO_LEADER
        ? List.of(in)
        : List.of(in, links.computeIfAbsent(~run.leader(), key -> new LinkQueue()));
  }

  /**
   * Forgets the load of the active partitions, so that {@link #occupy} can count them afresh. Their
   * leaders may have changed since the last count.
   */
  public void clearCounts() {
    occupied = 0;
    perBroker.clear();
    bandwidth.clear();
    for (LinkQueue link : links.values()) {
      link.activeBytes = 0;
      link.activeCopies = 0;
      link.peers.clear();
    }
  }

  /**
   * Counts a partition that is moving, or about to, against the limits on concurrent moves and
   * against its brokers' replication bandwidth.
   */
  public void occupy(PartitionRun run) {
    occupied++;
    run.endpoints().stream().forEach(broker -> perBroker.merge(broker, 1, Integer::sum));
    bandwidth.occupy(run, !run.isStalled());
    // A stalled copy keeps its place within the limits, but gives its links no work.
    if (run.isStalled()) {
      return;
    }
    for (int broker : run.added().toList()) {
      long copied = run.state().inFlight() ? bandwidth.copied(run, broker) : 0;
      long backlog = Math.max(0, run.work().bytes() - copied);
      List<LinkQueue> ends = linksOf(run, broker);
      for (LinkQueue link : ends) {
        link.activeBytes += backlog;
        link.activeCopies++;
        ends.stream().filter(end -> end != link && backlog > 0).forEach(link.peers::add);
      }
    }
  }

  public boolean fits(PartitionRun run) {
    return occupied < limits.maxPartitions()
        && run.endpoints().stream().allMatch(this::hasRoom)
        && bandwidth.hasRoom(run);
  }

  private boolean hasRoom(int broker) {
    return perBroker.getOrDefault(broker, 0) < limits.maxPerBroker();
  }

  /**
   * Chooses the queued partitions that are to start next, marks them as admitted, and returns them.
   */
  public List<PartitionRun> admit() {
    List<PartitionRun> admitted = new ArrayList<>();
    long most =
        Math.max(1, links.values().stream().mapToLong(LinkQueue::bytesLeft).max().orElse(0));
    List<LinkQueue> open = new ArrayList<>(links.values());
    DropBatch batch = new DropBatch();
    while (occupied < limits.maxPartitions()) {
      open.removeIf(link -> link.waiting.isEmpty() || !needsMoreCopies(link, most));
      LinkQueue link = open.stream().min(MOST_IN_NEED).orElse(null);
      PartitionRun next = link == null ? null : nextOn(link, most);
      if (link != null && next == null) {
        open.remove(link);
        continue;
      }
      if (!copyless.isEmpty()
          && (next == null || URGENCY.compare(copyless.first(), next) <= 0)
          && batch.add(copyless.first())) {
        next = copyless.first();
      }
      if (next == null) {
        break;
      }
      next.becomeAdmitted();
      occupy(next);
      admitted.add(next);
    }
    return admitted;
  }

  /**
   * Picks the first partition that can start now from the queue for one broker's incoming or
   * outgoing traffic, or null. Partitions at the front that lack the bandwidth even alone become
   * blocked, or they would hide the partitions behind them.
   */
  private @Nullable PartitionRun nextOn(LinkQueue link, long mostLeft) {
    while (!link.waiting.isEmpty()) {
      WaitReason objection = bandwidth.objection(link.waiting.first());
      if (objection == null) {
        break;
      }
      link.waiting.first().becomeBlocked(objection);
    }
    return link.waiting.stream()
        .limit(LOOK_AHEAD)
        .filter(run -> fits(run) && !crowdsOutABusierLeader(run, mostLeft))
        .findFirst()
        .orElse(null);
  }

  /**
   * Whether starting this partition would take bandwidth that a leader with much more left to send
   * needs. A receiving broker has a fetcher for each leader, and they compete for its quota on
   * equal terms. So one more leader takes a full share from the others, however little it has to
   * send.
   */
  private boolean crowdsOutABusierLeader(PartitionRun run, long mostLeft) {
    if (run.leader() == Partition.NO_LEADER) {
      return false;
    }
    LinkQueue out = requireNonNull(links.get(~run.leader()));
    for (int broker : run.added().toList()) {
      LinkQueue in = requireNonNull(links.get(broker));
      if (!in.peers.contains(out)
          && in.peers.stream()
              .filter(rival -> out.bytesLeft() < MUCH_LESS * rival.bytesLeft())
              .anyMatch(
                  rival -> rival.rateWithOneMoreAt(in) < (double) rival.bytesLeft() / mostLeft)) {
        return true;
      }
    }
    return false;
  }

  private boolean needsMoreCopies(LinkQueue link, long mostLeft) {
    double share = (double) link.bytesLeft() / mostLeft;
    return link.activeCopies < Math.max(FEWEST_COPIES, MOST_COPIES * Math.pow(share, 4))
        || link.activeBytes <= share * SECONDS_OF_WORK * rate();
  }

  private long rate() {
    return limits.throttled() ? limits.throttle() : UNTHROTTLED_RATE;
  }

  /** How many milliseconds the busiest link needs to finish copying the active partitions. */
  public long millisOfWork() {
    return links.values().stream()
        .mapToLong(link -> (long) (1000.0 * link.activeBytes / rate()))
        .max()
        .orElse(0);
  }
}
