package kafkarf.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.UnplannableException;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.model.Topic;
import kafkarf.plan.guard.ChangeGuards;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.SmallVolumes;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.ByteBalance;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * Turns a request and a cluster into a plan. Every plan comes from here: the plans that are run,
 * and the plans that are only tried out before a command is advised.
 */
public final class Planner {
  private Planner() {}

  /**
   * A plan whose guard violations are recorded but have not been thrown as a refusal. Its warnings
   * are worked out only on demand.
   */
  public static final class Draft {
    private final ClusterState cluster;
    private final Scope scope;
    private final Placement placement;
    private final MinIsrScope minIsr;
    private final Proposal proposal;
    private final List<Notice> doubts;

    private Draft(
        ClusterState cluster,
        Scope scope,
        Placement placement,
        MinIsrScope minIsr,
        Proposal proposal,
        List<Notice> doubts) {
      this.cluster = cluster;
      this.scope = scope;
      this.placement = placement;
      this.minIsr = minIsr;
      this.proposal = proposal;
      this.doubts = doubts;
    }

    /**
     * The proposal without its warnings. The guards' objections are in its {@link
     * Proposal#refusals}.
     */
    public Proposal bare() {
      return proposal;
    }

    /** Whether the plan was made less even than it could be, so that it fits the disks. */
    public boolean isBentForDisks() {
      return placement.bentForDisks();
    }

    public Proposal withWarnings() {
      PlanRequest request = requireNonNull(proposal.request());
      PlacementRules rules = request.rules();
      Supplier<List<Notice>> ofPlacement =
          SecondCore.start(
              () -> new PlacementWarnings(cluster, scope, rules, proposal).all(placement));
      List<Notice> warnings = new ArrayList<>(doubts);
      warnings.addAll(
          new PlanWarnings(cluster, proposal)
              .ofGuards()
              .ofInput()
              .ofSizes()
              .ofDisks()
              .ofChange()
              .ofMinIsr(minIsr)
              .all());
      ReplicaWarnings replicas =
          new ReplicaWarnings(cluster, placement.moves(), scope.selected(), rules);
      warnings.addAll(replicas.ofSelection());
      warnings.addAll(ofPlacement.get());

      PlacementRules mended = replicas.mended();
      if (warnings.stream().anyMatch(warning -> warning.is(Problem.LOPSIDED_LEADERS))) {
        mended = mended.balancingLeaders(true);
      }
      return proposal
          .withWarnings(warnings)
          .withRemedy(mended.equals(rules) ? null : request.with(mended));
    }
  }

  /**
   * Makes the best plan for a request. Throws if a guard that is not lifted refuses the plan.
   *
   * @param earlier a plan that was staged by the same rules, or null. If it makes the same moves,
   *     its stages are kept: stages depend on partition sizes, which change all the time
   */
  public static Proposal plan(PlanInput input, PlanRequest request, @Nullable Plan earlier) {
    Draft draft = draft(input, request, earlier);
    RefusedException.unlessLifted(draft.bare().refusals(), request.allowed());
    return draft.withWarnings();
  }

  /**
   * Makes the plan that {@link #plan} would, but returns it even if a guard objects, so that the
   * caller can see why. A request that cannot be placed at all still throws.
   */
  public static Draft draft(PlanInput input, PlanRequest request) {
    return draft(input, request, null);
  }

  /** Whether {@link #plan} would accept the request. */
  public static boolean accepts(PlanInput input, PlanRequest request) {
    try {
      RefusedException.unlessLifted(draft(input, request).bare().refusals(), request.allowed());
      return true;
    } catch (RefusedException | InputException refused) {
      return false;
    }
  }

  private static Draft draft(PlanInput input, PlanRequest request, @Nullable Plan earlier) {
    PlacementRules rules = request.rules();
    List<Notice> doubts = new ArrayList<>(input.warnings());
    ClusterState cluster =
        RackChoice.apply(input.cluster(), request.racks(), rules::mayReceive, doubts);
    requireFeasible(cluster, request);
    Scope scope = Scope.of(cluster, request);
    Set<String> selected = scope.selected().stream().map(Topic::name).collect(toSet());
    input.requireTrusted(id -> selected.contains(id.topic()));
    requireBrokers(cluster, scope.goals());
    input.requireAtRest(scope.moving());
    doubts.addAll(request.selection().warnings(cluster));

    Placement placed = Placement.of(cluster, scope.targets(), rules);
    List<Move> moves = placed.moves();
    Supplier<List<Stage>> stages =
        () ->
            earlier != null && earlier.moves().equals(moves)
                ? earlier.stages()
                : request.staging().stages(cluster, moves);
    MinIsrScope minIsr = MinIsrScope.of(scope.goals(), moves);
    Proposal bare = propose(cluster, moves, rules, stages, minIsr.targets(), placed.byteBalance());
    List<Scope.LeftAlone> unchanged = scope.unchanged(moves, cluster.brokers());
    List<OffRule> offRule = List.of();
    if (request.policy() != null) {
      doubts.addAll(request.policy().warnings());
      PolicyFault.in(request.policy(), scope.goals(), cluster)
          .forEach(fault -> doubts.add(fault.asWarning()));
      offRule = OffRule.after(unchanged, minIsr);
      doubts.addAll(OffRule.warnings(offRule));
    }
    Proposal proposal =
        new Proposal(
            bare.plan(),
            bare.figures(),
            request,
            unchanged,
            offRule,
            // With nothing to move, other people's moves are no obstacle.
            moves.isEmpty() ? List.of() : bare.violations(),
            bare.weakenedByHold(),
            bare.smallVolumes(),
            List.of(),
            null);
    return new Draft(cluster, scope, placed, minIsr, proposal, doubts);
  }

  /**
   * Makes a plan from given moves, such as those of a reassignment file. Guard violations are
   * recorded and not thrown: a run applies the guards afresh.
   */
  public static Proposal ofMoves(
      ClusterState cluster, List<Move> moves, PlacementRules rules, List<Stage> stages) {
    return propose(cluster, moves, rules, () -> stages, new TreeMap<>(), null);
  }

  /**
   * Turns moves into a proposal: cuts them into stages, applies the guards, and works out the
   * figures. Every plan passes through here.
   */
  private static Proposal propose(
      ClusterState cluster,
      List<Move> moves,
      PlacementRules rules,
      Supplier<List<Stage>> staging,
      SortedMap<String, Integer> minIsrTargets,
      @Nullable ByteBalance balance) {
    // The figures take about as long as all the rest, so they are added up on another core.
    Supplier<PlanFigures> counting =
        SecondCore.start(() -> PlanFigures.count(cluster, moves, minIsrTargets, rules::mayReceive));
    List<Stage> stages = staging.get();
    Plan plan = Plan.of(cluster, moves, stages, minIsrTargets);
    // A run lowers a min ISR before the moves and raises one after them, so the guards see only the
    // lowerings.
    Map<String, Integer> lowered = new HashMap<>(minIsrTargets);
    lowered
        .entrySet()
        .removeIf(to -> to.getValue() > requireNonNull(plan.topics().get(to.getKey())).minIsr());
    List<Violation> violations =
        ChangeGuards.check(cluster.withMinIsrs(lowered), moves, rules.maxDiskPercent());

    return new Proposal(
        plan,
        counting.get().figures(stages, balance),
        null,
        List.of(),
        List.of(),
        violations,
        weakenedByHold(cluster, plan),
        SmallVolumes.byStage(cluster, stages, rules.maxDiskPercent()),
        List.of(),
        null);
  }

  private static Set<String> weakenedByHold(ClusterState cluster, Plan plan) {
    Map<String, Integer> lowest = plan.minIsrsAboveOne();
    if (lowest.isEmpty()) {
      return Set.of();
    }
    lowest.replaceAll(
        (name, minIsr) ->
            Math.min(
                minIsr,
                MinIsrGuard.lowestHarmlessHold(
                    requireNonNull(cluster.topic(name)), p -> p.source().size())));
    return plan.moves().stream()
        .filter(
            move ->
                Move.harmlessMinIsr(move.from(), move.to())
                    < lowest.getOrDefault(move.id().topic(), 0))
        .map(move -> move.id().topic())
        .collect(toSet());
  }

  private static void requireBrokers(ClusterState cluster, List<TopicGoal> goals) {
    List<Integer> up = cluster.brokers().ids(Broker::up);
    int factor = goals.stream().mapToInt(goal -> goal.target().replicationFactor()).max().orElse(0);
    if (factor > 0 && up.isEmpty()) {
      throw new InputException(
          "no partition has a leader, so no broker is known to be up, and nothing can be copied.",
          "Start the brokers, and read the cluster again; see docs/dead-broker.md.");
    }
    int most = Math.min(up.size(), Replicas.MAX_SIZE);
    if (factor > most) {
      throw new UnplannableException(
          goals.stream()
              .filter(goal -> goal.target().replicationFactor() > most)
              .map(goal -> goal.topic().name())
              .toList(),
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

  /**
   * Throws if the rules name a broker or rack that the cluster lacks, or need sizes that it lacks.
   */
  public static void requireFeasible(ClusterState cluster, PlacementRules rules) {
    cluster.brokers().require(rules.brokerList(), "--broker-list");
    cluster.brokers().require(rules.excludedBrokers(), "--exclude-brokers");
    cluster.brokers().require(rules.replacedBrokers(), "--replace-brokers");
    cluster.brokers().require(rules.leaders().demoted(), "--demote-brokers");
    cluster.brokers().racks().require(rules.leaders().racks());
    if (rules.balance() == PlacementRules.Balance.BYTES && !cluster.hasSizes()) {
      throw sizesNeeded("--balance bytes");
    }
  }

  private static InputException sizesNeeded(String flag) {
    return new InputException(
        flag + " needs partition sizes, and none are known.",
        "With --describe, add --log-dirs FILE. On a live cluster, you need Describe on the"
            + " cluster.");
  }
}
