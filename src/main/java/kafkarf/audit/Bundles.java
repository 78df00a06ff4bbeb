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

/** Sorts wishes into few commands. One command has one factor, one min ISR and one set of flags. */
final class Bundles {
  /** A command, before its topics are spelled. */
  record Bundle(PlanRequest request, SortedSet<String> topics) {}

  private Bundles() {}

  /**
   * No topic is in two bundles.
   *
   * @param wishes by topic
   * @param givenUp a topic shares no command with a flag that it has had to give up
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

  /** Every pairing of a wanted factor with a wanted min ISR, those that ask least first. */
  private static List<PlanRequest.Target> targetsAmong(Collection<PlanRequest.Target> wanted) {
    Set<Integer> factors = new TreeSet<>(List.of(0));
    Set<Integer> minIsrs = new TreeSet<>(List.of(0));
    wanted.forEach(target -> factors.add(target.replicationFactor()));
    wanted.forEach(target -> minIsrs.add(target.minIsr()));
    return factors.stream()
        .flatMap(
            factor ->
                minIsrs.stream()
                    .filter(minIsr -> factor == 0 || minIsr <= factor)
                    .map(minIsr -> new PlanRequest.Target(factor, minIsr)))
        .toList();
  }

  /** Whether a command's target gives a topic all that it wants, and nothing else. */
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

  /** The flags that some topics wish for, as wishes that name no topic. */
  private static Set<Wish> flagsOf(Collection<String> topics, Map<String, List<Wish>> wishes) {
    return topics.stream()
        .flatMap(topic -> requireNonNull(wishes.get(topic)).stream())
        .filter(wish -> !wish.kind().isTarget())
        .map(wish -> wish.forTopic(""))
        .collect(toSet());
  }
}
