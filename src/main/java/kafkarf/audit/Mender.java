package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import org.jspecify.annotations.Nullable;

/** Turns the remedies of an audit's findings into commands that are known to work. */
public final class Mender {
  /**
   * The most times that the search for commands to mend an audit's findings is run. A later search
   * can only find what an earlier one gave up too soon, so few are needed.
   */
  private static final int MOST_SEARCHES = 8;

  private static final Set<Wish.Kind> ALL_KINDS = Set.of(Wish.Kind.values());

  private static final Notice LOWERS =
      Problem.NEEDS_LOWERING.notice(
          "Mending it takes a lowering, which never shares a command with a raise.",
          "Its command is printed with the finding, once there is nothing to raise.");
  private static final Notice NO_EFFECT = Problem.NO_PLAN.notice("A plan would not mend it.");

  private final AuditScope scope;
  private final Stocktaking today;

  Mender(AuditScope scope, Trials trials, List<Finding> findings) {
    this.scope = scope;
    today = new Stocktaking(scope, trials, findings);
  }

  /**
   * Finds commands that mend all the findings which a plan can mend without lowering anything. It
   * uses as few commands as it can find.
   */
  public Fix fix() {
    FixSearch.Result found = searchUntilNothingHelps(Map.of());
    if (found.steps().size() > 1 && !found.givenUp().isEmpty()) {
      // A search that knows from the start what cannot be done gives up nothing else, and may need
      // fewer commands.
      FixSearch.Result again = searchUntilNothingHelps(found.givenUp());
      if (again.steps().size() < found.steps().size()
          && again.after().wishes().size() <= found.after().wishes().size()) {
        found = again;
      }
    }
    ClusterState after = found.after().cluster();
    Audit.Resilience whole =
        Audit.wholeOf(
            audited(after).map(topic -> Audit.resilience(topic, after.brokers())).toList());
    return new Fix(
        found.steps().stream().map(Mender::stepOf).toList(),
        mended(found.after()),
        whole == null ? null : whole.assigned(),
        found.steps().stream().flatMap(Mender::caveatsOf).distinct().toList(),
        leftOut(found));
  }

  /**
   * The audited topics and partitions, as they are in another state of the cluster. They are
   * selected in today's state, since a raise can take partitions out of a selection by replication
   * factor.
   */
  private Stream<Topic> audited(ClusterState other) {
    return scope.topics(today.cluster()).stream()
        .map(
            before ->
                requireNonNull(other.topic(before.name()))
                    .filterPartitions(p -> before.partition(p.index()) != null));
  }

  /**
   * Searches repeatedly for commands that mend an audit's findings, each time on the cluster that
   * the commands so far would leave, until a search finds none or {@link #MOST_SEARCHES} have run.
   * The result has all the commands, and its {@code givenUp} is what still cannot be done after
   * them.
   */
  private FixSearch.Result searchUntilNothingHelps(Map<Wish, Notice> hopeless) {
    FixSearch.Result last = new FixSearch(today, scope.policy(), hopeless).run(ALL_KINDS);
    List<FixSearch.Tried> steps = new ArrayList<>(last.steps());
    for (int searches = 1; searches < MOST_SEARCHES; searches++) {
      last = searchForMore(last.after());
      if (last.steps().isEmpty()) {
        break;
      }
      steps.addAll(last.steps());
    }
    return new FixSearch.Result(steps, last.after(), last.givenUp());
  }

  /**
   * Searches for further commands on the cluster that earlier commands leave. When a topic makes a
   * command with several changes fail, a search can blame the wrong change. So if no command makes
   * the changes together, each kind of change is tried by itself.
   */
  private FixSearch.Result searchForMore(Stocktaking state) {
    FixSearch.Result together = new FixSearch(state, scope.policy(), Map.of()).run(ALL_KINDS);
    if (!together.steps().isEmpty()) {
      return together;
    }
    Map<Wish, Notice> givenUp = new HashMap<>(together.givenUp());
    for (Wish.Kind kind :
        givenUp.keySet().stream()
            .map(Wish::kind)
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList()) {
      FixSearch.Result alone = new FixSearch(state, scope.policy(), Map.of()).run(Set.of(kind));
      if (!alone.steps().isEmpty()) {
        return alone;
      }
      givenUp.putAll(alone.givenUp());
    }
    return new FixSearch.Result(List.of(), state, givenUp);
  }

  private static Fix.Step stepOf(FixSearch.Tried step) {
    Proposal proposal = step.trial().proposal();
    return new Fix.Step(step.request(), proposal.figures(), !proposal.weakenedByHold().isEmpty());
  }

  private static Stream<Notice> caveatsOf(FixSearch.Tried step) {
    List<Notice> caveats = new ArrayList<>();
    Set<Integer> replaced = step.request().rules().replacedBrokers();
    if (!replaced.isEmpty()) {
      caveats.add(
          Problem.BROKER_DOWN.notice(
              "This takes %s (down) as gone for good.".formatted(Words.brokers(replaced)),
              "If it is only restarting, audit again once it is back."));
    }
    Proposal proposal = requireNonNull(step.trial().draft()).withWarnings();
    for (Notice warning : proposal.warnings()) {
      boolean undoesAChoice =
          warning.is(Problem.DEMOTION_ENDED) || warning.is(Problem.FILLS_EMPTY_BROKER);
      if (undoesAChoice) {
        caveats.add(warning);
      }
    }
    if (!proposal.weakenedByHold().isEmpty()) {
      caveats.add(
          Problem.WRITE_OUTAGE.notice(
              "Min ISR of %s is lowered during the copy, so meanwhile a write can be acknowledged with fewer copies."
                  .formatted(Words.some(new TreeSet<>(proposal.weakenedByHold())))));
    }
    return caveats.stream();
  }

  /**
   * The names of the audit findings that the advised commands mend, at least in part: a plan is
   * among the finding's remedies, and at least one of the subjects that it lists is no longer
   * reported afterwards.
   */
  private List<String> mended(Stocktaking after) {
    Set<List<Object>> remaining =
        after.findings().stream()
            .flatMap(f -> f.subjects().stream().map(subject -> List.of(f.name(), subject)))
            .collect(toSet());
    return today.findings().stream()
        .filter(finding -> !finding.plans().isEmpty())
        .filter(
            f ->
                !f.subjects().stream()
                    .allMatch(subject -> remaining.contains(List.of(f.name(), subject))))
        .map(Finding::name)
        .distinct()
        .toList();
  }

  private static List<Fix.LeftOut> leftOut(FixSearch.Result found) {
    Map<String, Fix.LeftOut> byReason = new LinkedHashMap<>();
    for (Finding finding : found.after().toMend()) {
      BiConsumer<String, Notice> add =
          (topic, why) -> {
            Fix.LeftOut left =
                byReason.computeIfAbsent(
                    why.is(Problem.NO_PLAN) ? why.fact() : why.name(),
                    first -> new Fix.LeftOut(why, new TreeSet<>(), new TreeSet<>()));
            left.topics().add(topic);
            left.findings().add(finding.name());
          };
      for (PlanRequest plan : finding.plans()) {
        if (plan.lower()) {
          Map<String, Notice> refused = workable(found.after(), plan, any -> true).refused();
          plan.selection()
              .names()
              .forEach(topic -> add.accept(topic, refused.getOrDefault(topic, LOWERS)));
        } else {
          Wish.of(plan)
              .forEach(
                  wish -> add.accept(wish.topic(), found.givenUp().getOrDefault(wish, NO_EFFECT)));
        }
      }
    }
    return List.copyOf(byReason.values());
  }

  /**
   * The requests that mend one finding by itself. Each covers the topics that pass the {@code
   * topics} test and that it works for. Unlike the commands of {@link #fix}, the requests may
   * lower, may leave out offline partitions, and may weaken a topic if its policy says so.
   */
  public List<PlanRequest> requestsFor(Finding finding, Predicate<String> topics) {
    return finding.plans().stream()
        .flatMap(plan -> Stream.ofNullable(workable(today, plan, topics).request()))
        .toList();
  }

  /**
   * A remedy cut down to the topics that it works for, with the reason why each other topic was
   * refused. The request is null if it would change no topic.
   */
  private record Workable(@Nullable PlanRequest request, Map<String, Notice> refused) {}

  private static Workable workable(
      Stocktaking state, PlanRequest remedy, Predicate<String> wanted) {
    List<String> topics = new ArrayList<>(remedy.selection().names());
    topics.removeIf(wanted.negate());
    Map<String, Notice> refused = new HashMap<>();
    while (!topics.isEmpty()) {
      PlanRequest request = state.selections().select(remedy, topics, refused.keySet());
      Trial trial = state.trying(request);
      Map<String, Obstacle> obstacles = trial.obstacles();
      if (obstacles.isEmpty() && request.policy() == null) {
        obstacles = trial.weakened();
      }
      if (obstacles.isEmpty()) {
        // Without a policy, naming a topic is all that it takes to lower it.
        PlanRequest typed = request.lowering(request.lower() && request.policy() != null);
        return new Workable(trial.proposal().plan().isEmpty() ? null : typed, refused);
      }
      obstacles.forEach((topic, obstacle) -> refused.put(topic, obstacle.why()));
      topics.removeIf(refused::containsKey);
    }
    return new Workable(null, refused);
  }
}
