package kafkarf.audit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.plan.placement.TopicTargets;

/**
 * Holds a file's moves against the best plan that gives the same partitions the same numbers of
 * replicas.
 */
public final class BestPlanComparison {
  /**
   * How far a file is from the best plan.
   *
   * @param misplacedReplicas replicas that would have to change broker for the cluster to be as
   *     even
   */
  public record Excess(
      long copies,
      long bytes,
      int worseRackSpread,
      int preferredLeaders,
      int unevenTopics,
      long misplacedReplicas) {}

  private final ClusterState cluster;
  private final List<Move> moves;
  private final PlacementRules rules;
  private final Placement best;

  BestPlanComparison(ClusterState cluster, List<Move> all, PlacementRules rules) {
    this.cluster = cluster;
    this.rules = rules;
    Replicas receivers =
        Replicas.of(
            cluster.brokers().ids(rules::mayReceive).stream().limit(Replicas.MAX_SIZE).toList());
    Predicate<Move> feasible =
        m -> m.to().size() <= receivers.size() || m.to().size() <= m.from().plus(receivers).size();
    moves =
        all.stream().filter(move -> partition(move).hasLeader() && feasible.test(move)).toList();
    best = Placement.of(cluster, targets(moves), rules);
  }

  Placement best() {
    return best;
  }

  private Partition partition(Move move) {
    return requireNonNull(cluster.partition(move.id()));
  }

  private List<TopicTargets> targets(List<Move> some) {
    Map<String, TopicTargets> targets = new LinkedHashMap<>();
    for (Move move : some) {
      Topic topic = requireNonNull(cluster.topic(move.id().topic()));
      TopicTargets target =
          targets.computeIfAbsent(
              topic.name(), name -> new TopicTargets(topic, new ArrayList<>(), new ArrayList<>()));
      target.partitions().add(requireNonNull(topic.partition(move.id().partition())));
      target.sizes().add(move.to().size());
    }
    return List.copyOf(targets.values());
  }

  /**
   * The list that each partition is measured by: the best plan's or, where the file spreads it
   * better than that can, the best repair's.
   */
  private Map<PartitionId, Replicas> references() {
    Brokers brokers = cluster.brokers();
    Map<PartitionId, Replicas> lists = new HashMap<>();
    best.moves().forEach(move -> lists.put(move.id(), move.to()));
    Predicate<Move> spreadsBetter =
        m -> brokers.rackSkew(m.to()) < brokers.rackSkew(lists.getOrDefault(m.id(), m.from()));
    List<Move> repairs = moves.stream().filter(spreadsBetter).toList();
    if (!repairs.isEmpty()) {
      PlacementRules repairing =
          new PlacementRules(
              PlacementRules.Balance.CLUSTER,
              true,
              rules.brokerList(),
              rules.excludedBrokers(),
              rules.maxDiskPercent());
      Placement.of(cluster, targets(repairs), repairing).moves().stream()
          .filter(move -> move.copies() > Math.max(0, move.to().size() - move.from().size()))
          .forEach(move -> lists.put(move.id(), move.to()));
    }
    return lists;
  }

  Excess judge(Figures file, Figures ideal, Findings findings) {
    Brokers brokers = cluster.brokers();
    Map<PartitionId, Replicas> references = references();
    List<PartitionId> needless = new ArrayList<>();
    List<PartitionId> sharingRacks = new ArrayList<>();
    List<PartitionId> leaderChanged = new ArrayList<>();
    List<PartitionId> dropsInSync = new ArrayList<>();
    long copies = 0;
    long size = 0;
    for (Move move : moves) {
      Partition partition = partition(move);
      Replicas reference = references.getOrDefault(move.id(), move.from());
      // Replacing a replica that is down, or on a broker that is not wanted, is worth its copy.
      Replicas replaceable =
          reference
              .within(move.dropped())
              .filter(id -> !rules.mayReceive(brokers.at(brokers.indexOf(id))));
      int needed = reference.minus(move.from()).size() + replaceable.size();
      int extra = Math.max(0, move.copies() - needed);
      copies += extra;
      size += extra * partition.knownBytes();
      if (extra > 0) {
        needless.add(move.id());
      }
      if (replaceable.isEmpty() && brokers.rackSkew(move.to()) > brokers.rackSkew(reference)) {
        sharingRacks.add(move.id());
      }
      int preferred = move.from().first();
      if (move.changesPreferredLeader()
          && reference.first() == preferred
          && !replaceable.contains(preferred)) {
        leaderChanged.add(move.id());
      }
      boolean keepsLagging = !partition.isr().containsAll(move.to().within(move.from()));
      if (move.dropped().countIn(partition.isr()) > 0 && keepsLagging && move.copies() == 0) {
        dropsInSync.add(move.id());
      }
    }
    findings.error(
        "needless-copies",
        needless,
        size > 0 ? new Why.NeedlessBytes(copies, size) : new Why.NeedlessCopies(copies));
    findings.error("drops-in-sync-replica", dropsInSync, Why.Plain.DROPS_IN_SYNC);
    findings.error("rack-spread", sharingRacks, Why.Plain.RACK_SPREAD);
    findings.error("preferred-leader-changed", leaderChanged, Why.Plain.LEADER_CHANGED);
    List<String> uneven =
        rules.balance() == PlacementRules.Balance.TOPIC ? unevenTopics() : List.of();
    long misplaced = rules.balance() == PlacementRules.Balance.BYTES ? 0 : misplaced(file, ideal);
    findings.warning("uneven-topic", uneven, Why.Plain.UNEVEN_TOPIC);
    if (misplaced > 0) {
      List<Why> replicas = List.of(new Why.ReplicaCount(misplaced));
      findings.warning("uneven-cluster", replicas, new Why.UnevenCluster(misplaced));
    }
    long heavier = fullest(file) - fullest(ideal);
    if (rules.balance() == PlacementRules.Balance.BYTES && heavier > fullest(ideal) / 100) {
      findings.warning(
          "uneven-bytes", List.of(new Why.ByteCount(heavier)), new Why.UnevenBytes(heavier));
    }
    return new Excess(
        copies, size, sharingRacks.size(), leaderChanged.size(), uneven.size(), misplaced);
  }

  private static long fullest(Figures figures) {
    return figures.brokers().stream().mapToLong(Figures.BrokerChange::bytesAfter).max().orElse(0);
  }

  private List<String> unevenTopics() {
    Map<String, Long> ideal = squares(best.moves());
    return squares(moves).entrySet().stream()
        .filter(topic -> topic.getValue() > ideal.getOrDefault(topic.getKey(), 0L))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** For each topic that changes, how much the sum of squares of its replicas per broker grows. */
  private Map<String, Long> squares(List<Move> changes) {
    Map<String, Long> growth = new LinkedHashMap<>();
    Map<String, Map<Integer, Long>> heldByTopic = new HashMap<>();
    for (Move move : changes) {
      String name = move.id().topic();
      Map<Integer, Long> held = heldByTopic.computeIfAbsent(name, key -> new HashMap<>());
      if (held.isEmpty()) {
        requireNonNull(cluster.topic(name)).partitions().forEach(p -> book(held, p.replicas(), 1));
      }
      growth.merge(name, book(held, move.from(), -1) + book(held, move.to(), 1), Long::sum);
    }
    return growth;
  }

  private static long book(Map<Integer, Long> held, Replicas list, long sign) {
    long change = 0;
    for (int i = 0; i < list.size(); i++) {
      change += 2 * sign * held.merge(list.get(i), sign, Long::sum) - 1;
    }
    return change;
  }

  private static long misplaced(Figures file, Figures ideal) {
    long[] actual =
        file.brokers().stream().mapToLong(Figures.BrokerChange::replicasAfter).sorted().toArray();
    long[] wanted =
        ideal.brokers().stream().mapToLong(Figures.BrokerChange::replicasAfter).sorted().toArray();
    boolean worse =
        Arrays.stream(actual).map(n -> n * n).sum() > Arrays.stream(wanted).map(n -> n * n).sum();
    return worse
        ? IntStream.range(0, actual.length).mapToLong(i -> Math.max(0, wanted[i] - actual[i])).sum()
        : 0;
  }
}
