package kafkarf.app;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.audit.BestPlanComparison;
import kafkarf.audit.FileReview;
import kafkarf.audit.PolicyChecks;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.Assignment;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.RackRules;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.MinIsrScope;
import kafkarf.plan.PlacementWarnings;
import kafkarf.plan.PlanFigures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.PlanWarnings;
import kafkarf.plan.Proposal;
import kafkarf.plan.Scope;
import kafkarf.plan.Staging;
import kafkarf.plan.TopicGoal;
import kafkarf.plan.Warning;
import kafkarf.plan.guard.ChangeGuards;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.SmallVolumes;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.ByteBalance;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.rollout.traffic.TrafficMeter;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import org.jspecify.annotations.Nullable;

/** Makes plans: from a request, from a bare reassignment file, and to judge a file by. */
public final class Planning {
  private Planning() {}

  /** The one path by which moves become a plan: through the guards, with figures. */
  private static Proposal propose(
      ClusterState cluster,
      List<Move> moves,
      PlacementRules rules,
      List<Stage> stages,
      SortedMap<String, Integer> minIsrTargets,
      @Nullable ByteBalance balance) {
    Plan plan = Plan.of(cluster, moves, stages, minIsrTargets);
    // A min ISR goes down before the moves that it would be in the way of, and up after them.
    Map<String, Integer> lowered = new HashMap<>(minIsrTargets);
    lowered
        .entrySet()
        .removeIf(to -> to.getValue() > requireNonNull(plan.topics().get(to.getKey())).minIsr());
    List<Violation> violations =
        ChangeGuards.check(cluster.withMinIsrs(lowered), moves, rules.maxDiskPercent());
    Figures figures =
        PlanFigures.of(cluster, moves, stages, minIsrTargets, rules::mayReceive, balance);
    return new Proposal(
        plan,
        figures,
        null,
        List.of(),
        violations,
        weakenedByHold(cluster, plan),
        SmallVolumes.byStage(cluster, stages, rules.maxDiskPercent()),
        List.of());
  }

  private static Set<String> weakenedByHold(ClusterState cluster, Plan plan) {
    Map<String, Integer> lowest = plan.minIsrsAboveOne();
    lowest.replaceAll(
        (name, minIsr) ->
            Math.min(
                minIsr,
                MinIsrGuard.lowestHarmlessHold(
                    requireNonNull(cluster.topic(name)), p -> p.source().size())));
    return (lowest.isEmpty() ? List.<Move>of() : plan.moves())
        .stream()
            .filter(
                move ->
                    Move.harmlessMinIsr(move.from(), move.to())
                        < lowest.getOrDefault(move.id().topic(), 0))
            .map(move -> move.id().topic())
            .collect(toSet());
  }

  /** The best plan for a request. Throws if a guard that is not lifted refuses it. */
  public static Proposal plan(DescribedCluster source, PlanRequest request) {
    return plan(source, request, null);
  }

  /**
   * The same, where an earlier plan was staged by the same rules. If it makes the same moves, its
   * stages are kept: they go by sizes, which never stand still.
   */
  public static Proposal plan(
      DescribedCluster source, PlanRequest request, @Nullable Plan earlier) {
    List<Warning> warnings = new ArrayList<>(source.warnings());
    ClusterState cluster = withRacks(source.cluster(), request.racks(), warnings);
    requireFeasible(cluster, request);
    Scope scope = Scope.of(cluster, request);
    Set<String> selected = scope.selected().stream().map(Topic::name).collect(toSet());
    source.requireTrusted(id -> selected.contains(id.topic()));
    requireBrokers(cluster, scope.goals());
    warnings.addAll(request.selection().warnings(cluster));
    if (request.policy() != null) {
      warnings.addAll(request.policy().warnings());
      warnings.addAll(new PolicyChecks(request.policy(), scope.goals(), false).warnings(cluster));
    }
    requireAtRest(scope.moving(), source);

    Placement placed = Placement.of(cluster, scope.targets(), request.rules());
    List<Stage> stages =
        earlier != null && earlier.moves().equals(placed.moves())
            ? earlier.stages()
            : request.staging().stages(cluster, placed.moves());
    MinIsrScope minIsr = MinIsrScope.of(scope.goals(), placed.moves());
    Proposal draft =
        propose(
            cluster,
            placed.moves(),
            request.rules(),
            stages,
            minIsr.targets(),
            placed.byteBalance());
    // With nothing to change, other people's moves are no obstacle.
    List<Violation> violations = placed.moves().isEmpty() ? List.of() : draft.violations();
    List<Scope.LeftAlone> unchanged = scope.unchanged(placed.moves(), cluster.brokers());
    Proposal proposal =
        new Proposal(
            draft.plan(),
            draft.figures(),
            request,
            unchanged,
            violations,
            draft.weakenedByHold(),
            draft.smallVolumes(),
            List.of());
    RefusedException.unlessLifted(proposal.refusals(), request.allowed());
    PlanWarnings found = new PlanWarnings(cluster, proposal).ofGuards().ofInput().ofSizes();
    found.ofDisks().ofChange().ofMinIsr(minIsr).ofSelection(scope.selected(), request.rules());
    warnings.addAll(found.all());
    warnings.addAll(new PlacementWarnings(cluster, scope, request.rules(), proposal).all(placed));
    return proposal.withWarnings(warnings);
  }

  /** A plan of somebody's own moves. The guards refuse nothing yet: a run applies them afresh. */
  static Proposal ofMoves(ClusterState cluster, List<Move> moves) {
    Proposal proposal =
        propose(
            cluster,
            moves,
            PlacementRules.DEFAULT,
            Staging.DEFAULT.stages(cluster, moves),
            new TreeMap<>(),
            null);
    return proposal.withWarnings(new PlanWarnings(cluster, proposal).ofChange().all());
  }

  /** Judges a reassignment file by the guards, and beside the best plan for the same factors. */
  public static FileReview check(
      DescribedCluster source,
      Assignment file,
      PlacementRules rules,
      RackRules racks,
      Set<Guard> allowed) {
    List<Warning> warnings = new ArrayList<>(source.warnings());
    ClusterState cluster = withRacks(source.cluster(), racks, warnings);
    requireFeasible(cluster, rules);
    source.requireTrusted(file.targets()::containsKey);
    Assignment.Change change = file.on(cluster);
    List<Move> moves = FileReview.runnableMoves(cluster, change);
    List<Stage> atOnce = moves.isEmpty() ? List.of() : List.of(new Stage(1, 1, moves));
    Proposal[] own = new Proposal[1];
    BestPlanComparison[] best = new BestPlanComparison[1];
    // Neither changes anything or needs the other, and on a large cluster each takes seconds.
    Stream.<Runnable>of(
            () -> own[0] = propose(cluster, moves, rules, atOnce, new TreeMap<>(), null),
            () -> best[0] = new BestPlanComparison(cluster, moves, rules))
        .parallel()
        .forEach(Runnable::run);
    PlanWarnings found = new PlanWarnings(cluster, own[0]).ofInput().ofDisks().ofChange();
    warnings.addAll(
        found.ofKeptReplicas(cluster.topics(), rules).ofLaggingReplicas(cluster.topics()).all());
    return FileReview.of(cluster, file, change, own[0].withWarnings(warnings), best[0], allowed);
  }

  /** The cluster with the racks that placement is to use. */
  static ClusterState withRacks(ClusterState cluster, RackRules racks, List<Warning> warnings) {
    cluster.brokers().require(racks.given().keySet(), "--racks");
    Brokers brokers = racks.over(cluster.brokers());
    if (racks.ignored()) {
      return cluster.withBrokers(brokers.map(broker -> broker.withRack(null)));
    }
    List<String> unmatched =
        brokers.racks().names().stream()
            .filter(name -> racks.levels() != null && !name.matches(racks.levels()))
            .toList();
    if (!unmatched.isEmpty()) {
      throw new InputException(
          "--rack-levels does not match " + Words.some(unmatched) + ".",
          "It has to match the whole name of every rack, with a group for each level, as"
              + " '(.*)-(.*)' does for fra-r1.");
    }
    brokers.racks().names().stream()
        .collect(
            groupingBy(
                rack -> rack.toLowerCase(Locale.ROOT).replaceAll("[\\s_.-]+", " "),
                TreeMap::new,
                toList()))
        .values()
        .stream()
        .filter(alike -> alike.size() > 1)
        .forEach(
            alike ->
                warnings.add(
                    Warning.of(
                        ("These racks differ only in case or punctuation, and Kafka counts each as"
                             + " a rack of its own: %s. If they are one place, spell it one way.")
                            .formatted(Words.some(alike)))));
    List<Integer> up = brokers.ids(broker -> broker.rack() == null && broker.up());
    List<Integer> down = brokers.ids(broker -> broker.rack() == null && !broker.up());
    if (brokers.racks().names().isEmpty()) {
      warnings.add(
          Warning.of(
              "No racks are known, so replicas may share one. Give them with --racks.",
              "Racks were not known, so all copies of a partition may be in one rack or zone."));
    } else if (!up.isEmpty()) {
      throw new InputException(
          "the rack of %s is unknown, but other brokers have racks.".formatted(Words.brokers(up)),
          "Give every broker a rack, with --racks if need be, or pass --disable-rack-aware.");
    } else if (!down.isEmpty()) {
      // Before Kafka 4, a cluster forgets the rack of a broker that is down.
      warnings.add(
          Warning.of(
              "The rack of %s (down) is unknown, and is taken to differ from all others."
                  .formatted(Words.brokers(down))));
    }
    return racks.equals(RackRules.NONE) ? cluster : cluster.withBrokers(brokers);
  }

  private static void requireBrokers(ClusterState cluster, List<TopicGoal> goals) {
    List<Integer> up = cluster.brokers().ids(Broker::up);
    int factor = goals.stream().mapToInt(goal -> goal.target().replicationFactor()).max().orElse(0);
    if (factor > 0 && up.isEmpty()) {
      throw new InputException(
          "no partition has a leader, so no broker is known to be up, and nothing can be copied.",
          "Start the brokers, and read the cluster again; see docs/dead-broker.md.");
    }
    if (factor > Math.min(up.size(), Replicas.MAX_SIZE)) {
      throw new InputException(
          "replication factor %s needs %s brokers, but only %s up: %s."
              .formatted(
                  factor, factor, up.size() + (up.size() == 1 ? " is" : " are"), Words.some(up)),
          "Choose a lower one, start any broker that is down, or add brokers. Describe text does"
              + " not show empty brokers; declare them with --racks or --broker-list.");
    }
  }

  private static void requireFeasible(ClusterState cluster, PlanRequest request) {
    requireFeasible(cluster, request.rules());
    if (request.rules().movable() == PlacementRules.Movable.FOR_RACKS
        && cluster.brokers().racks().names().isEmpty()) {
      throw new InputException(
          "--fix-racks needs racks, and none are in use.",
          "Give them with --racks, and leave out --disable-rack-aware.");
    }
    if (request.staging().maxBytes() != Staging.ANY_SIZE && !cluster.hasSizes()) {
      throw sizesNeeded("--stage-bytes");
    }
  }

  private static void requireFeasible(ClusterState cluster, PlacementRules rules) {
    cluster.brokers().require(rules.brokerList(), "--broker-list");
    cluster.brokers().require(rules.excludedBrokers(), "--exclude-brokers");
    cluster.brokers().require(rules.replacedBrokers(), "--replace-brokers");
    cluster.brokers().require(rules.leaders().demoted(), "--demote-brokers");
    cluster.brokers().racks().require(rules.leaders().racks());
    if (rules.balance() == PlacementRules.Balance.BYTES && !cluster.hasSizes()) {
      throw sizesNeeded("--balance bytes");
    }
  }

  /** Refuses selected partitions that are in mid-move, naming where the input shows it. */
  private static void requireAtRest(List<PartitionId> moving, DescribedCluster source) {
    List<Violation> violations = new ArrayList<>();
    for (PartitionId id : moving) {
      Partition partition = requireNonNull(source.cluster().partition(id));
      String move = Violation.inFlight(partition.source(), partition.target());
      String place = source.movingAt().get(id);
      violations.add(
          new Violation(
              Guard.MID_MOVE, id, place == null ? move : "%s (%s)".formatted(move, place)));
    }
    RefusedException.unlessLifted(violations, Set.of());
  }

  /** What a plan's copies would take under today's writes. */
  public static Forecast forecast(Plan plan, long throttle, Cluster cluster, Clock clock) {
    Limits limits = new Steering(false, throttle, null, null, null).over(Limits.DEFAULT);
    TrafficMeter traffic = new TrafficMeter();
    Observation seen =
        new ClusterReader(cluster, clock).measure(plan, Records.NONE, traffic, any -> true);
    return new Preflight(
            plan,
            Records.NONE,
            RunOptions.toTheEnd(Direction.FORWARD, limits, Set.of(), 0),
            seen,
            traffic)
        .forecast();
  }

  private static InputException sizesNeeded(String flag) {
    return new InputException(
        flag + " needs partition sizes, and none are known.",
        "With --describe, add --log-dirs FILE. On a live cluster, you need Describe on the"
            + " cluster.");
  }
}
