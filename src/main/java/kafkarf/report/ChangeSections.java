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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import kafkarf.format.FiguresJson;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Stage;
import kafkarf.model.Survival;
import kafkarf.model.SurvivalLoss;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.LeaderRules;
import org.jspecify.annotations.Nullable;

/**
 * Builds the sections that describe a planned change, which the runbook and the report share: what
 * changes and why, the failures survived, the cost and the risks.
 */
record ChangeSections(Change change) {
  private static final String ARROW = " \u2192 ";
  private static final String NO_SIZES = "unknown, since the plan has no partition sizes";

  /**
   * Builds the banners that warn of topics which will survive fewer broker, rack or site failures
   * after the change, as a side effect that nobody asked for. They come before all other sections.
   */
  List<Block> losses() {
    return requireNonNullElse(change.figures().survivesLess(), List.<SurvivalLoss>of()).stream()
        .<Block>map(loss -> new Block.Banner(Block.Tone.BAD, loss.sentence()))
        .toList();
  }

  List<Block> whatAndWhy() {
    return List.of(
        new Block.Heading("What changes and why"),
        new Block.Text(
            Stream.of(deletion(), why(), what()).flatMap(List::stream).collect(joining(" "))));
  }

  /**
   * Returns the sentences that say what lowering the replication factor deletes, and how much fault
   * tolerance is lost. They open the description. Empty if the plan lowers nothing.
   */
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
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "This lowers the replication factor of %s. It deletes %s%s."
            .formatted(
                count(change.lowered(), "partition"),
                count(figures.replicasToDrop(), "replica"),
                spaceFreed()));
    for (Figures.Lowering lowering : lowerings()) {
      sentences.add(
          "For %s, the broker losses survived go from %s to %s."
              .formatted(
                  count(lowering.partitions(), "partition"), lowering.before(), lowering.after()));
    }
    sentences.add(
        "Afterwards the weakest partition survives "
            + (survived.isEmpty() ? "no loss of a broker." : "the loss of " + survived + "."));
    Long seconds = change.rollbackSeconds();
    sentences.add(
        "To undo it, all that is deleted has to be copied again%s."
            .formatted(seconds == null ? "" : ", which takes about " + duration(seconds)));
    return sentences;
  }

  /**
   * Returns the end of the sentence "It deletes N replicas", which says how much disk space that
   * frees. Whatever the plan copies is subtracted.
   */
  private String spaceFreed() {
    Long deleted = change.figures().rollbackBytesToCopy();
    Long copied = change.figures().bytesToCopy();
    if (deleted == null || copied == null) {
      return ", of unknown size";
    }
    if (copied == 0) {
      return ", which frees " + bytes(deleted);
    }
    String net =
        deleted >= copied
            ? "frees " + bytes(deleted - copied)
            : "takes " + bytes(copied - deleted) + " more";
    return " (%s) and copies %s, so in all it %s".formatted(bytes(deleted), bytes(copied), net);
  }

  private List<Figures.Lowering> lowerings() {
    return requireNonNullElse(change.figures().lowerings(), List.of());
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
      if (request.policy() != null) {
        why.add("These topics are off their policy.");
      }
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
      if (!leaders.demoted().isEmpty()) {
        why.add("Leaderships are taken off " + Words.brokers(leaders.demoted()) + ".");
      }
      if (!leaders.racks().isEmpty()) {
        why.add("Leaderships are kept in " + some(leaders.racks()) + ".");
      }
      if (request.rules().balanceLeaders() && change.figures().preferredLeadersChanged() > 0) {
        why.add("Leaderships are evened out, to spread the load.");
      }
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
              : "Kafka copies %s and drops %s, while the topics stay in use."
                  .formatted(
                      figures.replicasToCopy() == 0
                          ? "nothing"
                          : count(figures.replicasToCopy(), "replica"),
                      figures.replicasToDrop() == 0 ? "none" : number(figures.replicasToDrop())));
      what.addAll(waits());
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
    what.addAll(minIsrTrade());
    what.add("Every key stays in its partition, in order.");
    return what;
  }

  /**
   * Returns the sentences that say where a run waits: after its canary, which is a small first
   * stage, and between rounds. A round is a set of stages that run together.
   */
  private List<String> waits() {
    List<Stage> stages = change.plan().stages();
    long rounds =
        stages.stream().filter(stage -> !stage.isCanary()).map(Stage::round).distinct().count();
    List<String> waits = new ArrayList<>();
    if (stages.get(0).isCanary()) {
      waits.add(
          "kafka-rf first moves %s as a trial, and waits until that is done."
              .formatted(count(stages.get(0).moves().size(), "partition")));
    }
    if (rounds > 1) {
      waits.add(
          "The moves come in %s, and each round waits for the one before."
              .formatted(count(rounds, "round")));
    } else if (stages.size() > 1) {
      waits.add(
          "The "
              + (waits.isEmpty() ? "" : "other ")
              + "moves follow each other with no further wait.");
    }
    return waits;
  }

  /**
   * Returns a sentence on what a higher min ISR gains and costs: each write has more copies, but
   * writes stop after fewer failures. The operator asked for it, so this is not a warning. Empty if
   * no min ISR rises.
   */
  private List<String> minIsrTrade() {
    OptionalInt copies =
        change.minIsr().stream()
            .filter(each -> each.to() > each.expected())
            .mapToInt(Figures.MinIsrChange::to)
            .min();
    if (copies.isEmpty()) {
      return List.of();
    }
    Integer survived = requireNonNull(change.figures().survivesAfter()).brokersAcksAll();
    String stop =
        survived == null || survived < 0
            ? "while fewer replicas than that are in sync"
            : "once a partition has lost " + count(survived + 1L, "replica");
    return List.of(
        "Each acknowledged write then has at least %s copies, and in return such writes can stop %s."
            .formatted(copies.getAsInt(), stop));
  }

  List<Block> survival() {
    FiguresJson.Survives before = requireNonNull(change.figures().survivesBefore());
    FiguresJson.Survives after = requireNonNull(change.figures().survivesAfter());
    Map<String, List<Survived>> losses = new LinkedHashMap<>();
    for (int kind = 0; kind < before.byKind().size(); kind++) {
      losses.put(
          Words.capitalized(before.byKind().get(kind).of()) + "s that can be lost",
          new ArrayList<>(Survived.of(before.byKind().get(kind), after.byKind().get(kind))));
    }
    if (!lowerings().isEmpty()) {
      List<Survived> lowered =
          lowerings().stream()
              .map(
                  each ->
                      new Survived(
                          count(each.partitions(), "lowered partition") + " staying online",
                          each.before(),
                          each.after()))
              .toList();
      requireNonNull(losses.get("Brokers that can be lost")).addAll(lowered);
    }
    List<BarChart> charts = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    long most =
        losses.values().stream()
            .flatMap(List::stream)
            .mapToInt(each -> Math.max(each.before(), each.after()))
            .reduce(1, Math::max);
    losses.forEach(
        (lost, figures) -> {
          charts.add(BarChart.of(lost, figures.stream().map(Survived::bar).toList(), most));
          for (Survived each : figures) {
            rows.add(
                List.of(
                    lost + ", " + each.label(),
                    Survival.spelled(each.before()),
                    Survival.spelled(each.after())));
          }
        });
    return List.of(
        new Block.Heading("What the weakest changed partition survives"),
        new Block.BarCharts(charts, Block.Table.of(rows.stream(), "At once", "Before", "After")));
  }

  /**
   * How many failures a partition survives, before the change and after it. {@code label} says what
   * surviving means: staying online, or taking acks=all writes.
   */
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
      facts.add(new Block.Fact("Bytes to copy", bytesToCopy(figures)));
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

  private static String bytesToCopy(FiguresJson figures) {
    Long total = figures.bytesToCopy();
    if (total == null) {
      return NO_SIZES + ".";
    }
    Long acrossRacks = figures.bytesAcrossRacks();
    if (acrossRacks == null) {
      return bytes(total) + "; how much of it crosses racks is unknown.";
    }
    Long acrossSites = figures.bytesAcrossSites();
    return bytes(total)
        + ", of which "
        + bytes(acrossRacks)
        + " cross racks"
        + (acrossSites == null ? "." : " and " + bytes(acrossSites) + " cross sites.");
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
