package kafkarf.rollout;

import java.util.EnumMap;
import java.util.Map;
import kafkarf.guard.Route;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import org.jspecify.annotations.Nullable;

/**
 * What a run believes of one partition. None of it is saved: a new run finds it all out by looking.
 */
final class Track {
  static final long NEVER = Long.MIN_VALUE / 2;

  /** ADMITTED, FLYING and CANCELLING are the window: they are looked at on every poll. */
  enum State {
    WAITING,
    ADMITTED,
    FLYING,
    CANCELLING,
    HELD,
    DONE,
    SKIPPED;

    boolean inFlight() {
      return this == FLYING || this == CANCELLING;
    }

    boolean inWindow() {
      return this == ADMITTED || inFlight();
    }
  }

  final PartitionId id;
  final Route route;

  State state = State.DONE;

  /** The move that is next, or in flight. */
  Replicas from;

  Replicas to;

  /** The position on the route that this move reaches. */
  int heading;

  /**
   * The position that the last move which the controller accepted was heading for, or {@link
   * Route#OFF}.
   */
  int accepted = Route.OFF;

  int stage;
  int round;
  int leader = Partition.NO_LEADER;
  long bytes;

  /** Copies that the run still has to make of it, this move's included. */
  int copiesLeft;

  /** Those, and the ones that the run has made. */
  int copiesInAll;

  /** Whether it rests between two steps of a plan that adds one replica at a time. */
  boolean partWay;

  /** Whether it is at the end of its journey, and not just as far as this run goes. */
  boolean arrived;

  /** Whether this run has submitted a move of it. */
  boolean ours;

  /** Whether a cancel has found it to be none of the plan's business. */
  boolean abandoned;

  /** Whether this run has cancelled a move of it. */
  boolean cancelled;

  int rejections;
  private final Map<Wait, Long> waitingSince = new EnumMap<>(Wait.class);
  long notBefore = NEVER;

  /** Why it is held, stalled or skipped. */
  @Nullable String reason;

  @Nullable Stall stall;

  Track(PartitionId id, Route route) {
    this.id = id;
    this.route = route;
    from = route.list(0);
    to = route.list(1);
  }

  Replicas added() {
    return to.minus(from);
  }

  boolean drops() {
    return !to.containsAll(from);
  }

  boolean copies() {
    return !from.containsAll(to);
  }

  /**
   * The brokers whose links this move uses: the leader, then those that it copies to. While it has
   * no leader, any old replica may be about to send.
   */
  Replicas endpoints() {
    return !copies()
        ? Replicas.NONE
        : (leader == Partition.NO_LEADER ? from : Replicas.of(leader)).plus(added());
  }

  /** What a partition can be waiting to have confirmed. */
  enum Wait {
    OFF_ROUTE,
    LANDING,
    UNDONE,
    CANCEL_ORDER,
    SETTINGS
  }

  /** Notes a surprising look, and says whether the surprise has lasted. */
  boolean stillSurprising(Wait wait, long now, long patience) {
    return now - waitingSince.computeIfAbsent(wait, w -> now) >= patience;
  }

  void stopWaiting() {
    waitingSince.clear();
  }

  /**
   * Whether a move in flight, toward a list on the route, goes the wrong way. It is never
   * retargeted: that loses the list to return to.
   */
  static boolean mustCancel(Route route, Partition partition, Orders.Goal goal) {
    int heading = route.locate(partition);
    // On Kafka 4, submitting the original list leaves a broker both adding and removing, for good.
    return goal == Orders.Goal.CANCEL
        || partition.adding().countIn(partition.removing()) > 0
        || (goal == Orders.Goal.ROLLBACK
            ? heading != 0
            : heading == 0 || heading < route.atRest(partition.source()));
  }
}
