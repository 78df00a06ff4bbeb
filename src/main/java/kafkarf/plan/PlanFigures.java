package kafkarf.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.model.BestSpread;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.model.Survival;
import kafkarf.model.SurvivalLoss;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.Figures.Range;
import kafkarf.plan.placement.ByteBalance;
import org.jspecify.annotations.Nullable;

/** Works out the figures of a plan, in one pass over the cluster. */
public final class PlanFigures {
  /**
   * One broker's replicas, leaderships and bytes before and after a plan, added up partition by
   * partition.
   */
  private static final class Load {
    final Broker broker;
    int before;
    int after;
    int dropped;
    int ledBefore;
    int ledAfter;
    int leadersLost;
    int unsized;
    long bytesBefore;
    long bytesAfter;
    long in;
    long out;
    long inOnRollback;
    long outOnRollback;

    Load(Broker broker) {
      this.broker = broker;
    }

    Figures.BrokerChange change(Brokers all) {
      return new Figures.BrokerChange(
          broker,
          all.racks().siteAt(all.indexOf(broker.id())),
          before,
          after,
          dropped,
          ledBefore,
          ledAfter,
          leadersLost,
          unsized,
          bytesBefore,
          bytesAfter,
          inOnRollback,
          in,
          out);
    }
  }

  private final ClusterState cluster;
  private final Predicate<Broker> usable;
  private final Brokers brokers;
  private final BestSpread best;
  private final Load[] loads;
  private final int[][] takeover;
  private final List<Figures.TopicChange> topics = new ArrayList<>();
  private final List<Figures.MinIsrChange> minIsr = new ArrayList<>();
  private Survival before = Survival.UNLIMITED;
  private Survival after = Survival.UNLIMITED;
  private final SurvivalLoss.Finder losses = new SurvivalLoss.Finder();

  /** The number of lowered partitions, by the broker losses that they survive before and after. */
  private final Map<List<Integer>, Integer> lowerings = new HashMap<>();

  private int bestBefore;
  private int bestAfter;
  private int preferredChanged;
  private int leadersDropped;
  private int worstTakeover;
  private long bytesAcrossRacks;
  private long bytesAcrossSites;

  private PlanFigures(ClusterState cluster, Predicate<Broker> usable) {
    this.cluster = cluster;
    this.usable = usable;
    brokers = cluster.brokers();
    best = new BestSpread(brokers, usable);
    int size = brokers.size();
    loads = brokers.all().stream().map(Load::new).toArray(Load[]::new);
    takeover = new int[size][size];
  }

  /** Works out the figures of bare moves, without stages or changes of min ISR. */
  public static Figures of(
      ClusterState cluster,
      List<Move> moves,
      Predicate<Broker> usable,
      @Nullable ByteBalance balance) {
    return count(cluster, moves, Map.of(), usable).figures(List.of(), balance);
  }

  /** Adds up what the moves do. Rack spread is judged by what the {@code usable} brokers allow. */
  static PlanFigures count(
      ClusterState cluster,
      List<Move> moves,
      Map<String, Integer> minIsrTargets,
      Predicate<Broker> usable) {
    PlanFigures figures = new PlanFigures(cluster, usable);
    MoveCursor cursor = new MoveCursor(moves);
    cluster
        .topics()
        .forEach(topic -> figures.addTopic(topic, minIsrTargets.get(topic.name()), cursor));
    return figures;
  }

  /**
   * Builds the {@link Figures} from what {@link #count} added up, once the moves have been cut into
   * stages.
   */
  Figures figures(List<Stage> stages, @Nullable ByteBalance balance) {
    boolean sized = cluster.hasSizes();
    List<Long> stageBytes =
        stages.stream().map(stage -> sized ? cluster.bytesToCopy(stage.moves()) : 0).toList();
    boolean changes = !topics.isEmpty() || !minIsr.isEmpty();
    return new Figures(
        topics,
        minIsr,
        Stream.of(loads).map(load -> load.change(brokers)).toList(),
        sized,
        stageBytes,
        new Figures.RackSpread(
            racksOf(brokers, usable), sitesOf(brokers, usable), bestBefore, bestAfter),
        changes ? before : null,
        changes ? after : null,
        losses.found(),
        lowerings(),
        preferredChanged,
        leadersDropped,
        worstTakeover,
        balance,
        bytesAcrossRacks,
        bytesAcrossSites,
        new Figures.Cost(
            Stream.of(loads).mapToLong(load -> load.inOnRollback).sum(),
            Stream.of(loads)
                .mapToLong(load -> Math.max(load.inOnRollback, load.outOnRollback))
                .max()
                .orElse(0)));
  }

  private List<Figures.Lowering> lowerings() {
    if (lowerings.size() == 1
        && lowerings.containsKey(
            List.of(
                before.losses(Survival.BROKERS, false), after.losses(Survival.BROKERS, false)))) {
      return List.of();
    }
    return lowerings.entrySet().stream()
        .map(
            each ->
                new Figures.Lowering(each.getValue(), each.getKey().get(0), each.getKey().get(1)))
        .sorted(
            Comparator.comparingInt(Figures.Lowering::after)
                .thenComparingInt(Figures.Lowering::before))
        .toList();
  }

  private static int sitesOf(Brokers brokers, Predicate<Broker> usable) {
    return (int)
        IntStream.range(0, brokers.size())
            .filter(b -> usable.test(brokers.at(b)))
            .mapToObj(brokers.racks()::siteAt)
            .filter(Objects::nonNull)
            .distinct()
            .count();
  }

  private static int racksOf(Brokers brokers, Predicate<Broker> usable) {
    return brokers.racks().names().isEmpty()
        ? 0
        : (int)
            Math.max(1, brokers.all().stream().filter(usable).map(Broker::rack).distinct().count());
  }

  private void addTopic(Topic topic, @Nullable Integer newMinIsr, MoveCursor moves) {
    TopicSettings old = topic.settings();
    TopicSettings next = newMinIsr == null ? old : old.withMinIsr(newMinIsr);
    if (newMinIsr != null) {
      minIsr.add(Figures.MinIsrChange.of(topic.name(), old.minIsr(), newMinIsr));
    }
    long copies = 0;
    long drops = 0;
    long copied = 0;
    long deleted = 0;
    IntSummaryStatistics from = new IntSummaryStatistics();
    IntSummaryStatistics to = new IntSummaryStatistics();
    for (Partition partition : topic.partitions()) {
      Move move = moves.moveOf(topic, partition);
      if (move != null || newMinIsr != null) {
        Replicas last = move == null ? partition.source() : move.to();
        Survival now = Survival.atRest(partition.source(), old, brokers);
        Survival then = Survival.atRest(last, next, brokers);
        before = before.worst(now);
        after = after.worst(then);
        losses.add(
            topic.name(),
            partition.source(),
            last,
            now,
            then,
            next.assumedMinIsr() > old.assumedMinIsr());
        int survives = now.losses(Survival.BROKERS, false);
        int willSurvive = then.losses(Survival.BROKERS, false);
        if (last.size() < partition.source().size() && willSurvive < survives) {
          lowerings.merge(List.of(survives, willSurvive), 1, Integer::sum);
        }
      }
      if (move != null) {
        int added = move.copies();
        copies += added;
        int dropped = move.from().size() + added - move.to().size();
        drops += dropped;
        deleted += dropped * partition.knownBytes();
        copied += added * partition.knownBytes();
        from.accept(move.from().size());
        to.accept(move.to().size());
        addMove(partition, move);
        addLoad(partition, move.from(), move.to());
      } else {
        addLoad(partition, partition.replicas(), partition.replicas());
      }
    }
    int changed = (int) from.getCount();
    if (changed > 0) {
      int all = topic.partitions().size();
      topics.add(
          new Figures.TopicChange(
              topic.name(),
              changed,
              all,
              Range.of(from),
              Range.of(to),
              copies,
              drops,
              copied,
              deleted));
    }
  }

  private void addMove(Partition partition, Move move) {
    bestBefore += best.isMetBy(move.from()) ? 1 : 0;
    bestAfter += best.isMetBy(move.to()) ? 1 : 0;
    preferredChanged += move.changesPreferredLeader() ? 1 : 0;
    leadersDropped += partition.hasLeader() && !move.to().contains(partition.leader()) ? 1 : 0;
  }

  private void addLoad(Partition partition, Replicas from, Replicas to) {
    long size = partition.knownBytes();
    for (int i = 0; i < from.size(); i++) {
      Load load = loads[brokers.indexOf(from.get(i))];
      load.before++;
      if (!to.contains(from.get(i))) {
        load.dropped++;
        load.inOnRollback += size;
        loads[brokers.indexOf(to.contains(partition.leader()) ? partition.leader() : to.first())]
                .outOnRollback +=
            size;
      }
      load.bytesBefore += size;
    }
    Load ledBy = loads[brokers.indexOf(from.first())];
    ledBy.ledBefore++;
    loads[brokers.indexOf(to.first())].ledAfter++;
    if (from.first() != to.first()) {
      ledBy.leadersLost++;
    }
    for (int i = 0; i < to.size(); i++) {
      Load load = loads[brokers.indexOf(to.get(i))];
      load.after++;
      if (partition.bytes() < 0) {
        load.unsized++;
      }
      load.bytesAfter += size;
      if (size > 0 && partition.hasLeader() && !from.contains(to.get(i))) {
        load.in += size;
        int leader = brokers.indexOf(partition.leader());
        int follower = brokers.indexOf(to.get(i));
        loads[leader].out += size;
        bytesAcrossRacks +=
            brokers.racks().rackAt(leader) == brokers.racks().rackAt(follower) ? 0 : size;
        bytesAcrossSites += brokers.racks().closeness(leader, follower) > 0 ? 0 : size;
      }
    }
    if (to.size() > 1) {
      worstTakeover =
          Math.max(
              worstTakeover, ++takeover[brokers.indexOf(to.get(0))][brokers.indexOf(to.get(1))]);
    }
  }
}
