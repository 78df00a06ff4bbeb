package kafkarf.audit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;

/**
 * Findings about what the loss of one site, at the widest level, would do; or of one rack, where
 * there are no sites.
 */
record SiteChecks(Brokers brokers, List<Topic> topics, Findings findings) {
  private static final String TWO_SITES =
      "With two sites, no replication factor gives both: a min ISR low enough for writes to go on"
          + " after either site is lost can also be met inside one. That takes a third site.";

  /**
   * Partitions of one factor and min ISR whose writes stop, though they are as well spread as can
   * be.
   */
  private record TooFew(int factor, int minIsr) {}

  void run() {
    List<String> sites = brokers.racks().sites();
    BestSpread best = new BestSpread(brokers, PlacementRules.DEFAULT::mayReceive);
    List<PartitionId> offline = new ArrayList<>();
    List<PartitionId> stopped = new ArrayList<>();
    List<PartitionId> exposed = new ArrayList<>();
    Map<TooFew, List<PartitionId>> tooFew = new LinkedHashMap<>();
    for (Topic topic : brokers.racks().names().size() < 2 ? List.<Topic>of() : topics) {
      for (Partition partition : topic.partitions()) {
        Replicas live = brokers.live(partition.source());
        int[] held = brokers.perDomain(live, 0);
        int minIsr = topic.settings().effectiveMinIsr(partition.source().size());
        if (held.length == 1) {
          offline.add(topic.idOf(partition));
        } else if (held.length > 1 && topic.settings().minIsrKnown()) {
          // Other findings cover a partition that one broker's loss stops, or that could be better
          // spread.
          boolean needsMore =
              live.size() == partition.replicas().size()
                  && live.size() > minIsr
                  && best.isMetBy(live);
          if (live.size() - held[0] < minIsr) {
            (needsMore
                    ? tooFew.computeIfAbsent(
                        new TooFew(live.size(), minIsr), alike -> new ArrayList<>())
                    : stopped)
                .add(topic.idOf(partition));
          }
          if (held[0] >= minIsr) {
            exposed.add(topic.idOf(partition));
          }
        }
      }
    }
    String place = sites.isEmpty() ? "rack" : "site";
    String limit = sites.size() == 2 ? TWO_SITES : null;
    String stops =
        "Losing one %s leaves fewer replicas than min.insync.replicas, which stops acks=all writes."
            .formatted(place);
    tooFew.forEach(
        (few, ids) ->
            addTooFew(place + "-loss-stops-writes", ids, Words.and(stops, limit), few, best));
    if (!sites.isEmpty()) {
      findings.warning(
          "site-loss-offline",
          offline,
          "Every copy is in one site, so losing that site takes them offline.");
      findings.warning("site-loss-stops-writes", stopped, Words.and(stops, limit));
      findings.warning(
          "min-isr-in-one-site",
          exposed,
          Words.and(
              "The replicas of one site are enough for min.insync.replicas, so a write that was"
                  + " acknowledged can be lost with that site.",
              limit));
    }
  }

  /** Names the least factor at which writes go on. */
  private void addTooFew(
      String name, List<PartitionId> ids, String why, TooFew few, BestSpread best) {
    for (int factor = few.factor() + 1;
        factor <= 2 * few.minIsr() && best.anyOf(factor).size() == factor;
        factor++) {
      if (factor - brokers.perDomain(best.anyOf(factor), 0)[0] >= few.minIsr()) {
        findings.warning(
            name,
            ids,
            Words.and(why, "A factor of %s survives it.".formatted(factor)),
            Finding.Replan.toFactor(PartitionId.topicsOf(ids), few.factor(), factor));
        return;
      }
    }
    findings.warning(name, ids, Words.and(why, "With these brokers, no factor survives it."));
  }
}
