package kafkarf.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.RackRules;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Survival;
import kafkarf.model.SurvivalLoss;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.DiskBudget;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.PartitionGuards;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.settings.MoveFlags;
import kafkarf.rollout.settings.MoveNeeds;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.status.Progress;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/** Works out what a run would do, and which guards it would violate, before anything is changed. */
public final class Preflight {
  private final RunOptions options;
  private final Observation seen;

  /** The observation as it would be with every borrowed setting put back. */
  private final Observation unborrowed;

  private final Baseline baseline;
  private final Forecast forecast;
  private final RackRules racks;
  private final MoveFlags flags;
  private final Map<PartitionId, Route> routes;
  private final List<Move> moves = new ArrayList<>();
  private final List<MoveNeeds> needs = new ArrayList<>();
  private final List<PartitionId> cancels = new ArrayList<>();
  private final List<Violation> violations = new ArrayList<>();
  private final List<Stall> stalls = new ArrayList<>();
  private final SortedMap<String, Integer> holds = new TreeMap<>();
  private final SortedMap<String, String> blockedHolds = new TreeMap<>();
  private final NavigableSet<String> uncleanOff = new TreeSet<>();
  private final Set<String> refusedNotes = new HashSet<>();
  private final Set<String> uncleanLeftOn = new HashSet<>();
  private final NavigableSet<String> noneToSpare = new TreeSet<>();
  private final List<PartitionId> dropsIntoElr = new ArrayList<>();
  private final SortedMap<String, MinIsrStep> minIsrs = new TreeMap<>();
  private final SortedMap<String, String> blockedMinIsrs = new TreeMap<>();
  private final Set<PartitionId> unstarted = new HashSet<>();
  private final Set<String> changedTopics = new HashSet<>();
  private final Set<String> awaitingMinIsr = new HashSet<>();

  /** The bytes that each new replica still lacks. */
  private final Map<ReplicaId, Long> copies = new LinkedHashMap<>();

  public Preflight(
      Plan whole, Records records, RunOptions options, Observation seen, TrafficMeter traffic) {
    this.options = options;
    this.seen = seen;
    racks = records.approval().told();
    Plan plan = options.direction().scope(whole, records);
    baseline = new Baseline(whole, records, seen, options.direction().isForward());
    baseline.requireSameCluster(seen);
    flags =
        MoveFlags.ofThisRun(
            options.limits().throttle(),
            options,
            baseline,
            topic -> options.allows(Guard.UNCLEAN_ELECTION));
    unborrowed = seen.without(records.loans().settings());
    Map<String, Violation> recreated = new TreeMap<>();
    for (String name : plan.topics().keySet()) {
      Topic topic = seen.topics().get(name);
      Violation other = topic == null ? null : baseline.recreated(topic);
      if (other != null) {
        recreated.put(name, other);
      }
    }
    // A recreated topic is never touched, but can be skipped like any drift if there are others.
    boolean skippable = options.allows(Guard.DRIFT) && recreated.size() < plan.topics().size();
    for (Violation v : recreated.values()) {
      violations.add(skippable ? new Violation(Guard.DRIFT, v.subject(), v.detail()) : v);
    }
    if (options.direction().submitsMoves()) {
      for (String name : plan.minIsrTargets().keySet()) {
        MinIsrStep step = baseline.minIsrStep(name, options.direction().isBack(), unborrowed);
        minIsrs.put(name, step);
        if (step.state() == MinIsrStep.State.DRIFTED && !recreated.containsKey(name)) {
          violations.add(step.drift());
        }
      }
    }
    routes = Route.of(plan);
    for (PartitionId id : routes.keySet()) {
      if (!recreated.containsKey(id.topic())) {
        add(id, requireNonNull(routes.get(id)), unborrowed.topics().get(id.topic()));
      }
    }
    checkMinIsrs(plan);
    if (options.direction().yieldsToOthers() && !records.fallenNeighbours().isEmpty()) {
      checkNeighbours(Neighbours.atStart(seen, records, routes::containsKey));
    }
    Map<ReplicaId, String> named = options.direction().logDirs(plan);
    named.forEach(
        (replica, path) -> PartitionGuards.checkLogDir(replica, path, seen.sizes(), violations));
    if (!moves.isEmpty()) {
      checkOtherMovesAndDisks(named, records.loans());
    }
    // Later stages are judged too, so that a plan for other racks is not even begun.
    if (options.direction().isForward()) {
      violations.addAll(
          records
              .approval()
              .racks()
              .check(
                  plan.moves().stream().filter(move -> unstarted.contains(move.id())).toList(),
                  id -> requireNonNull(seen.partition(id)),
                  racks
                      .over(seen.brokers().including(plan.brokers()))
                      .map(broker -> broker.with(seen.sizes().of(broker.id())))));
    }
    Map<SettingKey, String> theirs =
        options.newThrottle()
            ? new HashMap<>()
            : BorrowedSettings.recorded(records).overriddenRates(seen);
    // A run leaves the rates that somebody else's reassignment relies on as they are.
    if (options.limits().throttled()) {
      for (PartitionId id : seen.foreignMoves(routes::get).keySet()) {
        for (int broker : requireNonNull(seen.reassignments().get(id)).replicas().toList()) {
          Setting.RATES.stream()
              .map(rate -> SettingKey.of(rate, broker))
              .filter(key -> !records.loans().settings().containsKey(key))
              .forEach(key -> theirs.compute(key, (same, none) -> seen.setting(key).own()));
        }
      }
    }
    forecast =
        traffic.forecast(
            moves, traffic.quotas(options.limits().throttle(), Map.of(), theirs), options.limits());
  }

  private void add(PartitionId id, Route route, @Nullable Topic topic) {
    Direction direction = options.direction();
    Partition partition = topic == null ? null : topic.partition(id.partition());
    if (topic == null || partition == null || route.locate(partition) == Route.OFF) {
      if (direction.submitsMoves()) {
        violations.add(PartitionGuards.drift(id, route, partition));
      }
      return;
    }
    if (!partition.moving() && route.locate(partition) < route.end()) {
      unstarted.add(id);
    }
    boolean cancel = direction.mustCancel(route, partition);
    if (cancel) {
      cancels.add(id);
      changedTopics.add(id.topic());
      PartitionGuards.checkCancel(topic, partition, violations);
    }
    Move move = direction.wholeMove(id, route, partition);
    if (move == null) {
      return;
    }
    moves.add(move);
    changedTopics.add(id.topic());
    MinIsrStep step = minIsrs.get(topic.name());
    Topic judged = step == null ? topic : step.whileMoving(topic);
    if (step != null && !partition.moving() && step.isAwaitedBy(move.from(), move.to())) {
      awaitingMinIsr.add(topic.name());
    }
    MoveNeeds needed =
        MoveNeeds.of(
            id, move.from(), move.to(), partition, judged.settings(), seen.brokers(), flags);
    needs.add(needed);
    addMinIsr(move, needed.hold(), judged, partition);
    for (int broker : move.added().toList()) {
      long left =
          Math.max(0, partition.knownBytes() - Math.max(0, seen.sizes().sizeOn(broker, id)));
      copies.put(new ReplicaId(id, broker), left);
    }
    if (needed.unclean() == MoveNeeds.Unclean.TURNED_OFF) {
      uncleanOff.add(topic.name());
    } else if (needed.unclean() == MoveNeeds.Unclean.LEFT_ON && uncleanLeftOn.add(topic.name())) {
      violations.add(
          new Violation(Guard.UNCLEAN_ELECTION, "topic " + topic.name(), Violation.ALLOWS_UNCLEAN));
    }
    Stall stall = Stall.of(id, partition, move.to(), seen, seen.sizes());
    if (stall != null && !cancel) {
      stalls.add(stall);
    }
    // A partition without a leader is blocked by itself. It is no reason to refuse the others.
    if (!partition.moving() && partition.hasLeader()) {
      violations.addAll(baseline.judge(judged, partition, move.to(), options, seen.sizes()));
    }
  }

  private void addMinIsr(Move move, @Nullable Integer hold, Topic topic, Partition partition) {
    Topic inForce = requireNonNull(seen.topics().get(topic.name()));
    boolean dropsBelow =
        !move.dropped().isEmpty()
            && move.to().size() < Math.min(inForce.settings().minIsr(), topic.settings().minIsr());
    if (dropsBelow
        && !flags
            .mayHold()
            .test(topic.name(), Move.harmlessMinIsr(move.from(), move.to(), partition))) {
      dropsIntoElr.add(move.id());
    }
    if (hold != null && hold < holds.getOrDefault(topic.name(), Integer.MAX_VALUE)) {
      holds.put(topic.name(), hold);
      String obstacle = MinIsrGuard.obstacleAfterCleanup(inForce);
      if (obstacle != null && hold < inForce.settings().minIsr()) {
        blockedHolds.put(topic.name(), obstacle);
      }
    }
    MinIsrStep step = minIsrs.get(topic.name());
    if (move.to().size() > 1
        && move.to().size() <= (step == null ? topic.settings().minIsr() : step.value())) {
      noneToSpare.add(topic.name());
    }
  }

  private void checkNeighbours(Neighbours neighbours) {
    for (Move move : moves) {
      Partition partition = requireNonNull(seen.partition(move.id()));
      String harm =
          partition.moving()
              ? null
              : neighbours.harmBy(
                  PartitionRun.endpoints(move.from(), move.to(), partition.leader()));
      if (harm != null) {
        violations.add(new Violation(Guard.NEIGHBOUR_UNDER_MIN_ISR, move.id(), harm));
      }
    }
  }

  /**
   * Narrows the plan's permanent changes of min ISR to those that this run would make. For each
   * that waits for no move, finds what would block the change now.
   */
  private void checkMinIsrs(Plan plan) {
    Set<String> later =
        plan.stages().stream()
            .filter(stage -> stage.number() > options.direction().untilStage())
            .flatMap(stage -> stage.moves().stream().map(move -> move.id().topic()))
            .collect(toSet());
    Set<String> moving = moves.stream().map(move -> move.id().topic()).collect(toSet());
    Predicate<String> due =
        name ->
            awaitingMinIsr.contains(name)
                || later.isEmpty()
                || (moving.contains(name) && !later.contains(name));
    minIsrs
        .values()
        .removeIf(step -> step.state() != MinIsrStep.State.WAITING || !due.test(step.topic()));
    minIsrs.forEach(
        (name, step) -> {
          if (awaitingMinIsr.contains(name) || !moving.contains(name)) {
            blockedMinIsrs.compute(
                name,
                (key, none) ->
                    step.obstacle(
                        MinIsrGuard.afterCleanup(requireNonNull(unborrowed.topics().get(name)))));
          }
        });
  }

  /**
   * Adds the violations for other people's moves in flight, and for disks that would get too full.
   * Only the brokers that this run copies to are checked, counting what others copy to them too.
   */
  private void checkOtherMovesAndDisks(Map<ReplicaId, String> named, Loans loans) {
    DiskBudget disks = new DiskBudget(options.limits().maxDiskPercent());
    receivers().forEach(broker -> disks.measure(broker, seen.sizes().disk(broker)));
    List<Map.Entry<ReplicaId, Long>> largestFirst = new ArrayList<>(copies.entrySet());
    largestFirst.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
    for (var copy : largestFirst) {
      ReplicaId id = copy.getKey();
      String present = seen.sizes().pathOf(id.broker(), id.partition());
      disks.addCopy(id.broker(), copy.getValue(), present != null ? present : named.get(id));
    }
    for (var foreign : seen.foreignMoves(routes::get).entrySet()) {
      PartitionId id = foreign.getKey();
      if (options.direction().yieldsToOthers()) {
        PlanNeeds other = loans.planThat(plan -> plan.moves().contains(id));
        violations.add(
            PartitionGuards.foreignMove(
                id, foreign.getValue(), other == null ? null : other.name()));
      }
      Progress.Copy.of(id, seen)
          .forEach(
              c -> disks.addInFlight(c.broker(), c.left(), seen.sizes().pathOf(c.broker(), id)));
    }
    violations.addAll(disks.violations());
  }

  private Stream<Integer> receivers() {
    return copies.keySet().stream().map(ReplicaId::broker).distinct().sorted();
  }

  /**
   * Why the run would stop short of the plan's end, as far as that is known before it starts; or
   * null.
   */
  public @Nullable StopReason obstacle(Plan plan) {
    boolean blocked =
        violations.stream().anyMatch(v -> !v.liftedBy(options.allowed()))
            || stalls.stream()
                .anyMatch(stall -> stall.cause() != Stall.Cause.OLD_REPLICA_OUT_OF_SYNC)
            || !blockedHolds.isEmpty()
            || !blockedMinIsrs.isEmpty()
            || !forecast.outgrown().isEmpty();
    if (blocked) {
      return StopReason.Name.BLOCKED.because("part of it is blocked");
    }
    return options.direction().reachesEndOf(plan)
        ? null
        : StopReason.Name.LAST_STAGE.because(
            "it stops after stage " + options.direction().untilStage());
  }

  public RunOptions options() {
    return options;
  }

  public Baseline baseline() {
    return baseline;
  }

  public Observation seen() {
    return seen;
  }

  /**
   * The moves that the run would make, each from a partition's present replica list to where the
   * run would leave it.
   */
  public List<Move> moves() {
    return moves;
  }

  /**
   * For each of the run's moves, the settings that have to be changed temporarily while it copies,
   * such as throttles.
   */
  public List<MoveNeeds> needs() {
    return needs;
  }

  /** The moves in flight that the run would cancel. */
  public List<PartitionId> cancels() {
    return cancels;
  }

  /** Every violation of a guard, including the guards that the operator has lifted. */
  public List<Violation> violations() {
    return violations;
  }

  public List<Stall> stalls() {
    return stalls;
  }

  /** The topics whose min ISR would be held (temporarily lowered), each with the lowest value. */
  public SortedMap<String, Integer> holds() {
    return holds;
  }

  /**
   * The topics whose settings would be borrowed without a note in their config to say so. A note
   * cannot be written if both throttled-replicas lists are {@code *}, or the run may not change
   * them.
   */
  public NavigableSet<String> withoutNote() {
    NavigableSet<String> topics = new TreeSet<>(refusedNotes);
    needs.stream()
        .filter(MoveNeeds::borrowsAny)
        .map(move -> move.id().topic())
        .distinct()
        .filter(topic -> ThrottleList.forNote(topic, key -> seen.setting(key).own()) == null)
        .forEach(topics::add);
    return topics;
  }

  /**
   * Records the topics whose throttled-replicas lists the cluster will not let the run change. The
   * run cannot leave its note of the settings to put back on these topics, since the note is kept
   * in those lists.
   */
  public void refusedNotes(Set<String> topics) {
    refusedNotes.addAll(topics);
  }

  /** The topics whose unclean elections would be turned off while they are copied. */
  public Set<String> uncleanOff() {
    return uncleanOff;
  }

  /**
   * Records, as violations, the topics for which the cluster refuses to turn unclean elections off.
   */
  public void refused(Map<String, Violation> byTopic) {
    uncleanOff.removeAll(byTopic.keySet());
    violations.addAll(byTopic.values());
  }

  /**
   * The topics whose min ISR would have to be temporarily lowered (held) for their moves, but
   * cannot be changed now, each with the reason.
   */
  public SortedMap<String, String> blockedHolds() {
    return blockedHolds;
  }

  /**
   * Finds where the run would leave partitions able to survive fewer failures, by the cluster's own
   * racks and min ISRs. What an earlier run of the same change has gained on the way is not counted
   * as lost.
   */
  public List<SurvivalLoss> losses() {
    Map<PartitionId, Replicas> targets = new HashMap<>();
    moves.forEach(move -> targets.put(move.id(), move.to()));
    List<Topic> changed =
        unborrowed.topics().values().stream()
            .filter(topic -> changes(topic.name()))
            .sorted(Comparator.comparing(Topic::name))
            .toList();
    Set<Integer> named = new HashSet<>();
    changed.forEach(topic -> topic.partitions().forEach(p -> p.replicas().addTo(named)));
    targets.values().forEach(list -> list.addTo(named));
    routes.values().forEach(route -> startOf(route).addTo(named));
    Brokers brokers = racks.over(seen.brokers().including(named));
    SurvivalLoss.Finder losses = new SurvivalLoss.Finder();
    for (Topic topic : changed) {
      MinIsrStep step = minIsrs.get(topic.name());
      TopicSettings next =
          step == null ? topic.settings() : topic.settings().withMinIsr(step.value());
      for (Partition partition : topic.partitions()) {
        Replicas from = partition.source();
        Replicas to = targets.getOrDefault(topic.idOf(partition), from);
        Survival before = Survival.atRest(from, topic.settings(), brokers);
        Route route = routes.get(topic.idOf(partition));
        if (route != null && options.direction().submitsMoves()) {
          before = before.worst(Survival.atRest(startOf(route), topic.settings(), brokers));
        }
        losses.add(
            topic.name(),
            from,
            to,
            before,
            Survival.atRest(to, next, brokers),
            next.assumedMinIsr() > topic.settings().assumedMinIsr());
      }
    }
    return losses.found();
  }

  private Replicas startOf(Route route) {
    return route.list(options.direction().isBack() ? route.end() : 0);
  }

  /** The topics that would be left with no more replicas than their min ISR. */
  public List<String> noneToSpare() {
    return List.copyOf(noneToSpare);
  }

  public long bytesToCopy() {
    return copies.values().stream().mapToLong(Long::longValue).sum();
  }

  public Forecast forecast() {
    return forecast;
  }

  /**
   * The partitions that would drop to fewer replicas than min ISR while min ISR is not temporarily
   * lowered, so that Kafka would keep the dropped replicas as eligible leader replicas (ELR).
   */
  public List<PartitionId> dropsIntoElr() {
    return dropsIntoElr;
  }

  /** The brokers that would get a copy, and report no disk capacity. */
  public List<Integer> unmeasuredDisks() {
    return receivers().filter(b -> seen.brokers().isUp(b) && seen.sizes().disk(b) == null).toList();
  }

  /**
   * Whether the topics' write rates are worth the seconds that it takes to measure them before the
   * run. Measuring is skipped if the run has the throttle to itself, and the logs are so small that
   * the copies would be over at once: a log that is written to at anything near the throttle is
   * never that small. The run measures the rates as it goes in any case.
   */
  public boolean needsWriteRates() {
    boolean overAtOnce =
        Objects.equals(forecast.seconds(), 0L)
            && forecast.sharing().isEmpty()
            && forecast.otherRate() == null;
    return !copies.isEmpty() && !overAtOnce;
  }

  public boolean movesAnything() {
    return !moves.isEmpty() || !cancels.isEmpty();
  }

  /**
   * Whether the run would move a partition of this topic, cancel a move of it, or make a lasting
   * change to its min ISR.
   */
  public boolean changes(String topic) {
    return changedTopics.contains(topic) || minIsrs.containsKey(topic);
  }

  public boolean changesAnything() {
    return movesAnything() || !minIsrs.isEmpty();
  }

  /** The lasting changes of min ISR that the run would make. */
  public Collection<MinIsrStep> minIsrs() {
    return minIsrs.values();
  }

  /**
   * The topics whose lasting change of min ISR waits for no move, and still cannot be made now,
   * each with the reason.
   */
  public SortedMap<String, String> blockedMinIsrs() {
    return blockedMinIsrs;
  }

  /**
   * Whether the run could do nothing now, because all that is left is blocked changes of min ISR,
   * and moves of the topics that have such a change.
   */
  public boolean onlyAwaitsMinIsr() {
    return !blockedMinIsrs.isEmpty()
        && cancels.isEmpty()
        && blockedMinIsrs.size() == minIsrs.size()
        && moves.stream().allMatch(move -> blockedMinIsrs.containsKey(move.id().topic()));
  }
}
