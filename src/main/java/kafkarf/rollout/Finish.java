package kafkarf.rollout;

import static kafkarf.model.Words.duration;

import java.util.List;
import java.util.SortedMap;
import kafkarf.model.Loan;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/** Decides when a run stops submitting, when it is over, and how it ended. */
final class Finish {
  private static final int CLOSING_STEPS = 8;

  /** The most that a run waits for replicas to be in sync once it has made all of its moves. */
  private static final long CATCH_UP = 60_000;

  private final Orders orders;
  private final Board board;
  private final Ledger ledger;
  private final Events events;
  private final long startedAt;

  private long now;
  private boolean timeIsUp;

  /** Set once the run is to end without waiting for its copies. */
  private Ending.@Nullable Result result;

  private String why = "";
  private long leftAt;
  private int stepsSinceLeaving;

  /** When something was last changed or seen to end, and when anything was last able to proceed. */
  private long activeAt;

  private long proceededAt;
  private int stepsWithoutProceeding;
  private boolean checked;

  /** Whether every setting that can be put back has been. */
  private boolean repaid;

  Finish(Orders orders, Board board, Ledger ledger, Events events, long now) {
    this.orders = orders;
    this.board = board;
    this.ledger = ledger;
    this.events = events;
    this.now = now;
    startedAt = now;
    activeAt = now;
    proceededAt = now;
  }

  void observe(long time) {
    now = time;
    if (!timeIsUp && now - startedAt >= orders.stopAfter()) {
      timeIsUp = true;
      events.add(
          Event.Kind.NOTICE,
          "time is up: submitting nothing more, and "
              + (orders.cancelAtStop()
                  ? "cancelling the copies in flight"
                  : "letting the copies in flight finish"));
    }
  }

  /** The first reason stands, unless a later one is a failure. */
  void leave(Ending.Result how, String reason) {
    if (result == null) {
      leftAt = now;
    }
    if (result == null || (how == Ending.Result.FAILED && result != how)) {
      result = how;
      why = reason;
    }
  }

  boolean leaving() {
    return result != null;
  }

  boolean stopping() {
    return timeIsUp || leaving() || orders.goal() == Orders.Goal.CANCEL;
  }

  boolean cancelling() {
    return orders.goal() == Orders.Goal.CANCEL || (timeIsUp && orders.cancelAtStop());
  }

  /** Whether there are partitions that this run still means to start. */
  boolean hasWork() {
    return !stopping() && (board.hasWaiting() || !board.held.isEmpty());
  }

  private boolean idle() {
    return board.active.isEmpty() && !hasWork();
  }

  /**
   * Whether the next look is to go over the whole plan once more. It waits until no look can be
   * stale. A run ends only on such a look, so one that has to wait for its settings looks again.
   */
  boolean checkDue(long time) {
    return (!checked || repaid) && !leaving() && idle() && time - activeAt >= Patience.QUIET;
  }

  void step(boolean acting, boolean proceeding, boolean didCheck, Look look) {
    repaid =
        ledger.loans().keySet().stream()
            .allMatch(key -> key.setting().isRate() && !look.brokers().isUp(key.broker()));
    activeAt = acting ? now : activeAt;
    proceededAt = proceeding ? now : proceededAt;
    stepsWithoutProceeding = proceeding ? 0 : stepsWithoutProceeding + 1;
    checked = idle() && (didCheck || checked);
    stepsSinceLeaving += leaving() ? 1 : 0;
    long patience =
        Math.max(
            3 * Patience.SETTLE,
            timeIsUp ? Math.min(orders.maxWait(), Patience.BRIEF) : orders.maxWait());
    // Finishing takes a few looks, however slow they are.
    if (stepsWithoutProceeding > CLOSING_STEPS
        && now - proceededAt > patience + (idle() ? Patience.DOUBT : 0)) {
      leave(
          Ending.Result.STOPPED,
          "nothing could proceed for " + duration((now - proceededAt) / 1000));
    }
  }

  /** Asked only when a step has found nothing to do. */
  boolean isOver(Look look, boolean didCheck) {
    if (leaving()) {
      // One more look puts back what is no longer needed; settings that cannot be read yet get a
      // little longer.
      return stepsSinceLeaving > 1
          && (now - leftAt > Patience.SETTLE
              || ledger.loans().keySet().stream().noneMatch(key -> ledger.isUnsettled(key, look)));
    }
    boolean mayRecover =
        !board.degraded.isEmpty()
            && !timeIsUp
            && board.skipped() == 0
            && now - proceededAt < Math.min(CATCH_UP, orders.maxWait());
    return didCheck && checked && repaid && now - activeAt >= Patience.QUIET && !mayRecover;
  }

  Ending ending(Progress progress, List<PartitionId> unelected, Unplanned unplanned) {
    SortedMap<SettingKey, Loan> borrowed = Loan.owed(ledger.loans());
    boolean reached =
        orders.goal() == Orders.Goal.CANCEL
            ? board.active.isEmpty() && board.degraded.isEmpty()
            : progress.done() == progress.partitions();
    Ending.Result how =
        result != null
            ? result
            : reached
                    && borrowed.isEmpty()
                    && (unplanned.isEmpty() || orders.goal() != Orders.Goal.EXECUTE)
                ? Ending.Result.COMPLETE
                : Ending.Result.STOPPED;
    String reason =
        result != null ? why : how == Ending.Result.COMPLETE ? "" : shortfall(reached, progress);
    SortedMap<PartitionId, String> held =
        board.reasons(
            track -> track.state != Track.State.SKIPPED && track.state != Track.State.DONE);
    board.degraded.forEach((id, stall) -> held.put(id, stall.reason()));
    return new Ending(
        how,
        reason,
        result == null && !timeIsUp,
        progress,
        board.reasons(track -> track.state == Track.State.SKIPPED),
        held,
        borrowed,
        unelected,
        unplanned);
  }

  /** Why a run that nothing cut short is still not complete. */
  private String shortfall(boolean reached, Progress progress) {
    if (reached) {
      return Loan.owed(ledger.loans()).isEmpty()
          ? "every planned move is made, but the plan does not cover every partition"
          : "a broker is down, so its settings cannot be put back yet";
    }
    if (progress.waiting() == board.degraded.size() || orders.goal() == Orders.Goal.CANCEL) {
      return progress.skipped() > 0
          ? "some partitions were skipped"
          : "the replica lists are in place, but not every replica is alive and in sync";
    }
    return timeIsUp
        ? "the time given by --stop-after is up"
        : "stage " + orders.untilStage() + " is done";
  }
}
