package kafkarf.audit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.message.Notice;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Searches for the commands that make all the changes which an audit's findings ask for. Each
 * change to one topic is a {@link Wish}.
 *
 * <p>The search puts the commands through the planner, audits the cluster that they would leave,
 * and adds what that audit asks for, such as min ISR 2 once there are three replicas. Where a topic
 * makes a command fail, the search gives up one of that topic's wishes and starts again.
 */
final class FixSearch {
  /** A command that would change something, with the result of putting it through the planner. */
  record Tried(PlanRequest request, Trial trial) {}

  /**
   * The result of a search for fixes: the commands in order, the cluster that they would leave, and
   * the wanted changes that were given up, each with the reason.
   */
  record Result(List<Tried> steps, Stocktaking after, Map<Wish, Notice> givenUp) {}

  private final Stocktaking start;
  private final Selections selections;
  private final @Nullable Policy policy;
  private final Map<Wish, Notice> givenUp;

  /**
   * The topics that have made a command fail. A command must not select them by a pattern that is
   * meant for other topics.
   */
  private final Set<String> avoided = new HashSet<>();

  /**
   * Prepares a search for the commands that mend an audited cluster. The changes in {@code
   * hopeless} are known to fail, and are given up from the start.
   */
  FixSearch(Stocktaking start, @Nullable Policy policy, Map<Wish, Notice> hopeless) {
    this.start = start;
    this.policy = policy;
    selections = start.selections();
    givenUp = new HashMap<>(hopeless);
    hopeless.keySet().forEach(wish -> avoided.add(wish.topic()));
  }

  /** Finds the commands that mend what the audit has found, using only changes of these kinds. */
  Result run(Set<Wish.Kind> kinds) {
    Set<Wish> wishes = new HashSet<>();
    while (true) {
      SortedMap<String, List<Wish>> byTopic =
          wishes.stream().collect(groupingBy(Wish::topic, TreeMap::new, toList()));
      List<Tried> steps = new ArrayList<>();
      Map<String, Obstacle> obstacles = new HashMap<>();
      Stocktaking after = tryInTurn(byTopic, steps, obstacles);
      if (obstacles.isEmpty() && wishes.addAll(nextWishes(after, wishes, kinds))) {
        continue;
      }
      // Whether a topic ends up weaker is judged only once all wishes are in: min ISR 2 alone can
      // weaken a topic that a fourth replica saves.
      if (obstacles.isEmpty()) {
        steps.forEach(step -> obstacles.putAll(step.trial().weakened()));
      }
      if (obstacles.isEmpty()) {
        return new Result(steps, after, givenUp);
      }
      obstacles.forEach(
          (topic, obstacle) -> giveUp(topic, obstacle, byTopic.getOrDefault(topic, List.of())));
      // Start again from no wishes, since some only followed from those that were just given up.
      wishes.clear();
    }
  }

  /**
   * Groups the changes wanted for each topic (the wishes) into commands, and tries each on the
   * cluster that the earlier commands leave. Commands that work and change something are added to
   * {@code steps}. The first that fails fills {@code obstacles} and ends the loop. Returns the
   * cluster after the steps.
   */
  private Stocktaking tryInTurn(
      SortedMap<String, List<Wish>> wishes, List<Tried> steps, Map<String, Obstacle> obstacles) {
    Stocktaking state = start;
    Set<String> elsewhere = new HashSet<>(avoided);
    elsewhere.addAll(wishes.keySet());
    for (Bundles.Bundle bundle : Bundles.of(start.cluster(), wishes, givenUp.keySet(), policy)) {
      PlanRequest request = selections.select(bundle.request(), bundle.topics(), elsewhere);
      Trial trial = state.trying(request);
      obstacles.putAll(trial.obstacles().isEmpty() ? trial.unfinished() : trial.obstacles());
      if (!obstacles.isEmpty()) {
        break;
      }
      if (!trial.proposal().plan().isEmpty()) {
        steps.add(new Tried(request, trial));
      }
      state = state.after(trial);
    }
    return state;
  }

  /**
   * The changes that an audit of this state asks for, and that are neither known nor given up.
   * Changes for evenness wait until nothing else is asked for, since a raise often brings evenness
   * at no cost. Even leaders wait for a rebalance, which includes them.
   */
  private List<Wish> nextWishes(Stocktaking state, Set<Wish> known, Set<Wish.Kind> kinds) {
    List<Wish> fresh =
        state.wishes().stream()
            .filter(wish -> kinds.contains(wish.kind()))
            .filter(wish -> !known.contains(wish) && !givenUp.containsKey(wish))
            .toList();
    List<Wish> urgent = fresh.stream().filter(wish -> !wish.kind().isEvenness()).toList();
    if (!urgent.isEmpty() || fresh.isEmpty()) {
      return urgent;
    }
    Wish.Kind widest = fresh.stream().map(Wish::kind).max(Comparator.naturalOrder()).orElseThrow();
    return fresh.stream().filter(wish -> wish.kind() == widest).toList();
  }

  private void giveUp(String topic, Obstacle obstacle, List<Wish> wishes) {
    avoided.add(topic);
    obstacle.toGiveUp(wishes).forEach(wish -> givenUp.put(wish, obstacle.why()));
  }
}
