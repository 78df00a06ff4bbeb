package kafkarf.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.RackRules;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rack each broker is in for planning, from the cluster's own racks and the
 * operator's rack flags.
 */
public final class RackChoice {
  private RackChoice() {}

  /**
   * Returns the cluster with the racks that placement is to use. Warnings about unknown or
   * similarly spelled racks are added to {@code warnings}.
   *
   * @param receives the brokers that may get new replicas. Only their racks have to be known
   */
  public static ClusterState apply(
      ClusterState cluster, RackRules racks, Predicate<Broker> receives, List<Notice> warnings) {
    cluster.brokers().require(racks.given().keySet(), "--racks");
    Brokers brokers = racks.over(cluster.brokers());
    if (racks.ignored()) {
      return cluster.withBrokers(brokers.map(broker -> broker.withRack(null)));
    }
    requireLevelsToMatch(brokers.racks().names(), racks.levels());
    warnings.addAll(spelledAlike(brokers.racks().names()));

    List<Integer> rackless = brokers.ids(broker -> broker.rack() == null);
    List<Integer> needed = brokers.ids(broker -> broker.rack() == null && receives.test(broker));
    if (brokers.racks().names().isEmpty()) {
      warnings.add(
          Problem.RACKS_UNKNOWN.notice(
              "No racks are known, so replicas may share one.", "Give them with --racks."));
    } else if (!needed.isEmpty()) {
      throw new InputException(
          "the rack of %s is unknown, but other brokers have racks."
              .formatted(Words.brokers(needed)),
          "Give every broker that is to get replicas a rack, with --racks if need be. A plan needs"
              + " none for those of --replace-brokers or --exclude-brokers. To ignore all racks,"
              + " pass --disable-rack-aware.");
    } else if (!rackless.isEmpty()) {
      // Before Kafka 4, a cluster forgets the rack of a broker that is down.
      warnings.add(
          Problem.RACKS_UNKNOWN.notice(
              "The rack of %s is unknown, and is taken to differ from all others."
                  .formatted(Words.brokers(rackless))));
    }
    return racks.equals(RackRules.NONE) ? cluster : cluster.withBrokers(brokers);
  }

  private static void requireLevelsToMatch(List<String> names, @Nullable String levels) {
    List<String> unmatched =
        names.stream().filter(name -> levels != null && !name.matches(levels)).toList();
    if (!unmatched.isEmpty()) {
      throw new InputException(
          "--rack-levels does not match " + Words.some(unmatched) + ".",
          "It has to match the whole name of every rack, with a group for each level, as"
              + " '(.*)-(.*)' does for fra-r1.");
    }
  }

  private static List<Notice> spelledAlike(List<String> names) {
    Map<String, List<String>> byPlainName =
        names.stream()
            .collect(
                groupingBy(
                    rack -> rack.toLowerCase(Locale.ROOT).replaceAll("[\\s_.-]+", " "),
                    TreeMap::new,
                    toList()));
    return byPlainName.values().stream()
        .filter(alike -> alike.size() > 1)
        .map(
            alike ->
                Problem.RACKS_ALIKE.notice(
                    "These racks differ only in case or punctuation, and Kafka counts each as a rack of its own: %s."
                        .formatted(Words.some(alike)),
                    "If they are one place, spell it one way."))
        .toList();
  }
}
