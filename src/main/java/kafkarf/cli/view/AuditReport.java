package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.app.Auditing;
import kafkarf.audit.Audit;
import kafkarf.audit.Fix;
import kafkarf.audit.WhatIf;
import kafkarf.cli.advice.Remedies;
import kafkarf.format.FiguresJson.Survives;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.PartitionId;
import kafkarf.model.Survival;
import kafkarf.model.TopicSettings;
import org.jspecify.annotations.Nullable;

/** Prints an audit. */
public record AuditReport(Terminal terminal, Auditing.Result result, Remedies remedies) {
  private static final int MOST_GROUPS = 8;
  private static final int BAR = 12;

  record AuditJson(
      @JsonUnwrapped SideJson subject,
      @Nullable SideJson today,
      @Nullable String fix,
      FixView.DetailsJson fixDetails) {}

  record SideJson(
      ClusterJson cluster,
      List<TopicJson> topics,
      List<FindingsView.AsJson> findings,
      @Nullable WhatIf whatIf) {}

  record ClusterJson(
      int brokers,
      int racks,
      int topics,
      int partitions,
      @Nullable Survives survivesAssigned,
      @Nullable Survives survivesInSync) {}

  record TopicJson(
      String name,
      int partitions,
      int minRf,
      int maxRf,
      @Nullable Integer minIsr,
      boolean minIsrAssumed,
      @Nullable Survives survivesAssigned,
      @Nullable Survives survivesInSync) {}

  public void print(boolean json) {
    Auditing.Side subject = result.subject();
    Auditing.Side today = result.today();
    Brokers brokers = result.brokers();
    terminal.warn(result.warnings());
    Fix fix = subject.audit().mender().fix();
    FixView ending = new FixView(terminal, fix, remedies, racksKnown());
    if (json) {
      terminal.json(
          new AuditJson(
              json(subject),
              today == null ? null : json(today),
              ending.command(),
              ending.details()));
      return;
    }
    Audit audit = subject.audit();
    String held =
        count(audit.topics().size(), "topic") + " and " + count(audit.partitions(), "partition");
    String racks =
        racksKnown()
            ? " in " + Words.racks(brokers.racks().sites().size(), brokers.racks().names().size())
            : "";
    List<Integer> down = brokers.ids(broker -> !broker.up());
    String when = today == null ? "" : ", as the plan would leave them";
    terminal.toStdout(
        held
            + " on "
            + count(brokers.size(), "broker")
            + racks
            + when
            + (down.isEmpty()
                ? ""
                : "; " + Words.brokers(down) + (down.size() == 1 ? " is down" : " are down")));
    if (audit.whole() != null) {
      terminal.toStdout(survival());
      terminal.toStdout(groups());
    }
    // A finding gets a plan command of its own only for the topics that the audit's closing
    // command leaves out.
    terminal.toStdout(
        new FindingsView(terminal, audit.findings())
            .lines(
                finding ->
                    remedies.of(
                        finding, audit.mender(), fix.topicsLeftWith(finding.name())::contains)));
    if (today != null) {
      Set<String> mended = new LinkedHashSet<>();
      today.audit().findings().forEach(finding -> mended.add(finding.name()));
      audit.findings().forEach(finding -> mended.remove(finding.name()));
      terminal.toStdout(
          mended.isEmpty()
              ? "The plan mends no finding."
              : "The plan mends: " + String.join(", ", mended) + ".");
    }
    if (subject.whatIf() != null) {
      terminal.toStdout(whatIf(subject.whatIf(), today == null ? null : today.whatIf()));
    }
    terminal.toStdout(ending.lines(today != null));
  }

  private boolean racksKnown() {
    return !result.brokers().racks().names().isEmpty();
  }

  /**
   * Makes a table cell for each kind of loss: of brokers, and of racks and sites if those are
   * known.
   */
  private List<String> perKind(IntFunction<String> cell) {
    return IntStream.range(0, racksKnown() ? 1 + result.brokers().racks().levels() : 1)
        .mapToObj(cell)
        .toList();
  }

  private List<String> kindTitles() {
    Survival any = requireNonNull(result.subject().audit().whole()).assigned();
    return perKind(kind -> Words.capitalized(any.nameOf(kind)) + "s");
  }

  private static Object[] cells(List<?>... parts) {
    return Stream.of(parts).flatMap(List::stream).toArray();
  }

  private List<String> survival() {
    TextTable table =
        new TextTable("l".repeat(1 + kindTitles().size())).row(cells(List.of(""), kindTitles()));
    boolean lagging =
        Stream.of(result.today(), result.subject())
            .filter(Objects::nonNull)
            .map(side -> requireNonNull(side.audit().whole()))
            .anyMatch(whole -> !whole.assigned().equals(whole.today()));
    addSurvival(table, lagging ? "As assigned: " : "", Audit.Resilience::assigned);
    if (lagging) {
      addSurvival(table, "With today's ISR: ", Audit.Resilience::today);
    }
    String when = result.today() == null ? "" : ", today -> after the plan";
    return table.under("", "Losses that every partition survives" + when);
  }

  private void addSurvival(
      TextTable table, String title, Function<Audit.Resilience, Survival> which) {
    List<Survival> sides =
        Stream.of(result.today(), result.subject())
            .filter(Objects::nonNull)
            .map(side -> which.apply(requireNonNull(side.audit().whole())))
            .toList();
    for (boolean acksAll : List.of(false, true)) {
      table.row(
          cells(
              List.of(title + (acksAll ? "acks=all" : "reads, acks=0 or 1")),
              perKind(
                  kind ->
                      sides.stream()
                          .map(side -> Survival.spelled(side.losses(kind, acksAll)))
                          .collect(joining(" -> ")))));
    }
  }

  /**
   * The table of the losses that each topic survives. Topics with the same replication factor, min
   * ISR and figures share a row.
   */
  private List<String> groups() {
    Map<List<Object>, List<String>> groups = new LinkedHashMap<>();
    for (Audit.Resilience topic : result.subject().audit().topics()) {
      String minIsr = TopicSettings.spelled(topic.settings().minIsr());
      List<Object> key =
          List.of(
              cells(
                  List.of(topic.replicationFactor(), minIsr), perKind(kind -> both(topic, kind))));
      groups.computeIfAbsent(key, alike -> new ArrayList<>()).add(topic.topic());
    }
    int most = groups.values().stream().mapToInt(List::size).max().orElse(0);
    TextTable table =
        new TextTable("l".repeat(2 + kindTitles().size()) + "rll")
            .row(cells(List.of("RF", "Min ISR"), kindTitles(), List.of("Topics")));
    for (List<Object> key : groups.keySet().stream().limit(MOST_GROUPS).toList()) {
      List<String> names = requireNonNull(groups.get(key));
      String bar = terminal.bar(Math.max(names.size(), (double) most / BAR), 0, most, BAR);
      String first =
          names.stream().limit(2).collect(joining(", ", "", names.size() > 2 ? ", ..." : ""));
      table.row(cells(key, List.of(names.size(), bar, first)));
    }
    List<String> lines =
        new ArrayList<>(
            table.under("", "By topic, worst first: losses survived for reads / for acks=all"));
    if (groups.size() > MOST_GROUPS) {
      lines.add(
          Terminal.omitted(
              count(
                  groups.values().stream().skip(MOST_GROUPS).mapToLong(List::size).sum(),
                  "stronger topic")));
    }
    return lines;
  }

  private static String both(Audit.Resilience topic, int kind) {
    Function<Survival, String> pair =
        survival ->
            Survival.spelled(survival.losses(kind, false))
                + " / "
                + Survival.spelled(survival.losses(kind, true));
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
    TextTable table = new TextTable("lrl");
    table.row("Offline", cell.apply(WhatIf::offline), some(after.offline()));
    table.row(
        "Up, but refusing acks=all", cell.apply(WhatIf::belowMinIsr), some(after.belowMinIsr()));
    table.rowIf(
        !after.minIsrUnknown().isEmpty(),
        "Up, but unknown for acks=all",
        cell.apply(WhatIf::minIsrUnknown),
        some(after.minIsrUnknown()));
    table.row("Changing leader", cell.apply(result -> result.newLeaders().keySet()));
    int most = after.takeover().values().stream().max(Integer::compare).orElse(0);
    var heirs = new ArrayList<>(after.takeover().entrySet());
    heirs.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
    for (var heir : heirs.subList(0, Math.min(MOST_GROUPS, heirs.size()))) {
      String bar = terminal.bar(heir.getValue(), 0, most, BAR);
      table.row("  to broker " + heir.getKey(), heir.getValue(), bar);
    }
    return table.under("", "Partitions after losing " + Words.brokers(after.lostBrokers()));
  }

  private SideJson json(Auditing.Side side) {
    Audit audit = side.audit();
    Audit.Resilience whole = audit.whole();

    Brokers brokers = result.brokers();
    return new SideJson(
        new ClusterJson(
            brokers.size(),
            brokers.racks().names().size(),
            audit.topics().size(),
            audit.partitions(),
            Survives.of(whole == null ? null : whole.assigned(), racksKnown()),
            Survives.of(whole == null ? null : whole.today(), racksKnown())),
        audit.topics().stream().map(this::json).toList(),
        new FindingsView(terminal, audit.findings())
            .json(finding -> remedies.of(finding, audit.mender(), any -> true)),
        side.whatIf());
  }

  private TopicJson json(Audit.Resilience t) {
    return new TopicJson(
        t.topic(),
        t.partitions(),
        t.replicationFactor().low(),
        t.replicationFactor().high(),
        t.settings().minIsrKnown() ? t.settings().minIsr() : null,
        !t.settings().minIsrKnown(),
        Survives.of(t.assigned(), racksKnown()),
        Survives.of(t.today(), racksKnown()));
  }
}
