package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.model.ClusterState;
import kafkarf.model.RackRules;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Groups the changes that topics need (their {@link Wish}es) into few commands. One command has one
 * replication factor, one min ISR and one set of flags.
 */
final class Bundles {
  /**
   * One command's request and the topics that it is for. The request does not select the topics
   * yet; {@link Selections} does that.
   */
  record Bundle(PlanRequest request, SortedSet<String> topics) {}

  private Bundles() {}

  /**
   * Groups the topics that an audit wants changed into commands, so that each topic is in exactly
   * one. It is greedy: the replication factor and min ISR that suit most topics are taken first.
   *
   * @param wishes the changes that each topic needs
   * @param givenUp the changes that cannot be made. A topic is kept out of any command with a flag
   *     that was given up for it
   */
  static List<Bundle> of(
      ClusterState cluster,
      SortedMap<String, List<Wish>> wishes,
      Set<Wish> givenUp,
      @Nullable Policy policy) {
    Map<String, PlanRequest.Target> left = new TreeMap<>();
    wishes.forEach(
        (topic, own) ->
            left.put(
                topic,
                new PlanRequest.Target(
                    highest(own, Wish.Kind.FACTOR), highest(own, Wish.Kind.MIN_ISR))));
    List<Bundle> bundles = new ArrayList<>();
    while (!left.isEmpty()) {
      PlanRequest.Target best = PlanRequest.Target.SAME;
      List<String> most = List.of();
      for (PlanRequest.Target target : targetsAmong(left.values())) {
        List<String> served =
            left.entrySet().stream()
                .filter(
                    each ->
                        serves(
                            target, each.getValue(), requireNonNull(cluster.topic(each.getKey()))))
                .map(Map.Entry::getKey)
                .toList();
        if (served.size() > most.size()) {
          best = target;
          most = served;
        }
      }
      most.forEach(left::remove);
      bundles.addAll(splitByFlags(best, most, wishes, givenUp, policy));
    }
    return bundles;
  }

  private static int highest(List<Wish> wishes, Wish.Kind kind) {
    return wishes.stream()
        .filter(wish -> wish.kind() == kind)
        .mapToInt(Wish::value)
        .max()
        .orElse(0);
  }

  /**
   * Lists the targets that a command could have: every pairing of a wanted replication factor with
   * a wanted min ISR, those that ask least first.
   */
  private static List<PlanRequest.Target> targetsAmong(Collection<PlanRequest.Target> wanted) {
    Set<Integer> factors = new TreeSet<>(List.of(0));
    Set<Integer> minIsrs = new TreeSet<>(List.of(0));
    wanted.forEach(target -> factors.add(target.replicationFactor()));
    wanted.forEach(target -> minIsrs.add(target.minIsr()));
    return factors.stream()
        .flatMap(factor -> minIsrs.stream().map(minIsr -> new PlanRequest.Target(factor, minIsr)))
        // What a topic wants itself always stays, so that every topic finds a target.
        .filter(
            target ->
                target.replicationFactor() == 0
                    || target.minIsr() <= target.replicationFactor()
                    || wanted.contains(target))
        .toList();
  }

  /**
   * Whether a command's target gives a topic the replication factor and min ISR that it needs, and
   * raises nothing else.
   */
  private static boolean serves(PlanRequest.Target target, PlanRequest.Target wanted, Topic topic) {
    int factor = target.replicationFactor();
    boolean ofFactor =
        wanted.replicationFactor() > 0
            ? factor == wanted.replicationFactor()
            : factor <= Audit.factorOf(topic).low();
    boolean ofMinIsr =
        wanted.minIsr() > 0
            ? target.minIsr() == wanted.minIsr()
            : target.minIsr() <= topic.settings().assumedMinIsr();
    return ofFactor && ofMinIsr;
  }

  private static List<Bundle> splitByFlags(
      PlanRequest.Target target,
      List<String> topics,
      Map<String, List<Wish>> wishes,
      Set<Wish> givenUp,
      @Nullable Policy policy) {
    Set<Wish> flags = flagsOf(topics, wishes);
    Map<Set<Wish>, SortedSet<String>> byBarredFlags = new LinkedHashMap<>();
    for (String topic : topics) {
      Set<Wish> barred =
          flags.stream().filter(flag -> givenUp.contains(flag.forTopic(topic))).collect(toSet());
      byBarredFlags.computeIfAbsent(barred, first -> new TreeSet<>()).add(topic);
    }
    List<Bundle> bundles = new ArrayList<>();
    for (SortedSet<String> alike : byBarredFlags.values()) {
      Set<Wish> own = flagsOf(alike, wishes);
      boolean byPolicy = own.stream().anyMatch(flag -> flag.kind() == Wish.Kind.POLICY);
      PlanRequest request = PlanRequest.keepingFactors(Wish.rulesFor(own), RackRules.NONE);
      bundles.add(new Bundle(request.asking(target, byPolicy ? policy : null), alike));
    }
    return bundles;
  }

  /**
   * The command flags that these topics need, such as a rebalance, as wishes with an empty topic
   * name.
   */
  private static Set<Wish> flagsOf(Collection<String> topics, Map<String, List<Wish>> wishes) {
    return topics.stream()
        .flatMap(topic -> requireNonNull(wishes.get(topic)).stream())
        .filter(wish -> !wish.kind().isTarget())
        .map(wish -> wish.forTopic(""))
        .collect(toSet());
  }
}
