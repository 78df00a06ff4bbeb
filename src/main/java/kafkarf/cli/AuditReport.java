package kafkarf.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import kafkarf.audit.Audit;
import kafkarf.audit.Finding;
import kafkarf.audit.WhatIf;
import kafkarf.format.Json;
import kafkarf.format.ProposalJson;
import kafkarf.model.Brokers;
import kafkarf.model.PartitionId;
import kafkarf.model.Survival;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/**
 * Prints an audit.
 *
 * @param subject the cluster as it is or, under --after, as the plan would leave it
 * @param today under --after, the cluster as it is
 */
record AuditReport(
    Terminal terminal,
    Brokers brokers,
    Side subject,
    @Nullable Side today,
    Remedies remedies,
    List<String> warnings) {
  private static final int MOST_GROUPS = 8;
  private static final int BAR = 12;

  /** One state of the cluster, judged. */
  record Side(Audit audit, @Nullable WhatIf whatIf) {}

  void print(boolean json) {
    if (json) {
      Map<String, @Nullable Object> report = json(subject);
      report.putAll(Json.object("today", today == null ? null : json(today), "warnings", warnings));
      terminal.json(report);
      return;
    }
    Audit audit = subject.audit();
    terminal.result(
        count(audit.topics().size(), "topic")
            + " and "
            + count(audit.partitions(), "partition")
            + " on "
            + count(brokers.size(), "broker")
            + (racksKnown() ? " in " + count(brokers.rackNames().size(), "rack") : "")
            + (today == null ? "" : ", as the plan would leave them"));
    if (audit.whole() != null) {
      terminal.result(survival());
      terminal.result(groups());
    }
    terminal.result(new FindingsView(terminal, audit.findings(), remedies::spell).lines());
    if (today != null) {
      List<String> mended =
          today.audit().findings().stream()
              .map(Finding::name)
              .distinct()
              .filter(
                  name ->
                      audit.findings().stream().noneMatch(finding -> finding.name().equals(name)))
              .toList();
      terminal.result(
          mended.isEmpty()
              ? "The plan mends no finding."
              : "The plan mends: " + String.join(", ", mended) + ".");
    }
    if (subject.whatIf() != null) {
      terminal.result(whatIf(subject.whatIf(), today == null ? null : today.whatIf()));
    }
  }

  private boolean racksKnown() {
    return !brokers.rackNames().isEmpty();
  }

  private List<String> survival() {
    Table table = new Table("lll").row("", "Brokers", racksKnown() ? "Racks" : "");
    addSurvival(table, "As assigned", Audit.Resilience::assigned);
    addSurvival(table, "With today's ISR", Audit.Resilience::today);
    List<String> lines =
        new ArrayList<>(
            List.of(
                "",
                "Losses that every partition survives"
                    + (today == null ? "" : ", today -> after the plan")));
    lines.addAll(table.lines());
    return lines;
  }

  private void addSurvival(Table table, String title, Function<Audit.Resilience, Survival> which) {
    Function<ToIntFunction<Survival>, String> cell =
        figure ->
            Stream.of(today, subject)
                .filter(Objects::nonNull)
                .map(
                    side ->
                        losses(
                            figure.applyAsInt(which.apply(requireNonNull(side.audit().whole())))))
                .collect(joining(" -> "));
    table.row(
        title + ": reads, acks=0 or 1",
        cell.apply(Survival::brokers),
        racksKnown() ? cell.apply(Survival::racks) : "");
    table.row(
        title + ": acks=all",
        cell.apply(Survival::brokersAcksAll),
        racksKnown() ? cell.apply(Survival::racksAcksAll) : "");
  }

  private static String losses(int survived) {
    return survived < 0 ? "failing" : Integer.toString(survived);
  }

  /** Topics that fare alike share a row. */
  private List<String> groups() {
    Map<List<String>, List<String>> groups = new LinkedHashMap<>();
    for (Audit.Resilience topic : subject.audit().topics()) {
      groups
          .computeIfAbsent(
              List.of(
                  topic.replicationFactor().toString(),
                  topic.settings().assumedMinIsr() + (topic.settings().minIsrKnown() ? "" : "?"),
                  both(topic, Survival::brokers, Survival::brokersAcksAll),
                  racksKnown() ? both(topic, Survival::racks, Survival::racksAcksAll) : ""),
              key -> new ArrayList<>())
          .add(topic.topic());
    }
    int most = groups.values().stream().mapToInt(List::size).max().orElse(0);
    Table table =
        new Table("llllrll").row("RF", "Min ISR", "Brokers", racksKnown() ? "Racks" : "", "Topics");
    groups.entrySet().stream()
        .limit(MOST_GROUPS)
        .forEach(
            group -> {
              List<String> key = group.getKey();
              List<String> names = group.getValue();
              table.row(
                  key.get(0),
                  key.get(1),
                  key.get(2),
                  key.get(3),
                  Words.number(names.size()),
                  terminal.bar(Math.max(names.size(), (double) most / BAR), 0, most, BAR),
                  String.join(", ", names.subList(0, Math.min(2, names.size())))
                      + (names.size() > 2 ? ", ..." : ""));
            });
    List<String> lines =
        new ArrayList<>(
            List.of("", "By topic, worst first: losses survived for reads / for acks=all"));
    lines.addAll(table.lines());
    if (groups.size() > MOST_GROUPS) {
      lines.add(
          Terminal.omitted(
              count(
                  groups.values().stream().skip(MOST_GROUPS).mapToLong(List::size).sum(),
                  "stronger topic")));
    }
    return lines;
  }

  private static String both(
      Audit.Resilience topic, ToIntFunction<Survival> reads, ToIntFunction<Survival> writes) {
    Function<Survival, String> pair =
        survival ->
            losses(reads.applyAsInt(survival)) + " / " + losses(writes.applyAsInt(survival));
    String assigned = pair.apply(topic.assigned());
    return assigned.equals(pair.apply(topic.today()))
        ? assigned
        : assigned + ", now " + pair.apply(topic.today());
  }

  private List<String> whatIf(WhatIf after, @Nullable WhatIf before) {
    Function<Function<WhatIf, Collection<PartitionId>>, String> cell =
        part ->
            (before == null ? "" : Words.number(part.apply(before).size()) + " -> ")
                + Words.number(part.apply(after).size());
    Table table =
        new Table("lrl")
            .row("Offline", cell.apply(WhatIf::offline), some(after.offline()))
            .row(
                "Up, but refusing acks=all",
                cell.apply(WhatIf::belowMinIsr),
                some(after.belowMinIsr()))
            .row("Changing leader", cell.apply(result -> result.newLeaders().keySet()));
    int most = after.takeover().values().stream().max(Integer::compare).orElse(0);
    after.takeover().entrySet().stream()
        .sorted(Map.Entry.<Integer, Integer>comparingByValue().reversed())
        .limit(MOST_GROUPS)
        .forEach(
            heir ->
                table.row(
                    "  to broker " + heir.getKey(),
                    Words.number(heir.getValue()),
                    terminal.bar(heir.getValue(), 0, most, BAR)));
    List<String> lines =
        new ArrayList<>(List.of("", "Partitions after losing " + Words.brokers(after.lost())));
    lines.addAll(table.lines());
    return lines;
  }

  private Map<String, @Nullable Object> json(Side side) {
    Audit audit = side.audit();
    Audit.Resilience whole = audit.whole();
    WhatIf whatIf = side.whatIf();
    return Json.object(
        "cluster",
        Json.object(
            "brokers",
            brokers.size(),
            "racks",
            brokers.rackNames().size(),
            "topics",
            audit.topics().size(),
            "partitions",
            audit.partitions(),
            "survives_assigned",
            ProposalJson.survival(whole == null ? null : whole.assigned(), racksKnown()),
            "survives_in_sync",
            ProposalJson.survival(whole == null ? null : whole.today(), racksKnown())),
        "topics",
        Json.each(
            audit.topics(),
            topic ->
                Json.object(
                    "name",
                    topic.topic(),
                    "partitions",
                    topic.partitions(),
                    "min_rf",
                    topic.replicationFactor().low(),
                    "max_rf",
                    topic.replicationFactor().high(),
                    "min_isr",
                    topic.settings().assumedMinIsr(),
                    "min_isr_assumed",
                    !topic.settings().minIsrKnown(),
                    "survives_assigned",
                    ProposalJson.survival(topic.assigned(), racksKnown()),
                    "survives_in_sync",
                    ProposalJson.survival(topic.today(), racksKnown()))),
        "findings",
        new FindingsView(terminal, audit.findings(), remedies::spell).json(),
        "what_if",
        whatIf == null
            ? null
            : Json.object(
                "lost_brokers",
                whatIf.lost(),
                "offline",
                whatIf.offline(),
                "below_min_isr",
                whatIf.belowMinIsr(),
                "takeover",
                whatIf.takeover(),
                "new_leaders",
                whatIf.newLeaders()));
  }
}
