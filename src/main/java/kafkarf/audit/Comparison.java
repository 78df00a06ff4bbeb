package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static kafkarf.audit.Finding.Severity.ERROR;
import static kafkarf.audit.Finding.Severity.WARNING;
import static kafkarf.model.Words.bytes;
import static kafkarf.model.Words.count;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.plan.Job;
import kafkarf.plan.Placement;
import kafkarf.plan.Rules;

/**
 * Holds a file's moves against the best plan that gives the same partitions the same numbers of
 * replicas.
 */
public final class Comparison {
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
  private final Rules rules;
  private final Placement best;

  Comparison(ClusterState cluster, List<Move> all, Rules rules) {
    this.cluster = cluster;
    this.rules = rules;
    Replicas receivers =
        Replicas.of(
            cluster.brokers().ids(rules::mayReceive).stream().limit(Replicas.MAX_SIZE).toList());
    moves =
        all.stream()
            .filter(
                move ->
                    partition(move).hasLeader()
                        && (move.to().size() <= receivers.size()
                            || move.to().size() <= move.from().plus(receivers).size()))
            .toList();
    best = Placement.of(cluster, jobs(moves), rules);
  }

  Placement best() {
    return best;
  }

  private Partition partition(Move move) {
    return requireNonNull(cluster.partition(move.id()));
  }

  private List<Job> jobs(List<Move> some) {
    Map<String, Job> jobs = new LinkedHashMap<>();
    for (Move move : some) {
      Job job =
          jobs.computeIfAbsent(
              move.id().topic(),
              name ->
                  new Job(
                      requireNonNull(cluster.topic(name)), new ArrayList<>(), new ArrayList<>()));
      job.partitions().add(requireNonNull(job.topic().partition(move.id().partition())));
      job.sizes().add(move.to().size());
    }
    return List.copyOf(jobs.values());
  }

  /**
   * The list that each partition is measured by: the best plan's or, where the file spreads it
   * better than that can, the best repair's.
   */
  private Map<PartitionId, Replicas> yardsticks() {
    Brokers brokers = cluster.brokers();
    Map<PartitionId, Replicas> lists = new HashMap<>();
    best.moves().forEach(move -> lists.put(move.id(), move.to()));
    List<Move> repairs =
        moves.stream()
            .filter(
                move ->
                    brokers.rackSkew(move.to())
                        < brokers.rackSkew(lists.getOrDefault(move.id(), move.from())))
            .toList();
    if (!repairs.isEmpty()) {
      Rules repairing =
          new Rules(
              Rules.Balance.CLUSTER,
              true,
              rules.brokerList(),
              rules.excludedBrokers(),
              rules.maxDiskPercent());
      Placement.of(cluster, jobs(repairs), repairing).moves().stream()
          .filter(move -> move.copies() > Math.max(0, move.to().size() - move.from().size()))
          .forEach(move -> lists.put(move.id(), move.to()));
    }
    return lists;
  }

  Excess judge(Figures file, Figures ideal, Findings findings) {
    Brokers brokers = cluster.brokers();
    Map<PartitionId, Replicas> yardsticks = yardsticks();
    List<PartitionId> needless = new ArrayList<>();
    List<PartitionId> crowded = new ArrayList<>();
    List<PartitionId> unseated = new ArrayList<>();
    List<PartitionId> weakened = new ArrayList<>();
    long copies = 0;
    long size = 0;
    for (Move move : moves) {
      Partition partition = partition(move);
      Replicas yardstick = yardsticks.getOrDefault(move.id(), move.from());
      // Replacing a replica that is down, or on a broker that is not wanted, is worth its copy.
      Replicas replaceable =
          yardstick
              .within(move.dropped())
              .filter(id -> !rules.mayReceive(brokers.at(brokers.indexOf(id))));
      int extra =
          Math.max(
              0,
              move.copies()
                  - (yardstick.size() - yardstick.countIn(move.from()))
                  - replaceable.size());
      copies += extra;
      size += extra * partition.knownBytes();
      note(needless, move, extra > 0);
      note(
          crowded,
          move,
          replaceable.isEmpty() && brokers.rackSkew(move.to()) > brokers.rackSkew(yardstick));
      note(
          unseated,
          move,
          move.changesPreferredLeader()
              && yardstick.first() == move.from().first()
              && !replaceable.contains(yardstick.first()));
      note(
          weakened,
          move,
          move.dropped().countIn(partition.isr()) > 0
              && !partition.isr().containsAll(move.to().within(move.from()))
              && move.copies() == 0);
    }
    findings.add(
        "needless-copies",
        ERROR,
        "partition",
        needless,
        "Replicas that could have stayed are moved, at the cost of "
            + count(copies, "copy")
            + (size > 0 ? " and " + bytes(size) : "")
            + ".");
    findings.add(
        "drops-in-sync-replica",
        ERROR,
        "partition",
        weakened,
        "A replica in sync is dropped while one that is not stays. Kafka waits for that one to"
            + " catch up.");
    findings.add(
        "rack-spread", ERROR, "partition", crowded, "Replicas share a rack, and need not.");
    findings.add(
        "preferred-leader-changed",
        ERROR,
        "partition",
        unseated,
        "The first replica changes, and need not, so leadership will move.");
    List<String> uneven = rules.balance() == Rules.Balance.TOPIC ? unevenTopics() : List.of();
    long misplaced = rules.balance() == Rules.Balance.BYTES ? 0 : misplaced(file, ideal);
    findings.add(
        "uneven-topic",
        WARNING,
        "topic",
        uneven,
        "Its replicas could be spread more evenly over the brokers.");
    findings.add(
        "uneven-cluster",
        WARNING,
        "cluster",
        misplaced > 0 ? List.of(count(misplaced, "replica")) : List.of(),
        "The best plan is more even: it puts "
            + count(misplaced, "replica")
            + " on other brokers.");
    long heavier = fullest(file) - fullest(ideal);
    findings.add(
        "uneven-bytes",
        WARNING,
        "cluster",
        rules.balance() == Rules.Balance.BYTES && heavier > fullest(ideal) / 100
            ? List.of(bytes(heavier))
            : List.of(),
        "The best plan leaves " + bytes(Math.max(0, heavier)) + " less on the fullest broker.");
    return new Excess(copies, size, crowded.size(), unseated.size(), uneven.size(), misplaced);
  }

  private static void note(List<PartitionId> list, Move move, boolean applies) {
    if (applies) {
      list.add(move.id());
    }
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
    changes.stream()
        .collect(
            Collectors.groupingBy(
                move -> move.id().topic(), LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (name, own) -> {
              Map<Integer, Long> held = new HashMap<>();
              requireNonNull(cluster.topic(name))
                  .partitions()
                  .forEach(partition -> book(held, partition.replicas(), 1));
              growth.put(
                  name,
                  own.stream()
                      .mapToLong(move -> book(held, move.from(), -1) + book(held, move.to(), 1))
                      .sum());
            });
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
