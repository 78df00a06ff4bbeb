package kafkarf.report;

import static java.util.Objects.requireNonNull;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.number;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.format.OwnFiles;
import kafkarf.message.Words;
import kafkarf.model.Disk;
import kafkarf.model.PartitionId;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.Survival;

/**
 * Writes RUNBOOK.md: the change for a reviewer, followed by the commands of {@link RunbookSteps}.
 */
public final class Runbook {

  private static final int MOST_ROWS = 40;

  private final Proposal proposal;
  private final Figures figures;
  private final Markdown page = new Markdown();

  private Runbook(Proposal proposal) {
    this.proposal = proposal;
    figures = proposal.figures();
  }

  /** The runbook and, if it needs them, its lists of min ISR holds and changes, by file name. */
  public static Map<String, String> files(Proposal proposal, List<String> warnings) {
    Runbook runbook = new Runbook(proposal);
    runbook.whatChanges();
    runbook.whySafe();
    if (!proposal.plan().moves().isEmpty()) {
      runbook.cost();
    }
    runbook.risks(warnings);
    RunbookSteps steps = new RunbookSteps(proposal, runbook.page);
    steps.write();
    Map<String, String> files =
        new TreeMap<>(
            Map.of(
                OwnFiles.RUNBOOK,
                runbook.page.toString(),
                OwnFiles.HOLDS,
                steps.holdsFile(),
                OwnFiles.MIN_ISR_CHANGES,
                steps.changesFile()));
    files.values().removeIf(String::isEmpty);
    return files;
  }

  private void whatChanges() {
    PlanRequest request = proposal.request();
    page.heading(
        1, (request == null ? "Reassign " : Title.of(request) + " for ") + Title.scope(proposal));
    page.heading(2, "What changes");
    if (!proposal.plan().moves().isEmpty()) {
      moves();
    }
    if (!figures.minIsr().isEmpty()) {
      page.text(
          "`min.insync.replicas` changes for good, as `min-isr-changes.txt` lists. A rollback"
              + " restores it, an inherited value as inherited.");
      page.table("Topics", "Min ISR");
      figures
          .minIsrAlike()
          .forEach(
              (values, topics) ->
                  page.row(
                      Words.some(topics.stream().map(name -> "`" + name + "`").toList()),
                      values.get(0) + " to " + values.get(1)));
    }
  }

  private void moves() {
    String clusterId = proposal.plan().clusterId();
    String stages = count(proposal.plan().stages().size(), "stage");
    String cluster = clusterId == null ? "" : ", on cluster " + Markdown.escape(clusterId);
    page.text(
        "%s replicas are copied and %s dropped, in %s"
                .formatted(number(figures.copies()), number(figures.drops()), stages + cluster)
            + ". `reassignment.json` has every new replica list and `rollback.json` every present"
            + " one.");
    page.table("Topic", "Partitions", "Replication factor", "Copies", "Bytes to copy");
    for (Figures.TopicChange t : figures.topics().stream().limit(MOST_ROWS).toList()) {
      String changed = t.changed() + " of " + t.partitions();
      String factor = t.from() + " to " + t.to();
      String size = figures.sizesKnown() ? bytes(t.bytes()) : "unknown";
      page.row("`" + t.name() + "`", changed, factor, number(t.copies()), size);
    }
    rest(figures.topics().size(), "topic");
    SortedMap<Integer, List<PartitionId>> replaced = proposal.replaced();
    if (!replaced.isEmpty()) {
      page.text("These replicas go. `plan.json` lists them all, under `replaced`.");
      page.table("Broker", "Replicas", "Partitions");
      replaced.forEach(
          (broker, ids) ->
              page.row(broker.toString(), number(ids.size()), Markdown.escape(Words.some(ids))));
    }
  }

  private void whySafe() {
    List<String> reasons = new ArrayList<>();
    reasons.add(
        figures.drops() == 0
            ? "No existing replica is moved or dropped."
                + (figures.copies() == 0
                    ? ""
                    : " New replicas copy from the leader while it keeps serving.")
            : "Kafka drops a replica only once every new one is in sync, and each partition keeps"
                + " an in-sync replica.");
    int changed = figures.preferredLeadersChanged();
    reasons.add(
        changed == 0
            ? "No preferred leader changes."
            : "The preferred leader changes for " + count(changed, "partition") + ".");
    reasons.add("Partition counts stay the same, so every key stays in its partition, in order.");
    if (figures.racks().racks() > 0 && figures.partitions() > 0) {
      reasons.add(
          "Spread as well as %s allow: %s of %s."
              .formatted(
                  count(figures.racks().racks(), "rack"),
                  number(figures.racks().bestAfter()),
                  count(figures.partitions(), "partition")));
    }
    Survival before = requireNonNull(figures.before());
    Survival after = requireNonNull(figures.after());
    String change = "%s before, %s after.";
    reasons.add(
        "Broker losses that every changed partition survives: "
            + change.formatted(
                Survival.spelled(before.brokers()), Survival.spelled(after.brokers()))
            + " While still accepting `acks=all`: "
            + change.formatted(
                Survival.spelled(before.brokersAcksAll()),
                Survival.spelled(after.brokersAcksAll())));
    if (!figures.minIsr().isEmpty()) {
      reasons.add(
          "Min ISR goes down before replicas are dropped, and up only once that many are in sync,"
              + " so no write is refused for it.");
    }
    if (figures.partitions() > 0) {
      reasons.add("Each stage has its own rollback file.");
    }
    page.heading(2, "Why it is safe").bullets(reasons);
  }

  private void cost() {
    page.heading(2, "Cost");
    long busiest = figures.busiestBytes();
    String time = duration(Math.max(1, busiest / proposal.throttle()));
    page.text(
        figures.sizesKnown()
            ? ("The change copies %s. At a throttle of %s a second, the busiest broker needs"
                    + " about %s for its %s, and longer under heavy writes.")
                .formatted(bytes(figures.bytes()), bytes(proposal.throttle()), time, bytes(busiest))
            : "Partition sizes were not given, so bytes, time and disk space are unknown. Plan"
                + " with `--log-dirs` and `--disk-capacity` to have them here.");
    page.table("Broker", "Rack", "Replicas", "Bytes", "Disk");
    List<Figures.BrokerChange> brokers = new ArrayList<>(figures.brokers());
    if (brokers.size() > MOST_ROWS) {
      brokers.sort(
          Comparator.comparingLong(Figures.BrokerChange::bytesAfter)
              .thenComparingInt(Figures.BrokerChange::replicasAfter)
              .reversed());
    }
    for (Figures.BrokerChange b : brokers.subList(0, Math.min(MOST_ROWS, brokers.size()))) {
      Disk disk = b.broker().disk();
      page.row(
          b.broker().id() + (b.broker().up() ? "" : " (down)"),
          Markdown.escape(Objects.requireNonNullElse(b.broker().rack(), "-")),
          number(b.replicasBefore()) + " to " + number(b.replicasAfter()),
          figures.sizesKnown()
              ? bytes(b.bytesBefore()) + " to " + bytes(b.bytesAfter())
              : "unknown",
          disk == null
              ? "unknown"
              : percent(disk, 0) + " to " + percent(disk, b.bytesAfter() - b.bytesBefore()));
    }
    rest(brokers.size(), "emptier broker");
  }

  private void risks(List<String> warnings) {
    List<String> risks = new ArrayList<>();
    warnings.forEach(warning -> risks.add(Markdown.escape(warning)));
    if (figures.copies() > 0) {
      risks.add(
          "Copying adds disk and network load. A partition that is written to faster than the"
              + " throttle never catches up.");
    }
    if (figures.drops() > 0) {
      risks.add(
          "Dropped replicas are deleted. Rolling back copies their data again, and needs their"
              + " brokers to be up.");
    }
    if (figures.minIsr().stream().anyMatch(change -> change.to() < change.from())) {
      risks.add("With a lower min ISR, an `acks=all` write can be acknowledged with fewer copies.");
    }
    if (figures.minIsr().stream().anyMatch(change -> change.to() > change.from())) {
      risks.add(
          "With a higher min ISR, `acks=all` writes are refused whenever fewer replicas than that"
              + " are in sync.");
    }
    if (figures.partitions() > 0) {
      risks.add(
          "A broker that has crashed is listed as in sync for some seconds more. kafka-rf asks the"
              + " brokers directly before it drops replicas, in a rollback too. The stock tool does"
              + " not, and can drop the last live copies.");
      risks.add(
          "The plan holds only while nobody else reassigns these partitions. Each stage starts with"
              + " a check for that.");
    }
    page.heading(2, "Risks").bullets(risks);
  }

  private void rest(int rows, String noun) {
    if (rows > MOST_ROWS) {
      page.text("`plan.json` also lists " + count(rows - MOST_ROWS, noun) + " not shown here.");
    }
  }

  private static String percent(Disk disk, long gain) {
    return Math.round(disk.percentWith(gain)) + "%";
  }
}
