package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kafkarf.guard.Route;
import kafkarf.model.Failure;
import kafkarf.model.LogDirs;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.RunRecord;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.model.Violation;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan, forward, backward or to a halt. The caller looks at what {@link #request}
 * names, carries out what {@link #decide} returns, and reports the answers. Every decision follows
 * from looks, so resuming is the same as starting.
 */
public final class Rollout {
  private static final int MOST_REJECTIONS = 3;
  private static final int MOST_FAILURES = 5;

  private final Plan plan;
  private final Orders orders;
  private final Events events = new Events();
  private final Cadence cadence = new Cadence();
  private final Map<Object, Integer> failuresInARow = new HashMap<>();
  private final Baseline baseline;
  private final Board board;
  private final Health health;
  private final Ledger ledger;
  private final Borrowing borrowing;
  private final MinIsrGate gate;
  private final ElrCleanup elrCleanup;
  private final Pilot pilot;
  private final Meter meter;
  private final Finish finish;
  private final boolean rollingBack;

  /**
   * Whether a move that is being cancelled may be ours, and so keeps its throttle until it has
   * gone.
   */
  private final boolean resumed;

  private @Nullable RunRecord saved;
  private List<PartitionId> unelected = List.of();
  private Unplanned unplanned = Unplanned.NONE;

  /** What the last step handed out: the lists that it only submits again, and what drops keep. */
  private Map<PartitionId, Replicas> resubmitted = Map.of();

  private Map<PartitionId, Replicas> survivors = Map.of();

  /** Brokers that did not answer when last asked. Every look asks them again. */
  private final Set<Integer> suspects = new HashSet<>();

  /**
   * {@code first} is a look at {@link Look.Request#full} and the whole cluster, and is also the
   * first to decide on.
   */
  public Rollout(Plan plan, @Nullable RunRecord record, Orders orders, Look first) {
    this.plan = plan;
    this.orders = orders;
    saved = record;
    resumed = record != null && !record.loans().isEmpty();
    rollingBack =
        orders.goal() == Orders.Goal.CANCEL
            ? record != null && record.rollingBack()
            : orders.goal() == Orders.Goal.ROLLBACK;
    baseline = new Baseline(plan, record, first, orders.goal() == Orders.Goal.EXECUTE);
    board = new Board(plan, orders.limits(), events);
    health = new Health(orders, board);
    ledger = new Ledger(record == null ? Map.of() : record.loans(), events, first.now());
    gate = new MinIsrGate(events, first.now());
    elrCleanup = new ElrCleanup(plan, baseline, events, first.now());
    borrowing = new Borrowing(orders, ledger, baseline, health, gate);
    pilot = new Pilot(orders, board, baseline, health, events);
    meter = new Meter(board, events);
    finish = new Finish(orders, board, ledger, events, first.now());
    health.observe(first);
    board.all.values().forEach(track -> pilot.file(track, first.topics().get(track.id.topic())));
  }

  /** What the next look has to cover: the window and the loans, and now and then more. */
  public Look.Request request(long now) {
    Set<String> topics = new HashSet<>(finish.checkDue(now) ? plan.watchedTopics() : Set.of());
    Set<Integer> brokers = new HashSet<>();
    boolean working = working();
    for (Track track : board.active) {
      topics.add(track.id.topic());
      if (track.copies() && orders.limits().throttled()) {
        track.from.plus(track.to).stream().forEach(brokers::add);
      }
    }
    for (SettingKey key : ledger.loans().keySet()) {
      if (!key.setting().isRate()) {
        topics.add(key.owner());
      } else if (!working || !orders.limits().throttled()) {
        brokers.add(key.broker());
      }
    }

    return new Look.Request(
        topics,
        brokers,
        Set.copyOf(suspects),
        working && cadence.sweepDue(now, health.othersSuffer()),
        working && cadence.sizesDue(now));
  }

  public Actions decide(Look look) {
    Violation wrongCluster = baseline.wrongCluster(look);
    if (wrongCluster != null) {
      return new Actions(
          null,
          List.of(),
          Set.of(),
          Map.of(),
          Map.of(),
          events.drain(),
          0,
          abandon(Ending.Result.FAILED, wrongCluster.sentence()),
          Set.of());
    }
    suspects.clear();
    suspects.addAll(look.unresponsive());
    cadence.observe(look);
    health.observe(look);
    gate.observe(look);
    finish.observe(look.now());
    boolean checked =
        finish.checkDue(look.now()) && look.request().topics().containsAll(plan.watchedTopics());
    notice(look, checked);
    Set<Integer> holders = checked ? checkHolders(look) : Set.of();
    if (checked) {
      unelected = unelected(look);
      unplanned =
          orders.goal() == Orders.Goal.CANCEL
              ? Unplanned.NONE
              : Unplanned.of(plan, rollingBack, baseline, look);
    }

    Map<Pilot.Verdict, List<Track>> verdicts = review(look);
    if (pilot.undone != null) {
      finish.leave(
          Ending.Result.STOPPED,
          "somebody else has cancelled or undone the move of " + pilot.undone);
    }
    DropBatch drops = new DropBatch();
    List<Track> cancels = new ArrayList<>();
    for (Track track : verdicts.getOrDefault(Pilot.Verdict.CANCEL, List.of())) {
      if (drops.add(track.bytes)) {
        cancels.add(track);
      }
    }
    List<Track> starts =
        withinLimits(verdicts.getOrDefault(Pilot.Verdict.START, List.of()), drops, look);
    List<Track> covered =
        new ArrayList<>(
            board.active.stream()
                .filter(
                    track ->
                        track.state.inFlight()
                            && (resumed || track.ours || track.accepted != Route.OFF))
                .toList());
    covered.addAll(starts);
    borrowing.steer(covered, working(), look);
    boolean preparing = starts.removeIf(track -> !isReady(track, look));
    long millisOfWork = drops.isEmpty() ? board.window.millisOfWork() : 0;
    boolean admitted = admit(look.now());
    meter.observe(look);

    List<SettingChange> changes = ledger.proposed();
    boolean moved = !starts.isEmpty() || !cancels.isEmpty() || pilot.lastLanding == look.now();
    Map<PartitionId, Replicas> targets = new LinkedHashMap<>();
    starts.forEach(track -> targets.put(track.id, track.to));
    resubmitted =
        finish.leaving() ? Map.of() : elrCleanup.resubmissions(look, targets.keySet(), checked);
    targets.putAll(resubmitted);
    survivors = survivors(starts, cancels, look);
    boolean acting = moved || !changes.isEmpty() || !resubmitted.isEmpty();
    finish.step(
        acting, moved || admitted || verdicts.containsKey(Pilot.Verdict.BUSY), checked, look);
    boolean over =
        changes.isEmpty()
            && targets.isEmpty()
            && cancels.isEmpty()
            && finish.isOver(look, checked && !elrCleanup.isPending());
    Ending ending = over ? finish.ending(meter.progress(), unelected, unplanned) : null;
    return new Actions(
        unsavedRecord(),
        changes,
        cancels.stream()
            .map(track -> track.id)
            .collect(Collectors.toCollection(LinkedHashSet::new)),
        targets,
        survivors,
        events.drain(),
        cadence.nextPause(acting || (admitted && !preparing), millisOfWork),
        ending,
        ending != null && ending.result() == Ending.Result.COMPLETE ? holders : Set.of());
  }

  private static Map<PartitionId, Replicas> survivors(
      List<Track> starts, List<Track> cancels, Look look) {
    Map<PartitionId, Replicas> kept = new HashMap<>();
    starts.stream().filter(Track::drops).forEach(track -> kept.put(track.id, track.to));
    cancels.forEach(track -> kept.put(track.id, track.from));
    kept.replaceAll((id, list) -> list.within(requireNonNull(look.partition(id)).inSync()));
    return kept;
  }

  /**
   * Judges the partitions that have arrived or been cancelled, and returns the brokers that hold
   * them. A cancel promises no more than that the replicas in sync are alive.
   */
  private Set<Integer> checkHolders(Look look) {
    Set<Integer> holders = new HashSet<>();
    Map<PartitionId, Stall> before = new HashMap<>(board.degraded);
    board.degraded.clear();
    for (Track track : board.all.values()) {
      Partition partition = look.partition(track.id);
      boolean cancelled = orders.goal() == Orders.Goal.CANCEL && track.cancelled;
      if (partition == null || track.state != Track.State.DONE || !(track.arrived || cancelled)) {
        continue;
      }
      partition.inSync().stream().forEach(holders::add);
      Stall stall =
          cancelled
              ? Stall.of(track.id, partition, partition.inSync(), look, LogDirs.NONE)
              : Stall.ofArrived(track.id, partition, look);
      if (stall != null) {
        board.degraded.put(track.id, stall);
        if (!stall.equals(before.get(track.id))) {
          events.add(Event.Kind.STALLED, track.id, stall.reason());
        }
      }
    }
    return holders;
  }

  /** Reports brokers that were asked directly and did not answer. */
  public void suspect(Set<Integer> brokers) {
    suspects.addAll(brokers);
  }

  /**
   * Brings into the window what moves without our having started it and, at the last check, what is
   * no longer where it was left.
   */
  private void notice(Look look, boolean lastCheck) {
    for (PartitionId id : look.reassignments().keySet()) {
      Track track = board.all.get(id);
      if (track != null
          && !track.state.inWindow()
          && track.state != Track.State.SKIPPED
          && !track.abandoned) {
        board.put(track, Track.State.ADMITTED);
      }
    }
    if (!lastCheck) {
      return;
    }
    for (Track track : board.all.values()) {
      if (track.state == Track.State.DONE) {
        pilot.file(track, look.topics().get(track.id.topic()));
      }
    }
  }

  private Map<Pilot.Verdict, List<Track>> review(Look look) {
    Map<Pilot.Verdict, List<Track>> verdicts = new EnumMap<>(Pilot.Verdict.class);
    Map<String, Topic> own = new HashMap<>();
    for (Track track : List.copyOf(board.active)) {
      Topic topic = look.topics().get(track.id.topic());
      Pilot.Verdict verdict =
          !look.covers(track.id.topic())
              ? Pilot.Verdict.BUSY
              : pilot.review(
                  track,
                  topic == null
                      ? null
                      : own.computeIfAbsent(topic.name(), name -> borrowing.own(topic, look)),
                  look,
                  finish.cancelling());
      verdicts.computeIfAbsent(verdict, v -> new ArrayList<>()).add(track);
    }
    return verdicts;
  }

  /** Those of the candidates that may start, judged by this look. The others go back to wait. */
  private List<Track> withinLimits(List<Track> candidates, DropBatch drops, Look look) {
    Set<Track> pending = new HashSet<>(candidates);
    board.window.clearCounts();
    board.active.stream()
        .filter(track -> !pending.contains(track) && track.state.inFlight())
        .forEach(board.window::occupy);
    // A move whose topic this look did not cover is in flight too, with brokers not yet known.
    boolean unseen =
        board.active.stream()
            .anyMatch(
                track -> !track.state.inFlight() && look.reassignments().containsKey(track.id));
    List<Track> starts = new ArrayList<>();
    for (Track track : candidates) {
      String objection = health.objection(track);
      if (finish.stopping() || unseen || !board.window.fits(track)) {
        board.put(track, Track.State.WAITING);
      } else if (objection != null) {
        board.hold(track, objection);
      } else if (track.drops() && !track.copies() && !drops.add(track.bytes)) {
        board.put(track, Track.State.WAITING);
      } else {
        board.window.occupy(track);
        health.promise(track);
        starts.add(track);
      }
    }
    board.active.stream()
        .filter(track -> !pending.contains(track) && !track.state.inFlight())
        .forEach(board.window::occupy);
    return starts;
  }

  /** A setting is often unknown for a moment, so the track keeps its place for a while. */
  private boolean isReady(Track track, Look look) {
    String lacking = borrowing.lacking(track, look);
    if (lacking != null
        && track.stillSurprising(Track.Wait.SETTINGS, look.now(), 2 * Patience.SETTLE)) {
      board.hold(track, lacking);
    }
    return lacking == null;
  }

  /** Fills the window for the next look, and says whether anything new went in. */
  private boolean admit(long now) {
    if (finish.stopping()) {
      return false;
    }
    if (cadence.retryDue(now, board.held.size())) {
      List.copyOf(board.held).forEach(track -> board.put(track, Track.State.WAITING));
    }
    board.openRound();
    List<Track> admitted = new ArrayList<>();
    board.window.admit(
        track -> {
          board.put(track, Track.State.ADMITTED);
          admitted.add(track);
        });
    return admitted.stream().anyMatch(track -> track.reason == null);
  }

  /** Whether the run is going on with moves, and not just closing. */
  private boolean working() {
    return !finish.leaving() && (finish.hasWork() || !board.active.isEmpty());
  }

  private @Nullable RunRecord unsavedRecord() {
    RunRecord record = baseline.record(rollingBack, orders.limits(), ledger.loans());
    if (record.equals(saved)) {
      return null;
    }
    saved = record;
    return record;
  }

  private List<PartitionId> unelected(Look look) {
    return plan.moves().stream()
        .filter(Move::changesPreferredLeader)
        .map(Move::id)
        .filter(
            id -> {
              Partition partition = look.partition(id);
              return requireNonNull(board.all.get(id)).arrived
                  && partition != null
                  && partition.leader() != partition.replicas().first();
            })
        .toList();
  }

  /** Reports the answer to the changes of settings. */
  public void altered(Map<SettingKey, Failure> failures, long now) {
    cadence.lookEnded(now);
    ledger
        .proposed()
        .forEach(
            change ->
                answered(
                    change.key(),
                    failures.get(change.key()),
                    "the " + change.key() + " cannot be changed: "));
    ledger.answered(failures.keySet(), now);
  }

  /** Ends the run when a request is denied, or keeps failing. */
  private void answered(Object item, @Nullable Failure failure, String problem) {
    if (failure == null) {
      failuresInARow.remove(item);
    } else if (failure.kind() == Failure.Kind.DENIED
        || failuresInARow.merge(item, 1, Integer::sum) >= MOST_FAILURES) {
      finish.leave(Ending.Result.FAILED, problem + failure.message());
    }
  }

  /** Reports the answer to the cancels and to those starts that were submitted. */
  public void submitted(
      Set<PartitionId> cancels,
      Set<PartitionId> submitted,
      Map<PartitionId, Failure> failures,
      long now) {
    elrCleanup.moved(cancels, now);
    elrCleanup.moved(submitted, now);
    survivors.forEach((id, kept) -> gate.dropped(id, kept.size(), now));
    List<PartitionId> starts =
        submitted.stream().filter(id -> !resubmitted.containsKey(id)).toList();
    for (PartitionId id : cancels) {
      Track track = requireNonNull(board.all.get(id));
      if (failures.containsKey(id)) {
        track.notBefore = now + Patience.QUIET;
      } else {
        board.put(track, Track.State.CANCELLING);
      }
      track.cancelled = true;
    }
    starts.forEach(id -> started(requireNonNull(board.all.get(id)), failures.get(id)));
    cancels.forEach(
        id -> answered(id, failures.get(id), "the move of " + id + " cannot be cancelled: "));
    starts.forEach(id -> answered(id, failures.get(id), id + " cannot be reassigned: "));
  }

  private void started(Track track, @Nullable Failure failure) {
    track.stopWaiting();
    if (failure == null || failure.kind() == Failure.Kind.UNKNOWN) {
      track.accepted = failure == null ? track.heading : Route.OFF;
      track.ours = true;
      track.reason = null;
      board.put(track, Track.State.FLYING);
      if (failure == null) {
        events.add(Event.Kind.STARTED, track.id, track.stage == 0 ? "" : "stage " + track.stage);
      }
    } else if (++track.rejections < MOST_REJECTIONS) {
      board.hold(track, "the controller refused: " + failure.message());
    } else {
      board.skip(track, "the controller keeps refusing: " + failure.message());
    }
  }

  /** Stops submitting and ends the run within seconds. Copies in flight go on, throttled. */
  public void leave(String why) {
    finish.leave(Ending.Result.STOPPED, why);
  }

  /** Ends the run at once, touching nothing, when the cluster cannot be looked at. */
  public Ending abandon(Ending.Result result, String why) {
    finish.leave(result, why);
    return finish.ending(meter.progress(), List.of(), unplanned);
  }

  public Progress progress() {
    return meter.progress();
  }
}
