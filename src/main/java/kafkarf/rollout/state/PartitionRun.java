package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import org.jspecify.annotations.Nullable;

/**
 * Where one partition stands in a run. None of it is saved: a new run finds it all out by
 * observing. It changes only through the named steps below; docs/architecture.md has the diagram.
 */
public final class PartitionRun {
  /** ADMITTED, IN_FLIGHT and CANCELLING are active: they are observed on every poll. */
  public enum State {
    QUEUED,
    ADMITTED,
    IN_FLIGHT,
    CANCELLING,
    BLOCKED,
    DONE,
    SKIPPED;

    public boolean inFlight() {
      return this == IN_FLIGHT || this == CANCELLING;
    }

    public boolean isActive() {
      return this == ADMITTED || inFlight();
    }

    boolean isOver() {
      return this == DONE || this == SKIPPED;
    }

    /** The arrows of the diagram. */
    public boolean leadsTo(State next) {
      return switch (this) {
        case DONE -> next == QUEUED || next == ADMITTED || next == DONE;
        case QUEUED -> next == ADMITTED || next == BLOCKED;
        case ADMITTED -> next != ADMITTED && next != CANCELLING;
        case BLOCKED -> next == QUEUED || next == ADMITTED || next == DONE;
        case IN_FLIGHT -> next.inFlight() || next == DONE || next == SKIPPED;
        case CANCELLING -> next == IN_FLIGHT || next == DONE || next == SKIPPED;
        case SKIPPED -> false;
      };
    }
  }

  /** What one observation may show wrongly, and how long it has to last to be believed. */
  public enum Wait {
    /** The partition is gone, or on a list that the plan does not have. */
    OFF_ROUTE(Timeouts.CONFIRM),
    /** A move that the controller accepted has ended without the expected list. */
    LANDING(Timeouts.CONFIRM),
    /** The same for a cancel, or for a request that was never answered. */
    UNCONFIRMED_LANDING(Timeouts.SETTLE),
    /** The partition is back before a move that the controller accepted. */
    UNDONE(Timeouts.CONFIRM),
    /** Its replicas are in another order than planned: after a cancel, or in stale metadata. */
    CANCEL_ORDER(Timeouts.LAG),
    /** A throttle or hold that its move needs is not in force. */
    SETTINGS(3 * Timeouts.SETTLE);

    private final long millis;

    Wait(long millis) {
      this.millis = millis;
    }
  }

  /**
   * What the run has to copy of the partition.
   *
   * @param copiesLeft those that the run still has to make of it, the move in flight included
   * @param arrived whether it is at the end of the plan, not just as far as this run goes
   */
  public record Work(long bytes, int copiesLeft, boolean arrived) {
    static final Work NONE = new Work(0, 0, false);
  }

  private static final int MOST_REJECTIONS = 3;

  private final RunState owner;
  private final PartitionId id;
  private final Route route;
  private State state = State.DONE;
  private Work work = Work.NONE;

  // The move that is next or in flight, and the position on the route where it ends.
  private Replicas from;
  private Replicas to;

  /** The list that this run leaves it on. */
  private Replicas last;

  private int heading;
  private int stage;
  private int round;
  private int leader = Partition.NO_LEADER;

  /** Where the last move that the controller accepted was heading, or {@link Route#OFF}. */
  private int accepted = Route.OFF;

  private boolean sizeIsKnown;
  private boolean submitted;
  private boolean cancelled;
  private boolean foreign;
  private int rejections;
  private long notBefore = Long.MIN_VALUE;
  private @Nullable Map<Wait, Long> waitingSince;
  private @Nullable WaitReason reason;
  private @Nullable Stall stall;

  PartitionRun(RunState owner, PartitionId id, Route route) {
    this.owner = owner;
    this.id = id;
    this.route = route;
    from = route.list(0);
    to = route.list(1);
    last = from;
  }

  /** For a partition that is not being reassigned, nor queued: the queues sort by the move. */
  public void setNextMove(Direction.Step step, Partition partition, long bytes, boolean lagging) {
    heading = step.position();
    stage = step.stage();
    round = step.round();
    from = partition.replicas();
    to = route.list(heading);
    last = step.last();
    leader = partition.leader();
    count(bytes, step.needed() ? step.last().minus(from).size() : 0, step.arrived() && !lagging);
  }

  /** It has a move to make, and waits for its turn. */
  public void becomeQueued() {
    enter(State.QUEUED);
  }

  /** Its turn has come, or it looks wrong: the next observation is to cover it. */
  public void becomeAdmitted() {
    enter(State.ADMITTED);
  }

  /** The controller lists a move of it toward a list on its route, whoever submitted that. */
  public void becomeInFlight(
      Partition partition, Direction direction, boolean toBeCancelled, long bytes) {
    heading = route.locate(partition);
    round = route.legTo(heading).round();
    from = partition.source();
    to = partition.replicas().minus(partition.removing().minus(partition.adding()));
    leader = partition.leader();
    accepted = toBeCancelled ? Route.OFF : heading;
    waitingSince = null;
    // A copy that is cancelled at a stop is still to be made.
    int reached = toBeCancelled ? route.atRest(from) : heading;
    last = direction.lastList(route, reached, partition);
    count(bytes, last.minus(from).size(), false);
    enter(State.IN_FLIGHT);
  }

  /** Its move was submitted. If the answer was lost, it is taken to be in flight all the same. */
  public void moveSubmitted(boolean confirmed) {
    accepted = confirmed ? heading : Route.OFF;
    submitted = true;
    reason = null;
    waitingSince = null;
    enter(State.IN_FLIGHT);
    if (confirmed) {
      owner.events().add(Event.Kind.STARTED, id, stage == 0 ? null : "stage " + stage);
    }
  }

  /** The controller refused its move, or a broker refused the directory for its copy. */
  public void moveRejected(String who, String message) {
    if (++rejections < MOST_REJECTIONS) {
      becomeBlocked(new WaitReason(WaitReason.Name.REFUSED, who + " refused: " + message));
    } else {
      becomeSkipped(new WaitReason(WaitReason.Name.REFUSED, who + " keeps refusing: " + message));
    }
  }

  /** Its cancel was submitted. One that was not confirmed is tried again after a moment. */
  public void cancelSubmitted(boolean confirmed, long now) {
    cancelled = true;
    if (confirmed) {
      enter(State.CANCELLING);
    } else {
      notBefore = now + Timeouts.QUIET;
    }
  }

  /** Its move or cancel is over. The next waits until no observation can show the old list. */
  public void landed(boolean asExpected, long now) {
    if (asExpected) {
      owner
          .events()
          .add(state == State.CANCELLING ? Event.Kind.CANCELLED : Event.Kind.FINISHED, id, null);
      waitingSince = null;
    }
    notBefore = now + Timeouts.LAG;
    becomeDone();
  }

  /** It has no move to make or to wait for. */
  public void becomeDone() {
    reason = null;
    enter(State.DONE);
  }

  /** A cancel has found it off its route, so any move of it is somebody else's. */
  public void becomeForeign() {
    foreign = true;
    enter(State.DONE);
  }

  /** It cannot move now, and is queued again from time to time. */
  public void becomeBlocked(WaitReason why) {
    explain(Event.Kind.BLOCKED, why);
    waitingSince = null;
    enter(State.BLOCKED);
  }

  /** The run gives it up. */
  public void becomeSkipped(WaitReason why) {
    explain(Event.Kind.SKIPPED, why);
    setWork(new Work(work.bytes(), 0, false));
    enter(State.SKIPPED);
  }

  /**
   * It stays active, but gets nowhere. The operator is told once for each reason; null ends that.
   */
  public void explain(Event.Kind kind, @Nullable WaitReason why) {
    if (why != null && !why.equals(reason)) {
      owner.events().add(kind, id, why.text());
    }
    reason = why;
  }

  /** Notes what the latest observation shows to be in its way, if anything. */
  public void stalledBy(@Nullable Stall found) {
    stall = found;
  }

  /** Starts this condition's timer unless it is running, and says whether it has expired. */
  public boolean hasLasted(Wait wait, long now) {
    if (waitingSince == null) {
      waitingSince = new EnumMap<>(Wait.class);
    }
    return now - waitingSince.computeIfAbsent(wait, first -> now) >= wait.millis;
  }

  private void enter(State next) {
    if (!state.leadsTo(next)) {
      throw new IllegalStateException(id + " cannot go from " + state + " to " + next);
    }
    owner.reindex(this, next);
    state = next;
  }

  private void count(long size, int copiesLeft, boolean arrived) {
    sizeIsKnown = size != Partition.UNKNOWN_SIZE;
    setWork(new Work(Math.max(0, size), copiesLeft, arrived));
  }

  private void setWork(Work next) {
    owner.recount(work, next);
    work = next;
  }

  public PartitionId id() {
    return id;
  }

  public Route route() {
    return route;
  }

  public State state() {
    return state;
  }

  public Work work() {
    return work;
  }

  public Replicas from() {
    return from;
  }

  public Replicas to() {
    return to;
  }

  boolean sizeIsKnown() {
    return sizeIsKnown;
  }

  public int leader() {
    return leader;
  }

  int stage() {
    return stage;
  }

  int round() {
    return round;
  }

  public @Nullable WaitReason reason() {
    return reason;
  }

  public @Nullable Stall stall() {
    return stall;
  }

  /** Whether it is blocked for a lagging copy, and now has every replica in sync. */
  public boolean hasCaughtUp(@Nullable Partition now) {
    return state == State.BLOCKED
        && requireNonNull(reason).is(WaitReason.Name.COPY_OUT_OF_SYNC)
        && now != null
        && now.inSync().containsAll(now.replicas());
  }

  /** Whether a stall keeps it from copying anything. */
  public boolean isStalled() {
    return stall != null && stall.blocks();
  }

  /** All that the run has yet to do to it, as one move; null if that copies nothing. */
  public @Nullable Move copiesToCome() {
    return work.copiesLeft() == 0 ? null : new Move(id, from, last);
  }

  public Replicas added() {
    return to.minus(from);
  }

  public boolean copies() {
    return !from.containsAll(to);
  }

  public boolean drops() {
    return !to.containsAll(from);
  }

  public boolean wasCancelled() {
    return cancelled;
  }

  /** Whether the controller has accepted a move of it that this run means to complete. */
  public boolean wasAccepted() {
    return accepted != Route.OFF;
  }

  /** Whether this run has submitted its move, or taken it over. */
  public boolean isOurs() {
    return submitted || wasAccepted();
  }

  /** Whether a move of it that turns up is this run's business. */
  public boolean isWatched() {
    return state != State.SKIPPED && !foreign;
  }

  /** Whether its next move is one that the controller has accepted before. */
  public boolean hasGoneBack() {
    return wasAccepted() && heading <= accepted;
  }

  public boolean mayActAt(long now) {
    return now >= notBefore;
  }

  public Replicas endpoints() {
    return endpoints(from, to, leader);
  }

  /**
   * The brokers whose links a move uses: the leader, then those that it copies to. While it has no
   * leader, any old replica may be about to send.
   */
  public static Replicas endpoints(Replicas from, Replicas to, int leader) {
    Replicas senders = leader == Partition.NO_LEADER ? from : Replicas.of(leader);
    return from.containsAll(to) ? Replicas.NONE : senders.plus(to.minus(from));
  }
}
