package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one partition during a run: its state, its next or current move, and why it waits. Nothing
 * here is saved: a new run finds it all out by observing. The state changes only through the named
 * steps below; docs/architecture.md has the diagram.
 */
public final class PartitionRun {
  /**
   * Where a partition stands in a run. ADMITTED means that its turn has come, but no move has been
   * submitted yet. ADMITTED, IN_FLIGHT and CANCELLING are the <em>active</em> states, in which the
   * partition is observed on every poll.
   */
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

    /** Whether a partition may go from this state directly to {@code next}. */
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

  /**
   * The unexpected conditions of a partition that a stale read of the cluster can show by mistake.
   * Each has a time for which it must last before the run acts on it.
   */
  public enum Wait {
    /**
     * The partition no longer exists, or has a replica list that is none of the plan's: not the
     * original, an intermediate one or the target.
     */
    OFF_ROUTE(Timeouts.CONFIRM),
    /**
     * The controller accepted a move and no longer lists it, but the partition does not show the
     * move's target replica list.
     */
    LANDING(Timeouts.CONFIRM),
    /**
     * The controller no longer lists a move that was cancelled, or whose submission got no answer,
     * but the partition does not show the expected replica list.
     */
    UNCONFIRMED_LANDING(Timeouts.SETTLE),
    /**
     * The partition is back on an earlier replica list of the plan, although the controller
     * accepted a move away from that list.
     */
    UNDONE(Timeouts.CONFIRM),
    /**
     * The partition has the brokers of one of the plan's replica lists, but in another order. A
     * cancel can leave it so, and stale metadata can show it so.
     */
    CANCEL_ORDER(Timeouts.LAG),
    /** A throttle or a hold (a temporarily lowered min ISR) that the move needs is not in force. */
    SETTINGS(3 * Timeouts.SETTLE);

    private final long millis;

    Wait(long millis) {
      this.millis = millis;
    }
  }

  /**
   * How much of one partition the run still has to copy.
   *
   * @param bytes the size of one replica; 0 if unknown
   * @param copiesLeft how many new replicas the run still has to create, including those of the
   *     move in flight
   * @param arrived whether the partition has reached the end of the whole plan, not just as far as
   *     this run goes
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

  /** The replica list that the partition will have when this run ends. */
  private Replicas last;

  private int heading;
  private int stage;
  private int round;
  private int leader = Partition.NO_LEADER;

  /**
   * Where the last move that the controller accepted ends, as a position in the {@link Route}: the
   * sequence of replica lists that the plan takes the partition through. {@link Route#OFF} if there
   * is no such move.
   */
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

  /**
   * Sets the move that the partition is to make next. Call this only while the partition is neither
   * being reassigned nor queued, because the queues are sorted by the move.
   */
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

  /** Marks the partition as having a move to make, and waiting for its turn. */
  public void becomeQueued() {
    enter(State.QUEUED);
  }

  /**
   * Marks the partition as active, so that the next observation covers it. Either its turn has
   * come, or its state looks wrong and has to be checked.
   */
  public void becomeAdmitted() {
    enter(State.ADMITTED);
  }

  /**
   * Records that the controller lists a reassignment of the partition toward one of the plan's
   * lists, whoever submitted it.
   */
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

  /**
   * Records that the partition's move was submitted. If the answer was lost, the move is taken to
   * be in flight all the same.
   */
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

  /**
   * Records that the controller refused the move, or that a broker refused the log directory for
   * the copy. The partition is blocked, and on the third refusal skipped.
   */
  public void moveRejected(String who, String message) {
    if (++rejections < MOST_REJECTIONS) {
      becomeBlocked(new WaitReason(WaitReason.Name.REFUSED, who + " refused: " + message));
    } else {
      becomeSkipped(new WaitReason(WaitReason.Name.REFUSED, who + " keeps refusing: " + message));
    }
  }

  /**
   * Records that a cancel of the partition's move was submitted. A cancel that was not confirmed is
   * tried again after a moment.
   */
  public void cancelSubmitted(boolean confirmed, long now) {
    cancelled = true;
    if (confirmed) {
      enter(State.CANCELLING);
    } else {
      notBefore = now + Timeouts.QUIET;
    }
  }

  /**
   * Records that the partition's move or cancel is over. The partition's next move is delayed until
   * lagging brokers can no longer report the old replica list.
   */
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

  /** Marks the partition as having no move to make or to wait for. */
  public void becomeDone() {
    reason = null;
    enter(State.DONE);
  }

  /**
   * Marks the partition as none of this run's business. A cancel or cleanup does this when the
   * partition is gone, recreated or on a list that the plan does not have, since any move of it is
   * then somebody else's.
   */
  public void becomeForeign() {
    foreign = true;
    enter(State.DONE);
  }

  /**
   * Marks the partition as unable to move at present, and tells the operator why. A blocked
   * partition is queued again from time to time.
   */
  public void becomeBlocked(WaitReason why) {
    explain(Event.Kind.BLOCKED, why);
    waitingSince = null;
    enter(State.BLOCKED);
  }

  /** Gives up on the partition for the rest of this run, and tells the operator why. */
  public void becomeSkipped(WaitReason why) {
    explain(Event.Kind.SKIPPED, why);
    setWork(new Work(work.bytes(), 0, false));
    enter(State.SKIPPED);
  }

  /**
   * Records why the partition makes no progress, without changing its state. The operator is told
   * only when the reason changes. A null reason clears the last one.
   */
  public void explain(Event.Kind kind, @Nullable WaitReason why) {
    if (why != null && !why.equals(reason)) {
      owner.events().add(kind, id, why.text());
    }
    reason = why;
  }

  /**
   * Records the stall that the latest observation shows for the partition, or null if there is
   * none.
   */
  public void stalledBy(@Nullable Stall found) {
    stall = found;
  }

  /**
   * Whether an unexpected condition of the partition has lasted too long to be put down to a stale
   * read. The first call for a condition starts its timer.
   */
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

  /**
   * Whether the partition is blocked because a new replica was out of sync, and {@code now} shows
   * every replica in sync.
   */
  public boolean hasCaughtUp(@Nullable Partition now) {
    return state == State.BLOCKED
        && requireNonNull(reason).is(WaitReason.Name.COPY_OUT_OF_SYNC)
        && now != null
        && now.inSync().containsAll(now.replicas());
  }

  /**
   * Whether the partition is stalled in a way that stops all copying, as by a broker that is down,
   * and is not merely slow.
   */
  public boolean isStalled() {
    return stall != null && stall.blocks();
  }

  /**
   * The partition's remaining moves in this run, merged into one move. Null if they copy nothing.
   */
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

  /**
   * Whether the controller has accepted a move of the partition that this run means to complete.
   */
  public boolean wasAccepted() {
    return accepted != Route.OFF;
  }

  /**
   * Whether this run has submitted a move of the partition, or has taken over a move that it found
   * in flight.
   */
  public boolean isOurs() {
    return submitted || wasAccepted();
  }

  /**
   * Whether this run should examine a reassignment of the partition, if the controller lists one.
   * False once the run has skipped the partition, or found that its moves are somebody else's.
   */
  public boolean isWatched() {
    return state != State.SKIPPED && !foreign;
  }

  /**
   * Whether the partition seems to have gone backward: its next move is one that the controller has
   * already accepted in this run.
   */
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
   * The brokers that send or receive data for a move: the leader, then the brokers that get new
   * replicas. Empty if the move copies nothing. While there is no leader, every old replica counts,
   * since any of them may be about to send.
   */
  public static Replicas endpoints(Replicas from, Replicas to, int leader) {
    Replicas senders = leader == Partition.NO_LEADER ? from : Replicas.of(leader);
    return from.containsAll(to) ? Replicas.NONE : senders.plus(to.minus(from));
  }
}
