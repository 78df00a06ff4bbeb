package kafkarf.audit;

import java.util.ArrayList;
import java.util.List;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/** Findings about what the loss of one site, at the widest level, would do. */
record SiteChecks(Brokers brokers, List<Topic> topics, Findings findings) {
  private static final String TWO_SITES =
      "With two sites, no replication factor gives both: a min ISR low enough for writes to go on"
          + " after either site is lost can also be met inside one. That takes a third site.";

  void run() {
    List<String> sites = brokers.racks().sites();
    if (sites.isEmpty()) {
      return;
    }
    List<PartitionId> offline = new ArrayList<>();
    List<PartitionId> stopped = new ArrayList<>();
    List<PartitionId> exposed = new ArrayList<>();
    for (Topic topic : topics) {
      for (Partition partition : topic.partitions()) {
        Replicas live = brokers.live(partition.source());
        int[] held = brokers.perDomain(live, 0);
        int minIsr = topic.settings().effectiveMinIsr(partition.source().size());
        if (held.length == 1) {
          offline.add(topic.idOf(partition));
        } else if (held.length > 1 && topic.settings().minIsrKnown()) {
          if (live.size() - held[0] < minIsr) {
            stopped.add(topic.idOf(partition));
          }
          if (held[0] >= minIsr) {
            exposed.add(topic.idOf(partition));
          }
        }
      }
    }
    String limit = sites.size() == 2 ? TWO_SITES : null;
    findings.warning(
        "site-loss-offline",
        offline,
        "Every copy is in one site, so losing that site takes them offline.");
    findings.warning(
        "site-loss-stops-writes",
        stopped,
        Words.and(
            "Losing one site leaves fewer replicas than min.insync.replicas, which stops acks=all"
                + " writes.",
            limit));
    findings.warning(
        "min-isr-in-one-site",
        exposed,
        Words.and(
            "The replicas of one site are enough for min.insync.replicas, so a write that was"
                + " acknowledged can be lost with that site.",
            limit));
  }
}
