package kafkarf.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.count;
import static kafkarf.message.Words.duration;
import static kafkarf.message.Words.number;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.ToIntFunction;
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
  private static final String ARROW = " \u2192 ";
  private static final String NO_SIZES = "unknown, since the plan has no partition sizes";

  /** What comes before all else: whatever the change leaves weaker, unasked. */
  List<Block> losses() {
    return requireNonNullElse(change.figures().survivesLess(), List.<SurvivalLoss>of()).stream()
        .<Block>map(loss -> new Block.Verdict(Block.Tone.BAD, loss.sentence()))
        .toList();
  }

  List<Block> whatAndWhy(int mostTopics) {
    List<Block> blocks = new ArrayList<>(List.of(new Block.Heading("What changes and why")));
    blocks.add(
        new Block.Text(
            Stream.of(deletion(), why(), what()).flatMap(List::stream).collect(joining(" "))));
    blocks.addAll(TopicTable.of(change.topics(), mostTopics));
    return blocks;
  }

  /** A lowering leads with what it destroys. */
  private List<String> deletion() {
    if (change.lowered() == 0) {
      return List.of();
    }
    FiguresJson figures = change.figures();
    String survived =
        requireNonNull(figures.survivesAfter()).byKind().stream()
            .filter(kind -> kind.losses() > 0)
            .map(kind -> count(kind.losses(), kind.of()))
            .collect(joining(" or "));
    Long freed = figures.rollbackBytesToCopy();
    Long seconds = change.rollbackSeconds();
    return List.of(
        "This lowers the replication factor of %s. It deletes %s%s."
            .formatted(
                count(change.lowered(), "partition"),
                count(figures.replicasToDrop(), "replica"),
                freed == null ? ", of unknown size" : ", which frees " + bytes(freed)),
        "Afterwards the weakest partition survives "
            + (survived.isEmpty() ? "no loss of a broker." : "the loss of " + survived + "."),
        "To undo it, all of that has to be copied again%s."
            .formatted(seconds == null ? "" : ", which takes about " + duration(seconds)));
  }

  private List<String> why() {
    List<String> why = new ArrayList<>();
    if (change.raised() > 0) {
      why.add(
          (change.lowered() > 0 ? "It also" : "This")
              + " raises the replication factor of "
              + count(change.raised(), "partition")
              + ".");
    }
    PlanRequest request = change.request();
    if (request == null) {
      why.add("This makes the moves of a reassignment file.");
    } else {
      why.addAll(replacement(request.rules().replacedBrokers()));
      why.addAll(
          request.policy() == null ? List.of() : List.of("These topics are off their policy."));
      if (request.rules().rebalance()) {
        why.add(
            "Replicas are evened out: a broker holds %s now, and %s afterwards."
                .formatted(
                    perBroker(FiguresJson.BrokerRow::replicasBefore),
                    perBroker(FiguresJson.BrokerRow::replicasAfter)));
      } else if (request.rules().fixRacks()) {
        why.add("Replicas move to spread each partition over the racks as well as they allow.");
      }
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
          "Before the change, losing %s can take a partition offline. After it, %s would have to be lost at once."
              .formatted(count(before + 1L, "broker"), after + 1));
    } else if (after < before) {
      why.add(
          "Losing %s can then take a partition offline, where it took %s."
              .formatted(count(after + 1L, "broker"), before + 1));
    }
    return why;
  }

  private Figures.Range perBroker(ToIntFunction<FiguresJson.BrokerRow> figure) {
    return Figures.Range.of(
        change.summary().brokers().stream()
            .filter(FiguresJson.BrokerRow::up)
            .mapToInt(figure)
            .summaryStatistics());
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
    if (figures.partitions() == 0) {
      what.add("No replica moves.");
    } else {
      what.add(
          figures.replicasToCopy() + figures.replicasToDrop() == 0
              ? "Only the order of the replica lists changes, so nothing is copied or deleted."
              : "Kafka copies %s and drops %s, in %s, while the topics stay in use."
                  .formatted(
                      figures.replicasToCopy() == 0
                          ? "nothing"
                          : count(figures.replicasToCopy(), "replica"),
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
    long most = Math.max(1, Math.max(before.brokers(), after.brokers()));
    List<BarChart> charts = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    for (int kind = 0; kind < before.byKind().size(); kind++) {
      String lost = Words.capitalized(before.byKind().get(kind).of()) + "s that can be lost";
      List<Survived> figures = Survived.of(before.byKind().get(kind), after.byKind().get(kind));
      charts.add(BarChart.of(lost, figures.stream().map(Survived::bar).toList(), most));
      figures.forEach(
          each ->
              rows.add(
                  List.of(
                      lost + ", " + each.label(),
                      Survival.spelled(each.before()),
                      Survival.spelled(each.after()))));
    }
    return List.of(
        new Block.Heading("What the weakest changed partition survives"),
        new Block.BarCharts(charts, Block.Table.of(rows.stream(), "At once", "Before", "After")));
  }

  /** How many losses of one kind a partition survives, before the change and after it. */
  private record Survived(String label, int before, int after) {
    static List<Survived> of(
        FiguresJson.Survives.Losses before, FiguresJson.Survives.Losses after) {
      return List.of(
          new Survived("staying online", before.losses(), after.losses()),
          new Survived(
              "taking acks=all writes",
              requireNonNullElse(before.lossesAcksAll(), Survival.UNKNOWN),
              requireNonNullElse(after.lossesAcksAll(), Survival.UNKNOWN)));
    }

    BarChart.Value bar() {
      return BarChart.Value.net(
          label, Survival.spelled(before) + ARROW + Survival.spelled(after), before, after);
    }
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
