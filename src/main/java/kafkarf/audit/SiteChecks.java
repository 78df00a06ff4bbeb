package kafkarf.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;

/**
 * The audit's checks of what the loss of one site would do. A site is the first part of a rack
 * path, such as dc-1 in /dc-1/az-1. Where there are no sites, the checks are for the loss of one
 * rack.
 */
final class SiteChecks {
  private static final String TWO_SITES =
      "With two sites, no replication factor gives both: a min ISR low enough for writes to go on"
          + " after either site is lost can also be met inside one. That takes a third site.";

  /**
   * A replication factor that is too low for a min ISR: losing one site or rack stops the writes of
   * such partitions, though they are spread as well as can be.
   */
  private record TooFew(int factor, int minIsr) {}

  private final Brokers brokers;
  private final BestSpread best;
  private final boolean mayRaise;
  private final Findings findings;
  private final List<PartitionId> inOneSite = new ArrayList<>();
  private final List<PartitionId> stopped = new ArrayList<>();
  private final List<PartitionId> exposed = new ArrayList<>();
  private final Map<TooFew, List<PartitionId>> tooFew = new LinkedHashMap<>();

  /**
   * Prepares the checks. {@code mayRaise} says whether a higher replication factor may be offered
   * as a remedy; it is false under a policy, which sets the factors.
   */
  SiteChecks(Brokers brokers, boolean mayRaise, Findings findings) {
    this.brokers = brokers;
    this.mayRaise = mayRaise;
    this.findings = findings;
    best = new BestSpread(brokers, PlacementRules.DEFAULT::mayReceive);
  }

  void run(List<Topic> topics) {
    if (brokers.racks().names().size() < 2) {
      return;
    }
    topics.forEach(topic -> topic.partitions().forEach(partition -> sort(topic, partition)));

    List<String> sites = brokers.racks().sites();
    String limit = sites.size() == 2 ? TWO_SITES : null;
    Problem problem =
        sites.isEmpty() ? Problem.RACK_LOSS_STOPS_WRITES : Problem.SITE_LOSS_STOPS_WRITES;
    String stops =
        Words.and(
            "Losing one %s leaves fewer replicas than min.insync.replicas, which stops acks=all writes."
                .formatted(sites.isEmpty() ? "rack" : "site"),
            limit);
    tooFew.forEach((few, ids) -> addTooFew(problem, stops, few, ids));
    if (!sites.isEmpty()) {
      findings.warning(
          Problem.SITE_LOSS_OFFLINE.notice(
              "Every copy is in one site, so losing that site takes them offline."),
          inOneSite);
      findings.warning(problem.notice(stops), stopped);
      findings.warning(
          Problem.MIN_ISR_IN_ONE_SITE.notice(
              Words.and(
                  "The replicas of one site are enough for min.insync.replicas, so a write that was"
                      + " acknowledged can be lost with that site.",
                  limit)),
          exposed);
    }
  }

  private void sort(Topic topic, Partition partition) {
    Replicas live = brokers.live(partition.source());
    int[] held = brokers.perDomain(live, 0);
    if (held.length == 1) {
      inOneSite.add(topic.idOf(partition));
    }
    if (held.length <= 1 || !topic.settings().minIsrKnown()) {
      return;
    }
    int minIsr = topic.settings().effectiveMinIsr(partition.source().size());
    if (held[0] >= minIsr) {
      exposed.add(topic.idOf(partition));
    }
    if (live.size() - held[0] >= minIsr) {
      return;
    }
    // Other findings cover a partition that one broker's loss stops, or that could be better
    // spread.
    if (live.size() == partition.replicas().size() && live.size() > minIsr && best.isMetBy(live)) {
      tooFew
          .computeIfAbsent(new TooFew(live.size(), minIsr), first -> new ArrayList<>())
          .add(topic.idOf(partition));
    } else {
      stopped.add(topic.idOf(partition));
    }
  }

  /**
   * Reports partitions that have too few replicas to take writes after the loss of a site or rack.
   * The finding names the least replication factor at which writes would go on, if there is one.
   */
  private void addTooFew(Problem problem, String fact, TooFew few, List<PartitionId> ids) {
    for (int factor = few.factor() + 1; factor <= 2 * few.minIsr(); factor++) {
      Replicas list = best.anyOf(factor);
      if (list.size() == factor && factor - brokers.perDomain(list, 0)[0] >= few.minIsr()) {
        Finding.Remedy[] raise = {
          Finding.Replan.toFactor(PartitionId.topicsOf(ids), few.factor(), factor)
        };
        findings.warning(
            problem.notice(fact, "A factor of %s survives it.".formatted(factor)),
            ids,
            mayRaise ? raise : new Finding.Remedy[0]);
        return;
      }
    }
    findings.warning(problem.notice(fact, "With these brokers, no factor survives it."), ids);
  }
}
