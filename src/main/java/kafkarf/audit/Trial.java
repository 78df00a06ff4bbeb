package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import kafkarf.audit.Obstacle.Blame;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.UnplannableException;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Topic;
import kafkarf.plan.CommonNotices;
import kafkarf.plan.HiddenMoves;
import kafkarf.plan.PlanInput;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Planner;
import kafkarf.plan.Proposal;
import kafkarf.plan.Scope;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import org.jspecify.annotations.Nullable;

/**
 * The result of trying out one request before it is advised: the plan that the planner makes for
 * it, and the topics for which the plan would be refused or could not finish.
 */
final class Trial {
  private static final Notice MIN_ISR_BLOCKED =
      Problem.MIN_ISR_BLOCKED.notice(
          "Its min.insync.replicas must not change now: a partition is offline, is short of"
              + " replicas in sync, or may have an ELR.",
          "Audit again once its replicas are in sync.");

  private final PlanInput input;
  private final PlanRequest request;
  private final Set<String> topics;
  private final Map<String, Obstacle> obstacles = new TreeMap<>();
  private final Map<String, Boolean> refusingWrites = new HashMap<>();
  private Planner.@Nullable Draft draft;
  private @Nullable PlanInput after;

  /**
   * Puts the request through the planner and its guards. {@code topics} are the topics that the
   * request selects.
   */
  Trial(PlanInput input, PlanRequest request, Set<String> topics) {
    this.input = input;
    this.request = request;
    this.topics = topics;
    ClusterState cluster = input.cluster();
    List<PartitionId> suspect =
        HiddenMoves.in(
            cluster, cluster.topics().stream().filter(t -> topics.contains(t.name())).toList());
    if (!suspect.isEmpty()) {
      bar(PartitionId.topicsOf(suspect), CommonNotices.possiblyMoving(suspect), Blame.ANY_MOVE);
      return;
    }
    try {
      draft = Planner.draft(input, request);
    } catch (RefusedException refusal) {
      barByGuards(refusal.violations(), topics);
      return;
    } catch (InputException e) {
      Notice why =
          Problem.NO_PLAN.notice(
              Words.capitalized("no plan can be made: " + e.problem()), e.cure());
      bar(e instanceof UnplannableException some ? some.topics() : topics, why, Blame.SOME_MOVES);
      return;
    }
    judge(draft.bare());
  }

  /**
   * The plan that the planner made; null if it could make none, in which case {@link #obstacles}
   * says why.
   */
  Planner.@Nullable Draft draft() {
    return draft;
  }

  Proposal proposal() {
    return requireNonNull(draft).bare();
  }

  /**
   * The topics for which the plan would be refused, or its run could not finish, each with the
   * reason.
   */
  Map<String, Obstacle> obstacles() {
    return obstacles;
  }

  /** The cluster as the plan would leave it. */
  PlanInput after() {
    if (after == null) {
      Plan plan = proposal().plan();
      ClusterState moved = input.cluster().after(plan.moves()).withMinIsrs(plan.minIsrTargets());
      if (request.rules().choosesLeaders()) {
        // apply runs the elections, and a later plan depends on who leads.
        moved =
            moved.mapTopics(
                topic ->
                    topics.contains(topic.name())
                        ? topic.mapPartitions(Partition::ledByPreferred)
                        : topic);
      }
      after = input.with(moved);
    }
    return after;
  }

  private void bar(Collection<String> some, Notice why, Blame blame) {
    some.forEach(topic -> obstacles.putIfAbsent(topic, new Obstacle(why, blame)));
  }

  private void judge(Proposal proposal) {
    List<Move> moves = proposal.plan().moves();
    Brokers brokers = input.cluster().brokers();
    barByGuards(
        proposal.refusals().stream().filter(v -> v.guard() != Guard.DISK).toList(),
        topicsOf(moves, any -> true));
    bar(
        topicsOf(moves, move -> !brokers.allUp(move.to())),
        Problem.LIST_NAMES_DOWN_BROKER.notice(
            "Its new lists would name a broker that is down, so the change could not finish.",
            "Start that broker, or add one to replace it."),
        Blame.ANY_MOVE);
    barOtherDirection(proposal);
    barBlockedMinIsrs(proposal);
    // The disks are judged last: without the other topics, the copies may fit.
    if (obstacles.isEmpty() && !proposal.refusals().isEmpty()) {
      // A rebalance of whichever topics happen to fit would even out little.
      Collection<String> hogs =
          request.rules().rebalance() ? topics : DiskHogs.in(input, request, proposal);
      bar(hogs, refusedBy(proposal.refusals().get(0)), Blame.SOME_MOVES);
    }
  }

  /**
   * Records guard violations as obstacles of the topics that they concern. A violation that is not
   * about one of the plan's own partitions is recorded for all the {@code changed} topics.
   */
  private void barByGuards(List<Violation> violations, Collection<String> changed) {
    Violation.byGuard(violations)
        .forEach(
            (guard, cases) -> {
              List<PartitionId> own =
                  cases.stream()
                      .map(Violation::subject)
                      .filter(PartitionId.class::isInstance)
                      .map(PartitionId.class::cast)
                      .toList();
              boolean ofOthers = guard == Guard.OTHER_REASSIGNMENTS || own.isEmpty();
              bar(
                  ofOthers ? changed : PartitionId.topicsOf(own),
                  refusedBy(cases.get(0)),
                  Blame.ANY_MOVE);
            });
  }

  private static Notice refusedBy(Violation first) {
    Guard guard = first.guard();
    return guard.notice(
        "The %s guard would refuse it: %s.".formatted(guard.id(), first), guard.cure());
  }

  /**
   * Records an obstacle for each topic that the plan would lower in a request to raise, or raise in
   * a request to lower. A raise never shares a command with a lowering.
   */
  private void barOtherDirection(Proposal proposal) {
    int sign = request.lower() ? 1 : -1;
    Set<String> wrong =
        topicsOf(
            proposal.plan().moves(), move -> sign * (move.to().size() - move.from().size()) > 0);
    proposal.figures().minIsr().stream()
        .filter(change -> sign * (change.to() - change.expected()) > 0)
        .forEach(change -> wrong.add(change.topic()));
    bar(
        wrong,
        Problem.NO_PLAN.notice("One command would both raise and lower it."),
        Blame.ANY_MOVE);
  }

  private void barBlockedMinIsrs(Proposal proposal) {
    Map<String, Integer> minIsrs = proposal.plan().minIsrsAboveOne();
    Set<String> needHolds =
        topicsOf(
            proposal.plan().moves(),
            move ->
                Move.harmlessMinIsr(move.from(), move.to())
                    < minIsrs.getOrDefault(move.id().topic(), 0));
    needHolds.removeIf(name -> MinIsrGuard.obstacleAfterCleanup(topicNow(name)) == null);
    bar(needHolds, MIN_ISR_BLOCKED, Blame.ANY_MOVE);
    // A hold is not put back while that would stop the writes to some partition.
    for (Violation violation : proposal.violations()) {
      if (violation.guard() == Guard.WRITE_OUTAGE
          && violation.subject() instanceof PartitionId id
          && refusesWritesAfterwards(id.topic())) {
        bar(List.of(id.topic()), MIN_ISR_BLOCKED, Blame.ANY_MOVE);
      }
    }
    proposal
        .plan()
        .minIsrTargets()
        .forEach(
            (name, minIsr) -> {
              if (mayNotChangeMinIsr(topicNow(name)) || refusesWritesAfterwards(name)) {
                bar(List.of(name), MIN_ISR_BLOCKED, Blame.MIN_ISR);
              }
            });
  }

  private boolean refusesWritesAfterwards(String name) {
    return refusingWrites.computeIfAbsent(
        name,
        key -> {
          Topic moved = requireNonNull(after().cluster().topic(name));
          return !moved.partitions().stream().allMatch(moved::acceptsAcksAll);
        });
  }

  /**
   * Whether it may be unsafe to change the topic's min ISR now. Not every input shows the ELR, so
   * with an incomplete input a partition is taken to have one if it has fewer replicas in sync than
   * min ISR. Only such a partition can have an ELR.
   */
  private boolean mayNotChangeMinIsr(Topic topic) {
    boolean poorInput = !input.cluster().gaps().isEmpty();
    return MinIsrGuard.obstacle(topic) != null
        || topic.partitions().stream()
            .anyMatch(
                p ->
                    !topic.acceptsAcksAll(p)
                        || (poorInput && p.inSync().size() < topic.settings().minIsr()));
  }

  /**
   * The topics that the plan can change only in part, each with the reason. The {@code apply}
   * command would still have work to do on these topics after this one plan.
   */
  Map<String, Obstacle> unfinished() {
    Map<String, Obstacle> found = new TreeMap<>();
    Notice offline =
        Problem.OFFLINE.notice(
            "Some of its partitions have no leader, so no plan can change all of it.",
            "See docs/dead-broker.md.");
    proposal().leftAlone().stream()
        .filter(left -> left.reason() == Scope.WhyLeft.LEADERLESS)
        .forEach(left -> found.put(left.topic(), new Obstacle(offline, Blame.ANY_MOVE)));
    proposal().offRule().stream()
        .filter(off -> off.reason() == Scope.WhyLeft.TOO_FEW_REPLICAS)
        .forEach(
            off -> found.putIfAbsent(off.topic(), new Obstacle(MIN_ISR_BLOCKED, Blame.MIN_ISR)));
    // apply plans until nothing changes, and each such plan frees room for another.
    if (request.rules().rebalance() && requireNonNull(draft).isBentForDisks()) {
      Notice tight =
          Problem.UNEVEN_FOR_DISKS.notice(
              "The disks have too little room to even it out in one plan.");
      topics.forEach(topic -> found.putIfAbsent(topic, new Obstacle(tight, Blame.SOME_MOVES)));
    }
    return found;
  }

  /**
   * The topics that would survive fewer failures after the plan, either with every live replica in
   * sync or with today's ISR.
   */
  Map<String, Obstacle> weakened() {
    Set<String> weaker = new TreeSet<>();
    proposal().figures().losses().forEach(loss -> weaker.addAll(loss.topics()));
    Brokers brokers = input.cluster().brokers();
    Plan plan = proposal().plan();
    for (String name : plan.topics().keySet()) {
      Audit.Resilience before = Audit.resilience(topicNow(name), brokers);
      Audit.Resilience then =
          Audit.resilience(requireNonNull(after().cluster().topic(name)), brokers);
      boolean raisesMinIsr = then.settings().assumedMinIsr() > before.settings().assumedMinIsr();
      if (then.assigned().isBelow(before.assigned(), raisesMinIsr)
          || then.today().isBelow(before.today(), raisesMinIsr)) {
        weaker.add(name);
      }
    }
    Notice why =
        Problem.WEAKER.notice("The change would leave it surviving fewer losses than it does now.");
    return weaker.stream()
        .collect(
            toMap(
                name -> name,
                name ->
                    new Obstacle(
                        why,
                        plan.minIsrTargets().containsKey(name)
                            ? Blame.MIN_ISR
                            : Blame.SOME_MOVES)));
  }

  private Topic topicNow(String name) {
    return requireNonNull(input.cluster().topic(name));
  }

  private static Set<String> topicsOf(List<Move> moves, Predicate<Move> which) {
    return moves.stream()
        .filter(which)
        .map(move -> move.id().topic())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
