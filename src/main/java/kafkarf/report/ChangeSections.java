package kafkarf.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.number;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.format.FiguresJson;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Survival;
import kafkarf.model.SurvivalLoss;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.LeaderRules;
import org.jspecify.annotations.Nullable;

/** Describes a change, for its runbook and its report alike. */
record ChangeSections(Change change) {
  private static final String NO_SIZES = "unknown, since the plan has no partition sizes";

  /** What comes before all else: whatever the change leaves weaker, unasked. */
  List<Block> losses() {
    return requireNonNullElse(change.figures().survivesLess(), List.<SurvivalLoss>of()).stream()
        .<Block>map(loss -> new Block.Verdict(Block.Tone.BAD, loss.sentence()))
        .toList();
  }

  List<Block> whatAndWhy(int mostTopics) {
    List<Block> blocks = new ArrayList<>(List.of(new Block.Heading("What changes and why")));
    blocks.add(new Block.Text(String.join(" ", why()) + " " + String.join(" ", what())));
    List<Change.TopicMoves> topics = change.topics();
    if (!topics.isEmpty()) {
      List<Change.TopicMoves> rest =
          topics.subList(
              topics.size() > mostTopics + 1 ? mostTopics : topics.size(), topics.size());
      Stream<List<Change.TopicMoves>> rows =
          topics.subList(0, topics.size() - rest.size()).stream().map(List::of);
      blocks.add(
          Block.Table.of(
              Stream.concat(rows, Stream.of(rest))
                  .filter(row -> !row.isEmpty())
                  .map(ChangeSections::topicRow),
              "Topic",
              "Partitions",
              "Replication factor",
              "Bytes to copy"));
    }
    return blocks;
  }

  private static List<String> topicRow(List<Change.TopicMoves> topics) {
    Figures.Range from =
        Figures.Range.of(
            topics.stream()
                .flatMapToInt(t -> IntStream.of(t.minRfBefore(), t.maxRfBefore()))
                .summaryStatistics());
    Figures.Range to =
        Figures.Range.of(
            topics.stream()
                .flatMapToInt(t -> IntStream.of(t.minRfAfter(), t.maxRfAfter()))
                .summaryStatistics());
    return List.of(
        topics.size() == 1 ? topics.get(0).name() : number(topics.size()) + " smaller topics",
        number(topics.stream().mapToLong(Change.TopicMoves::changed).sum()),
        from + " to " + to,
        topics.get(0).bytesToCopy() == null
            ? "unknown"
            : bytes(topics.stream().mapToLong(t -> requireNonNullElse(t.bytesToCopy(), 0L)).sum()));
  }

  private List<String> why() {
    List<String> why = new ArrayList<>();
    PlanRequest request = change.request();
    if (request == null) {
      why.add("This makes the moves of a reassignment file.");
    } else {
      why.addAll(replacement(request.rules().replacedBrokers()));
      why.addAll(
          request.policy() == null ? List.of() : List.of("These topics are off their policy."));
      why.addAll(
          request.rules().rebalance()
              ? List.of("Replicas are evened out over the brokers.")
              : List.of());
      LeaderRules leaders = request.rules().leaders();
      why.addAll(
          leaders.demoted().isEmpty()
              ? List.of()
              : List.of("Leaderships are taken off " + Words.brokers(leaders.demoted()) + "."));
      why.addAll(
          leaders.racks().isEmpty()
              ? List.of()
              : List.of("Leaderships are kept in " + some(leaders.racks()) + "."));
      why.addAll(
          request.rules().balanceLeaders() && change.figures().preferredLeadersChanged() > 0
              ? List.of("Leaderships are evened out, to spread the load.")
              : List.of());
    }
    int before = requireNonNull(change.figures().survivesBefore()).brokers();
    int after = requireNonNull(change.figures().survivesAfter()).brokers();
    if (before >= 0 && after > before) {
      why.add(
          "Before the change, losing %s can take a partition offline; afterwards it takes %s."
              .formatted(count(before + 1L, "broker"), after + 1));
    } else if (after < before) {
      why.add(
          "This saves disk and replication traffic. The price is that losing %s can take a partition offline, where it took %s."
              .formatted(count(after + 1L, "broker"), before + 1));
    }
    return why;
  }

  private List<String> replacement(Set<Integer> replaced) {
    SortedMap<Integer, List<PartitionId>> leaving = change.plan().leaving(replaced);
    List<String> brokers =
        change.summary().brokers().stream()
            .filter(b -> leaving.containsKey(b.id()))
            .map(b -> b.id() + (b.up() ? "" : " (down)"))
            .toList();
    List<PartitionId> partitions =
        leaving.values().stream().flatMap(List::stream).distinct().toList();
    return brokers.isEmpty()
        ? List.of()
        : List.of(
            "The replicas on %s are replaced, for %s."
                .formatted(Words.brokers(brokers), some(partitions)));
  }

  private List<String> what() {
    FiguresJson figures = change.figures();
    List<String> what = new ArrayList<>();
    if (figures.partitions() > 0) {
      what.add(
          "Kafka copies %s and drops %s, in %s, while the topics stay in use."
              .formatted(
                  count(figures.replicasToCopy(), "replica"),
                  figures.replicasToDrop() == 0 ? "none" : number(figures.replicasToDrop()),
                  count(change.plan().stages().size(), "stage")));
      int leaders = figures.preferredLeadersChanged();
      what.add(
          leaders == 0
              ? "No preferred leader changes."
              : "The preferred leader changes for " + count(leaders, "partition") + ".");
    }
    Figures.alike(change.minIsr())
        .forEach(
            (values, topics) ->
                what.add(
                    "Min ISR, the copies that an acks=all write needs, goes from %s to %s for %s."
                        .formatted(values.get(0), values.get(1), some(topics))));
    what.add("Every key stays in its partition, in order.");
    return what;
  }

  List<Block> survival() {
    FiguresJson.Survives before = requireNonNull(change.figures().survivesBefore());
    FiguresJson.Survives after = requireNonNull(change.figures().survivesAfter());
    Map<String, List<BarChart.Value>> losses = new LinkedHashMap<>();
    for (int kind = 0; kind < before.byKind().size(); kind++) {
      losses.put(
          Words.capitalized(before.byKind().get(kind).of()) + "s",
          losses(before.byKind().get(kind), after.byKind().get(kind)));
    }
    LongFunction<String> spelled = n -> Survival.spelled((int) n);
    long most = Math.max(1, Math.max(before.brokers(), after.brokers()));
    List<BarChart> charts = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    losses.forEach(
        (lost, values) -> {
          charts.add(BarChart.of(lost + " that can be lost", values, most, spelled));
          values.forEach(
              v ->
                  rows.add(
                      List.of(
                          lost + " that can be lost, " + v.label(),
                          spelled.apply(v.before()),
                          spelled.apply(v.after()))));
        });
    return List.of(
        new Block.Heading("What the weakest changed partition survives"),
        new Block.BarCharts(charts, Block.Table.of(rows.stream(), "At once", "Before", "After")));
  }

  private static List<BarChart.Value> losses(
      FiguresJson.Survives.Losses before, FiguresJson.Survives.Losses after) {
    return List.of(
        new BarChart.Value("", "staying online", before.losses(), after.losses()),
        new BarChart.Value(
            "",
            "taking acks=all writes",
            requireNonNullElse(before.lossesAcksAll(), Survival.UNKNOWN),
            requireNonNullElse(after.lossesAcksAll(), Survival.UNKNOWN)));
  }

  List<Block> cost() {
    FiguresJson figures = change.figures();
    List<Block.Fact> facts = new ArrayList<>();
    if (figures.replicasToCopy() == 0) {
      facts.add(new Block.Fact("Time", "Nothing is copied, so it does not wait for a throttle."));
    } else {
      Long across = figures.bytesAcrossRacks();
      facts.add(
          new Block.Fact(
              "Bytes to copy",
              figures.bytesToCopy() == null
                  ? NO_SIZES + "."
                  : bytes(figures.bytesToCopy())
                      + (across == null
                          ? "; how much of it crosses racks is unknown."
                          : ", of which "
                              + bytes(across)
                              + " cross racks"
                              + (figures.bytesAcrossSites() == null
                                  ? "."
                                  : " and "
                                      + bytes(figures.bytesAcrossSites())
                                      + " cross sites."))));
      facts.add(new Block.Fact("Time", time(change.seconds()) + "."));
      facts.add(new Block.Fact("Fullest disk", fullestDisk(figures.fullestDisk())));
    }
    if (figures.racks() > 0 && figures.partitions() > 0) {
      facts.add(
          new Block.Fact(
              "Rack spread",
              "the best possible on %s for %s of %s."
                  .formatted(
                      Words.racks(figures.sites(), figures.racks()),
                      number(figures.bestRackSpreadAfter()),
                      count(figures.partitions(), "partition"))));
    }
    facts.add(new Block.Fact("Rolling back", rollback()));
    return List.of(new Block.Heading("Cost"), new Block.Facts(facts));
  }

  String time(@Nullable Long seconds) {
    String throttle = "a throttle of " + bytes(change.throttle()) + "/s for each broker";
    return seconds == null
        ? "unknown, at " + throttle
        : "about " + duration(seconds) + " at " + throttle + ", and longer under heavy writes";
  }

  private static String fullestDisk(FiguresJson.@Nullable FullestDisk disk) {
    return disk == null
        ? "unknown. A run with kafka-rf checks the disks before it starts."
        : "broker %s%s, %s%% full before and %s%% at the peak."
            .formatted(
                disk.broker(),
                disk.volumes() > 1 ? " (its " + disk.volumes() + " volumes together)" : "",
                disk.percentBefore(),
                disk.percentAtPeak());
  }

  private String rollback() {
    FiguresJson figures = change.figures();
    if (figures.replicasToDrop() == 0) {
      return "copies nothing, so it takes seconds, or some minutes for tens of thousands of"
          + " partitions. It is possible at any point, while the original brokers are up and"
          + " in sync.";
    }
    Long bytes = figures.rollbackBytesToCopy();
    return "copies the dropped replicas%s again, and needs their brokers up. Its time is %s."
        .formatted(bytes == null ? "" : " (" + bytes(bytes) + ")", time(change.rollbackSeconds()));
  }

  List<Block> risks(int most) {
    List<String> all = change.risks();
    List<String> risks = new ArrayList<>(all.subList(0, Math.min(most, all.size())));
    if (all.size() > most) {
      risks.add(
          "There are "
              + number(all.size() - most)
              + " more. kafka-rf report lists them, and its JSON has every one.");
    }
    return risks.isEmpty()
        ? List.of()
        : List.of(new Block.Heading("Risks"), new Block.Bullets(risks));
  }
}
