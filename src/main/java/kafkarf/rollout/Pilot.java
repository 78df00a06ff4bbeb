package kafkarf.rollout;

import java.util.ArrayList;
import java.util.List;
import kafkarf.guard.PartitionGuards;
import kafkarf.guard.Route;
import kafkarf.model.Guard;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.Violation;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/** Compares one partition with its track, and decides what becomes of it. */
final class Pilot {
  /** What a partition in the window calls for. */
  enum Verdict {
    /** Nothing: it has left the window. */
    GONE,
    /** It is copying, or a surprising look has yet to be confirmed. */
    BUSY,
    /** It keeps its place in the window, but is getting nowhere. */
    BLOCKED,
    START,
    CANCEL
  }

  private final Orders orders;
  private final Board board;
  private final Baseline baseline;
  private final Health health;
  private final Events events;

  /** A partition whose move was undone by somebody else. */
  @Nullable PartitionId undone;

  /** When a move was last seen to end. */
  long lastLanding = Track.NEVER;

  Pilot(Orders orders, Board board, Baseline baseline, Health health, Events events) {
    this.orders = orders;
    this.board = board;
    this.baseline = baseline;
    this.health = health;
    this.events = events;
  }

  /**
   * Files a track that is not in the window, by a look at its topic. What looks wrong goes into the
   * window, to be looked at again.
   */
  void file(Track track, @Nullable Topic topic) {
    Partition partition = topic == null ? null : topic.partition(track.id.partition());
    if (orders.goal() == Orders.Goal.CANCEL) {
      return;
    }
    if (topic == null
        || partition == null
        || baseline.recreated(topic) != null
        || partition.moving()
        || track.route.locate(partition) == Route.OFF) {
      board.put(track, Track.State.ADMITTED);
    } else if (aim(track, partition)) {
      board.put(track, Track.State.WAITING);
    } else {
      board.put(
          track, lagging(track, partition).isEmpty() ? Track.State.DONE : Track.State.ADMITTED);
    }
  }

  /** Points the track at its next move, and says whether this run has one for it. */
  private boolean aim(Track track, Partition partition) {
    Route route = track.route;
    int at = route.locate(partition);
    int destination = orders.destination(route);
    boolean forward = orders.goal() == Orders.Goal.EXECUTE;
    track.heading = !forward ? 0 : at < destination ? at + 1 : at;
    Route.Leg leg = route.legs().get(Math.max(0, track.heading - 1));
    track.stage = forward ? leg.stage() : 0;
    track.round = forward ? leg.round() : 0;
    track.from = partition.replicas();
    track.to = route.list(track.heading);
    track.leader = partition.leader();
    boolean more = !track.from.equals(track.to) && (!forward || track.heading > 0);
    boolean atEnd =
        !more && at == (forward ? route.end() : 0) && lagging(track, partition).isEmpty();
    board.setLeft(
        track,
        more ? route.list(forward ? Math.max(destination, at) : 0).minus(track.from).size() : 0,
        sizeOf(track, partition),
        atEnd);
    board.setPartWay(track, forward && at > 0 && at < route.end());
    return more;
  }

  private long sizeOf(Track track, Partition partition) {
    return Math.max(0, health.logs().sizeOf(track.id, partition));
  }

  /**
   * The replicas that the plan has added to a partition at rest, and that are not in sync. Once it
   * has been seen done, none.
   */
  private Replicas lagging(Track track, Partition partition) {
    Replicas start =
        track.route.list(orders.goal() == Orders.Goal.ROLLBACK ? track.route.end() : 0);
    // A rollback that finds the original list has nothing to wait for, unless it made the copy
    // itself.
    return track.arrived || (orders.goal() == Orders.Goal.ROLLBACK && track.accepted == Route.OFF)
        ? Replicas.NONE
        : partition.replicas().minus(start).minus(partition.inSync());
  }

  /**
   * Reviews a track in the window. The topic has its own min ISR, and is null if it does not exist.
   */
  Verdict review(Track track, @Nullable Topic topic, Look look, boolean cancelling) {
    Partition partition = topic == null ? null : topic.partition(track.id.partition());
    Violation recreated = topic == null ? null : baseline.recreated(topic);
    track.stall = null;
    if (recreated != null) {
      return giveUp(track, "the topic has been recreated (topic-recreated)");
    }
    if (topic != null && !topic.settings().minIsrKnown()) {
      board.explain(track, Event.Kind.HELD, "the settings of its topic cannot be read");
      return Verdict.BLOCKED;
    }
    if (topic == null || partition == null || track.route.locate(partition) == Route.OFF) {
      boolean certain =
          (partition != null && partition.moving())
              || track.stillSurprising(Track.Wait.OFF_ROUTE, look.now(), Patience.DOUBT);
      return certain
          ? giveUp(track, track.route.drift(partition).detail() + " (drift)")
          : Verdict.BUSY;
    }
    if (partition.moving()) {
      return inFlight(track, topic, partition, look, cancelling);
    }
    return track.state.inFlight()
        ? landing(track, topic, partition, look)
        : atRest(track, topic, partition, look);
  }

  private Verdict giveUp(Track track, String reason) {
    if (orders.goal() == Orders.Goal.CANCEL) {
      track.abandoned = !reason.isEmpty();
      board.put(track, Track.State.DONE);
    } else {
      board.skip(track, reason);
    }
    return Verdict.GONE;
  }

  private Verdict inFlight(
      Track track, Topic topic, Partition partition, Look look, boolean cancelling) {
    boolean cancel = cancelling || Track.mustCancel(track.route, partition, orders.goal());
    track.heading = track.route.locate(partition);
    track.from = partition.source();
    track.to = partition.replicas().minus(partition.removing().minus(partition.adding()));
    track.leader = partition.leader();
    track.round = track.route.legs().get(Math.max(0, track.heading - 1)).round();
    track.stopWaiting();
    track.accepted = cancel ? Route.OFF : track.heading;
    // A copy that is cancelled at a stop is still to be made.
    int reached = cancel ? track.route.atRest(track.from) : track.heading;
    Replicas last =
        switch (orders.goal()) {
          case CANCEL -> track.from;
          case ROLLBACK -> track.route.list(0);
          case EXECUTE -> track.route.list(Math.max(reached, orders.destination(track.route)));
        };
    board.setPartWay(track, false);
    board.setLeft(track, last.minus(track.from).size(), sizeOf(track, partition), false);
    board.put(track, Track.State.FLYING);
    if (cancel) {
      List<Violation> found = new ArrayList<>();
      PartitionGuards.checkCancel(topic, partition, found);
      track.stall = Stall.unresponsive(track.id, track.from.within(partition.inSync()), look);
      String objection = track.stall != null ? track.stall.reason() : firstStanding(found);
      if (objection == null) {
        return look.now() < track.notBefore ? Verdict.BUSY : Verdict.CANCEL;
      }
      board.explain(track, Event.Kind.HELD, objection);
      return Verdict.BLOCKED;
    }
    track.stall = Stall.of(track.id, partition, partition.target(), look, health.logs());
    if (track.stall == null) {
      track.reason = null;
      return Verdict.BUSY;
    }
    board.explain(track, Event.Kind.STALLED, track.stall.reason());
    return Verdict.BLOCKED;
  }

  /**
   * The controller no longer lists the move, but the broker that described the partition may not
   * know yet.
   */
  private Verdict landing(Track track, Topic topic, Partition partition, Look look) {
    boolean cancelled = track.state == Track.State.CANCELLING;
    boolean expected =
        cancelled
            ? partition.replicas().sameBrokers(track.from)
            : partition.replicas().equals(track.to)
                && partition.inSync().containsAll(track.added());
    if (!expected
        && !track.stillSurprising(
            Track.Wait.LANDING,
            look.now(),
            track.accepted == Route.OFF ? Patience.SETTLE : Patience.DOUBT)) {
      return Verdict.BUSY;
    }
    if (expected) {
      events.add(cancelled ? Event.Kind.CANCELLED : Event.Kind.FINISHED, track.id, "");
      track.stopWaiting();
    }
    track.reason = null;
    track.notBefore = look.now() + Patience.QUIET;
    lastLanding = look.now();
    board.put(track, Track.State.DONE);
    file(track, topic);
    return Verdict.GONE;
  }

  private Verdict atRest(Track track, Topic topic, Partition partition, Look look) {
    if (orders.goal() == Orders.Goal.CANCEL) {
      return giveUp(track, "");
    }
    boolean more = aim(track, partition);
    if (more && hasGoneBack(track)) {
      if (track.stillSurprising(Track.Wait.UNDONE, look.now(), Patience.DOUBT)) {
        undone = track.id;
      }
      return Verdict.BUSY;
    }
    Replicas lagging = lagging(track, partition);
    if (!lagging.isEmpty() && orders.goal() == Orders.Goal.EXECUTE) {
      return hold(
          track, "its new replica on " + Words.brokers(lagging.toList()) + " is not in sync");
    }
    if (!more) {
      if (!lagging.isEmpty()) {
        return hold(
            track,
            "its restored replica on " + Words.brokers(lagging.toList()) + " is not in sync");
      }
      track.reason = null;
      board.put(track, Track.State.DONE);
      return Verdict.GONE;
    }
    if (!board.isDue(track)) {
      board.put(track, Track.State.WAITING);
      return Verdict.GONE;
    }
    // The order that a cancel leaves is also how a stale look shows a move that has just completed.
    boolean odd = track.route.exactly(partition.replicas()) == Route.OFF;
    if (look.now() < track.notBefore
        || (odd && !track.stillSurprising(Track.Wait.CANCEL_ORDER, look.now(), Patience.QUIET))) {
      return track.reason == null ? Verdict.BUSY : Verdict.BLOCKED;
    }
    track.stall = Stall.of(track.id, partition, track.to, look, health.logs());
    String objection =
        track.stall != null
            ? track.stall.reason()
            : firstStanding(baseline.judge(topic, partition, track.to, orders));
    return objection == null ? Verdict.START : hold(track, objection);
  }

  /** Whether the next move is one that the controller has accepted before. */
  private boolean hasGoneBack(Track track) {
    return track.accepted != Route.OFF && track.heading <= track.accepted;
  }

  private Verdict hold(Track track, String reason) {
    board.hold(track, reason);
    return Verdict.GONE;
  }

  private @Nullable String firstStanding(List<Violation> violations) {
    return violations.stream()
        .filter(v -> !v.liftedBy(orders.allowed()))
        .findFirst()
        .map(
            v ->
                "it "
                    + v.detail()
                    + " ("
                    + (v.guard() == Guard.WRITE_OUTAGE
                        ? "--hold-min-isr"
                        : (v.guard().liftable() ? "--allow " : "") + Words.name(v.guard()))
                    + ")")
        .orElse(null);
  }
}
