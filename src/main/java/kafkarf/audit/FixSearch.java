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
 * Looks for the commands that grant all wishes at once. It tries them, audits the cluster that they
 * would leave, and adds what that audit asks for, such as min ISR 2 once there are three replicas.
 * Where a topic stands in the way, it gives up one of that topic's wishes and starts again.
 */
final class FixSearch {
  /** A command that would change something, with its trial. */
  record Tried(PlanRequest request, Trial trial) {}

  /** The commands in order, and the cluster that they leave. */
  record Result(List<Tried> steps, Stocktaking after, Map<Wish, Notice> givenUp) {}

  private final Stocktaking start;
  private final Selections selections;
  private final @Nullable Policy policy;
  private final Map<Wish, Notice> givenUp;

  /** Topics that have been an obstacle, and so are not selected along with the others. */
  private final Set<String> avoided = new HashSet<>();

  /** The wishes in {@code hopeless} are given up from the start. */
  FixSearch(Stocktaking start, @Nullable Policy policy, Map<Wish, Notice> hopeless) {
    this.start = start;
    this.policy = policy;
    selections = start.selections();
    givenUp = new HashMap<>(hopeless);
    hopeless.keySet().forEach(wish -> avoided.add(wish.topic()));
  }

  /** Grants only wishes of these kinds. */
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
      // Only the finished command is judged for this: min ISR 2 alone can weaken a topic that a
      // fourth replica saves.
      if (obstacles.isEmpty()) {
        steps.forEach(step -> obstacles.putAll(step.trial().weakened()));
      }
      if (obstacles.isEmpty()) {
        return new Result(steps, after, givenUp);
      }
      obstacles.forEach(
          (topic, obstacle) -> giveUp(topic, obstacle, byTopic.getOrDefault(topic, List.of())));
      // Some wishes only followed from those that are gone.
      wishes.clear();
    }
  }

  /**
   * Adds to {@code steps} until a command meets {@code obstacles}, and returns the cluster after
   * them.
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
   * The new wishes of a cluster. Evenness waits until nothing else is asked for, since a raise
   * often brings it at no cost; and even leaders wait for a rebalance, which includes them.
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
