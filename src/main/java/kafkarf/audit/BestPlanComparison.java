package kafkarf.audit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.MoveCursor;
import kafkarf.plan.PlanFigures;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.plan.placement.TopicTargets;

/**
 * Compares the moves of a reassignment file with the best plan that the planner can make. That plan
 * gives the same partitions the same numbers of replicas, and replaces the same dead or unwanted
 * replicas. In a rebalance, the best plan may move any partition.
 */
public final class BestPlanComparison {
  /**
   * How much worse a reassignment file is than the best plan.
   *
   * @param misplacedReplicas how many replicas would have to change broker for the cluster to be as
   *     even as under the best plan
   */
  public record Excess(
      long copies,
      long bytes,
      int worseRackSpread,
      int preferredLeaders,
      int unevenTopics,
      long misplacedReplicas) {}

  private final ClusterState cluster;
  private final Brokers brokers;
  private final PlacementRules rules;

  /**
   * The file's moves that can be compared, because the planner could place their partitions too.
   * They are in the order of the partitions in {@code targets}.
   */
  private final List<Move> moves = new ArrayList<>();

  private final List<TopicTargets> targets;

  /**
   * The partitions that the best plan places: those of the file's moves and, in a rebalance, all
   * others that can be placed.
   */
  private final List<TopicTargets> placed;

  private final List<Move> best;

  /** For each of the file's moves, the replica list that it is compared with. */
  private final List<Replicas> references;

  private final Figures ideal;

  BestPlanComparison(ClusterState cluster, List<Move> all, PlacementRules rules) {
    this.cluster = cluster;
    this.rules = rules;
    brokers = cluster.brokers();
    targets = targets(all, moves, false);
    placed = rules.rebalance() ? targets(all, new ArrayList<>(), true) : targets;
    Placement placement = Placement.of(cluster, placed, rules);
    references = references(placement.moves());
    best =
        rules.rebalance()
            ? placement.moves()
            : IntStream.range(0, moves.size())
                .filter(i -> !references.get(i).equals(moves.get(i).from()))
                .mapToObj(i -> new Move(moves.get(i).id(), moves.get(i).from(), references.get(i)))
                .toList();
    ideal = PlanFigures.of(cluster, best, rules::mayReceive, placement.byteBalance());
  }

  Figures best() {
    return ideal;
  }

  /**
   * Builds the input for placement: the partition of each move, with the move's new number of
   * replicas, and with {@code others} every other partition too. Partitions that cannot be placed
   * are left out. The moves whose partitions are included are added to {@code placeable}.
   */
  private List<TopicTargets> targets(List<Move> some, List<Move> placeable, boolean others) {
    List<Integer> receivers = brokers.ids(rules::mayReceive);
    boolean anyUseless = receivers.size() < brokers.size();
    List<TopicTargets> found = new ArrayList<>();
    MoveCursor changes = new MoveCursor(some);
    for (Topic topic : cluster.topics()) {
      TopicTargets target = new TopicTargets(topic);
      for (Partition partition : topic.partitions()) {
        Move move = changes.moveOf(topic, partition);
        if (move != null && partition.hasLeader()) {
          Replicas staying = anyUseless ? staying(move) : move.from();
          if (Placement.brokersLacking(staying, move.to().size(), receivers) == 0) {
            target.add(partition, move.to().size(), staying);
            placeable.add(move);
          }
        } else if (others && partition.hasLeader() && !partition.moving()) {
          Replicas staying = rules.staying(partition.replicas());
          if (Placement.brokersLacking(staying, partition.replicas().size(), receivers) == 0) {
            target.add(partition, partition.replicas().size(), staying);
          }
        }
      }
      if (!target.partitions().isEmpty()) {
        found.add(target);
      }
    }
    return found;
  }

  /**
   * The replicas of a move's old list that the best plan starts from. Where the file replaces a
   * replica that is down, or on a broker that is not wanted, the best plan replaces it too: that
   * copy is not needless.
   */
  private Replicas staying(Move move) {
    IntPredicate replaced =
        id ->
            move.copies() > 0
                && !move.to().contains(id)
                && !rules.mayReceive(brokers.at(brokers.indexOf(id)));
    return rules.staying(move.from()).filter(replaced.negate());
  }

  /**
   * Chooses the replica list to compare each of the file's moves with. That is the best plan's list
   * or, where the file spreads the partition better over racks, the list that --fix-racks would
   * give it.
   */
  private List<Replicas> references(List<Move> planned) {
    List<Replicas> lists = listsUnder(planned);
    List<Move> repairs =
        IntStream.range(0, moves.size())
            .filter(i -> brokers.rackSkew(moves.get(i).to()) < brokers.rackSkew(lists.get(i)))
            .mapToObj(moves::get)
            .toList();
    if (!repairs.isEmpty()) {
      PlacementRules repairing =
          rules.with(PlacementRules.Balance.CLUSTER, PlacementRules.Movable.FOR_RACKS);
      List<Replicas> repaired =
          listsUnder(
              Placement.of(cluster, targets(repairs, new ArrayList<>(), false), repairing).moves());
      for (int i = 0; i < lists.size(); i++) {
        Replicas from = moves.get(i).from();
        if (repaired.get(i).minus(from).size() > lists.get(i).minus(from).size()) {
          lists.set(i, repaired.get(i));
        }
      }
    }
    return lists;
  }

  /**
   * For each of the file's moves, the replica list that its partition has after the {@code other}
   * moves instead.
   */
  private List<Replicas> listsUnder(List<Move> other) {
    List<Replicas> lists = new ArrayList<>(moves.size());
    MoveCursor file = new MoveCursor(moves);
    MoveCursor after = new MoveCursor(other);
    for (TopicTargets target : placed) {
      for (Partition partition : target.partitions()) {
        Replicas list = after.listOf(target.topic(), partition);
        if (file.moveOf(target.topic(), partition) != null) {
          lists.add(list);
        }
      }
    }
    return lists;
  }

  Excess judge(Figures file, Findings findings, Set<Guard> allowed) {
    List<PartitionId> needless = new ArrayList<>();
    List<PartitionId> sharingRacks = new ArrayList<>();
    List<Move> leaderChanged = new ArrayList<>();
    List<PartitionId> dropsInSync = new ArrayList<>();
    long copies = 0;
    long size = 0;
    int at = 0;
    for (TopicTargets target : targets) {
      for (Partition partition : target.partitions()) {
        Move move = moves.get(at);
        Replicas reference = references.get(at++);
        int extra =
            rules.rebalance()
                ? 0
                : Math.max(0, move.copies() - reference.size() + reference.countIn(move.from()));
        copies += extra;
        size += extra * partition.knownBytes();
        if (extra > 0) {
          needless.add(move.id());
        }
        if (brokers.rackSkew(move.to()) > brokers.rackSkew(reference)) {
          sharingRacks.add(move.id());
        }
        if (move.changesPreferredLeader()
            && reference.first() == move.from().first()
            && (!rules.rebalance() || move.to().contains(move.from().first()))) {
          leaderChanged.add(move);
        }
        if (move.copies() == 0
            && !move.to().containsAll(partition.isr())
            && !partition.isr().containsAll(move.to())) {
          dropsInSync.add(move.id());
        }
      }
    }
    // Where leaders are to be balanced, many choices are equally good.
    if (rules.balanceLeaders() || evensOutLeaders(leaderChanged, file)) {
      leaderChanged.clear();
    }
    if (rules.rebalance()
        && rules.balance() != PlacementRules.Balance.BYTES
        && file.copies() > ideal.copies()) {
      copies = file.copies() - ideal.copies();
      size = Math.max(0, file.bytes() - ideal.bytes());
      findings.error(
          Problem.NEEDLESS_COPIES.notice(
              "The most even plan there is takes only %s."
                  .formatted(Words.count(ideal.copies(), "copy"))),
          Findings.cluster(Words.count(copies, "copy")));
    }
    findings.error(
        Problem.NEEDLESS_COPIES.notice(
            "Replicas that could have stayed are moved, at the cost of %s%s."
                .formatted(
                    Words.count(copies, "copy"), size > 0 ? " and " + Words.bytes(size) : ""),
            "If the file retires a broker, name it with --replace-brokers; if it evens the brokers"
                + " out, pass --rebalance."),
        needless);
    findings.error(
        Problem.DROPS_IN_SYNC_REPLICA.notice(
            "A replica in sync is dropped while one that is not stays. Kafka waits for that one to"
                + " catch up."),
        dropsInSync);
    findings.add(
        allowed.contains(Guard.RACK_SPREAD) ? Finding.Severity.INFO : Finding.Severity.ERROR,
        Guard.RACK_SPREAD.notice(
            "Replicas share a %s, and need not.".formatted(brokers.racks().noun()), null),
        sharingRacks);
    findings.error(
        Problem.PREFERRED_LEADER_CHANGED.notice(
            "The first replica changes, and need not, so leadership will move."),
        leaderChanged.stream().map(Move::id).toList());

    List<String> uneven =
        rules.balance() == PlacementRules.Balance.TOPIC ? unevenTopics() : List.of();
    long misplaced = rules.balance() == PlacementRules.Balance.BYTES ? 0 : misplaced(file, ideal);
    findings.warning(
        Problem.UNEVEN_TOPIC.notice("Its replicas could be spread more evenly over the brokers."),
        uneven);
    if (misplaced > 0) {
      String replicas = Words.count(misplaced, "replica");
      findings.warning(
          Problem.UNEVEN_CLUSTER.notice(
              "The best plan is more even: it puts %s on other brokers.".formatted(replicas)),
          Findings.cluster(replicas));
    }
    long heavier = fullest(file) - fullest(ideal);
    if (rules.balance() == PlacementRules.Balance.BYTES && heavier > fullest(ideal) / 100) {
      findings.warning(
          Problem.UNEVEN_BYTES.notice(
              "The best plan leaves %s less on the fullest broker."
                  .formatted(Words.bytes(heavier))),
          Findings.cluster(Words.bytes(heavier)));
    }
    return new Excess(
        copies, size, sharingRacks.size(), leaderChanged.size(), uneven.size(), misplaced);
  }

  /**
   * Whether these changes of preferred leader make the leaderships more even than the file would
   * leave them otherwise.
   */
  private boolean evensOutLeaders(List<Move> changes, Figures file) {
    int[] led = file.brokers().stream().mapToInt(Figures.BrokerChange::leadersAfter).toArray();
    long growth = 0;
    for (Move move : changes) {
      growth += book(led, move.to().first(), -1) + book(led, move.from().first(), 1);
    }
    return growth > 0;
  }

  private static long fullest(Figures figures) {
    return figures.brokers().stream().mapToLong(Figures.BrokerChange::bytesAfter).max().orElse(0);
  }

  /**
   * The topics that the file spreads less evenly than the best plan does, measured by the sum of
   * squares of their replicas per broker.
   */
  private List<String> unevenTopics() {
    MoveCursor file = new MoveCursor(moves);
    MoveCursor planned = new MoveCursor(best);
    int[] held = new int[brokers.size()];
    return placed.stream()
        .map(TopicTargets::topic)
        .filter(topic -> squares(topic, file, held) > squares(topic, planned, held))
        .map(Topic::name)
        .toList();
  }

  private long squares(Topic topic, MoveCursor after, int[] held) {
    Arrays.fill(held, 0);
    long sum = 0;
    for (Partition partition : topic.partitions()) {
      Replicas list = after.listOf(topic, partition);
      for (int i = 0; i < list.size(); i++) {
        sum += book(held, list.get(i), 1);
      }
    }
    return sum;
  }

  /**
   * Adds 1 or -1 to a broker's count of replicas or leaderships. Returns the change in the sum of
   * the squares of all counts, which grows as the brokers get less even.
   */
  private long book(int[] counts, int broker, int sign) {
    counts[brokers.indexOf(broker)] += sign;
    return 2L * sign * counts[brokers.indexOf(broker)] - 1;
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
