package kafkarf.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;

/**
 * The placement rules, applied by trying every possible plan. It shares no code with the planner.
 * With a factor of 0, each partition keeps its own.
 */
record BruteForce(ClusterState cluster, PlacementRules rules, ToIntFunction<Partition> factor) {
  private static final Pattern STEP = Pattern.compile("(?=/)");

  /** No {@link #counts} yet, at no cost. */
  private static final Map<Long, Long> NOTHING = Map.of(0L, 0L);

  BruteForce(ClusterState cluster, PlacementRules rules, int factor) {
    this(cluster, rules, partition -> factor);
  }

  /** Every set of brokers that rules 1 to 4 allow for a partition. */
  List<Set<Integer>> bestSets(Partition partition) {
    List<Integer> ids = cluster.brokers().ids(broker -> true);
    int wanted = factor.applyAsInt(partition);
    int size = wanted == 0 ? partition.replicas().size() : wanted;
    List<Set<Integer>> sets = new ArrayList<>();
    for (int mask = 0; mask < 1 << ids.size(); mask++) {
      int chosen = mask;
      if (Integer.bitCount(mask) == size) {
        sets.add(
            IntStream.range(0, ids.size())
                .filter(i -> (chosen >> i & 1) == 1)
                .mapToObj(ids::get)
                .collect(Collectors.toSet()));
      }
    }
    Set<Integer> old = new HashSet<>(partition.replicas().toList());
    old.removeAll(rules.replacedBrokers());
    sets.removeIf(
        set ->
            (!rules.rebalance()
                    && old.contains(partition.leader())
                    && !set.contains(partition.leader()))
                || set.stream()
                    .anyMatch(
                        id ->
                            !old.contains(id) && !(cluster.brokers().isUp(id) && rules.wants(id))));
    ToIntFunction<Set<Integer>> worth =
        set ->
            set.stream()
                .filter(id -> old.contains(id) && id != partition.leader())
                .mapToInt(id -> tier(partition, id))
                .sum();
    if (rules.rebalance()) {
      // It keeps as few replicas that are down as a plain lowering would, and none in worse health.
      List<Integer> tiers = old.stream().map(id -> tier(partition, id)).sorted().toList();
      int worst = size >= old.size() ? Integer.MAX_VALUE : tiers.get(size - 1);
      List<Integer> down =
          partition
              .replicas()
              .filter(id -> old.contains(id) && !cluster.brokers().isUp(id))
              .toList();
      Set<Integer> pinned =
          Set.copyOf(
              down.subList(0, Math.max(0, Math.min(down.size(), size - old.size() + down.size()))));
      sets.removeIf(
          set ->
              !set.containsAll(pinned)
                  || set.stream()
                      .anyMatch(
                          id ->
                              old.contains(id)
                                  && !pinned.contains(id)
                                  && (down.contains(id) || tier(partition, id) > worst)));
      return least(sets, this::skew);
    } else if (!rules.fixRacks()) {
      sets = least(least(least(sets, set -> copies(old, set)), worth), this::skew);
    } else {
      // Repairing racks never keeps a replica in worse health than a plain lowering would.
      List<Integer> tiers =
          old.stream()
              .filter(id -> id != partition.leader())
              .map(id -> tier(partition, id))
              .sorted()
              .toList();
      int followers = size - (old.contains(partition.leader()) ? 1 : 0);
      int worst =
          size >= old.size() ? Integer.MAX_VALUE : followers == 0 ? -1 : tiers.get(followers - 1);
      sets.removeIf(
          set ->
              set.stream()
                  .anyMatch(
                      id ->
                          old.contains(id)
                              && id != partition.leader()
                              && tier(partition, id) > worst));
      sets = least(least(least(sets, this::skew), set -> copies(old, set)), worth);
    }
    return least(sets, set -> set.contains(partition.replicas().first()) ? 0 : 1);
  }

  private int tier(Partition partition, int id) {
    return (partition.isr().contains(id) ? 0 : cluster.brokers().isUp(id) ? 2 : 4)
        + (rules.wants(id) ? 0 : 1);
  }

  private static int copies(Set<Integer> old, Set<Integer> set) {
    return (int) set.stream().filter(id -> !old.contains(id)).count();
  }

  /** The sums of squares at each level, the widest first, as the digits of one number. */
  private int skew(Set<Integer> set) {
    List<List<String>> paths =
        set.stream().map(id -> List.of(STEP.split(String.valueOf(broker(id).rack()), -1))).toList();
    int skew = 0;
    for (int level = 1; level <= 3; level++) {
      Map<List<String>, Integer> counts = new HashMap<>();
      for (List<String> path : paths) {
        counts.merge(path.subList(0, Math.min(level, path.size())), 1, Integer::sum);
      }
      skew = 100 * skew + counts.values().stream().mapToInt(n -> n * n).sum();
    }
    return skew;
  }

  private Broker broker(int id) {
    return cluster.brokers().at(cluster.brokers().indexOf(id));
  }

  private static List<Set<Integer>> least(
      List<Set<Integer>> sets, ToIntFunction<Set<Integer>> measure) {
    int best = sets.stream().mapToInt(measure).min().orElse(0);
    return sets.stream().filter(set -> measure.applyAsInt(set) == best).toList();
  }

  /**
   * Rules 5 and 6, and then the copies, as one number for a cluster's own lists. The lower, the
   * more even.
   */
  long unevenness(ClusterState state) {
    return search(id -> List.of(Set.copyOf(state.partition(id).replicas().toList())));
  }

  long leastUnevenness() {
    return search(id -> choices(cluster.partition(id)));
  }

  /** The least bytes that the fullest broker that is up can be left with. */
  long leastFullest() {
    Set<List<Long>> loads = Set.of(Collections.nCopies(cluster.brokers().size(), 0L));
    for (Topic topic : cluster.topics()) {
      for (Partition partition : topic.partitions()) {
        loads = extend(loads, choices(partition), partition.bytes());
      }
    }
    return loads.stream()
        .mapToLong(
            load ->
                IntStream.range(0, load.size())
                    .filter(b -> cluster.brokers().at(b).up())
                    .mapToLong(load::get)
                    .max()
                    .orElseThrow())
        .min()
        .orElseThrow();
  }

  /**
   * How uneven the preferred leaders are, by topic and in all, and, after that, how many have
   * changed; as one number.
   */
  long leaderScore(ClusterState after) {
    return leastLeaderScore(after, (before, list) -> List.of(list.first()));
  }

  /** The best score that any choice of leaders from these lists has. */
  long leastLeaderScore(ClusterState after) {
    return leastLeaderScore(after, this::mayLead);
  }

  List<Integer> mayLead(Partition before, Replicas list) {
    int preferred = before.replicas().first();
    int usual = before.replicas().within(list).plus(list).first();
    boolean kept =
        rules.balanceLeaders() ? usual == preferred : !rules.replacedBrokers().contains(preferred);
    if (!before.hasLeader()
        || (kept && !rules.balanceLeaders() && barred(usual) + barred(before.leader()) == 0)) {
      return List.of(usual);
    }
    ToIntFunction<Integer> unfit =
        id ->
            (broker(id).up() ? 0 : 10_000)
                + 1_000 * barred(id)
                + (before.replicas().minus(before.isr()).contains(id) ? 100 : 0)
                + (kept && id == usual ? 0 : (rules.wants(id) ? 0 : 10) + (wasDemoted(id) ? 1 : 0));
    int best = list.toList().stream().mapToInt(unfit).min().orElseThrow();
    boolean stays =
        kept && unfit.applyAsInt(usual) == best && (!rules.balanceLeaders() || best > 0);
    return stays ? List.of(usual) : list.filter(id -> unfit.applyAsInt(id) == best).toList();
  }

  int barred(int id) {
    Set<String> racks = rules.leaders().racks();
    boolean inside =
        racks.isEmpty()
            || racks.stream().anyMatch(place -> (broker(id).rack() + "/").startsWith(place + "/"));
    return (rules.leaders().demoted().contains(id) ? 2 : 0) + (inside ? 0 : 1);
  }

  private boolean wasDemoted(int id) {
    List<Replicas> lists =
        cluster.topics().stream()
            .flatMap(t -> t.partitions().stream())
            .map(Partition::replicas)
            .toList();
    return !rules.balanceLeaders()
        && rules.leaders().racks().isEmpty()
        && lists.stream().anyMatch(list -> list.contains(id))
        && lists.stream().noneMatch(list -> list.first() == id);
  }

  private long leastLeaderScore(
      ClusterState after, BiFunction<Partition, Replicas, List<Integer>> choices) {
    return leastOverTopics(
        rules.balance() != PlacementRules.Balance.CLUSTER,
        id -> {
          Partition before = cluster.partition(id);
          Map<Long, Long> leaders = new HashMap<>();
          for (int broker : choices.apply(before, after.partition(id).replicas())) {
            leaders.put(counts(Set.of(broker)), broker == before.replicas().first() ? 0L : 1L);
          }
          return leaders;
        });
  }

  private List<Set<Integer>> choices(Partition partition) {
    return partition.hasLeader()
        ? bestSets(partition)
        : List.of(Set.copyOf(partition.replicas().toList()));
  }

  private long search(Function<PartitionId, List<Set<Integer>>> choices) {
    return leastOverTopics(
        rules.balance() == PlacementRules.Balance.TOPIC,
        id -> {
          Set<Integer> old = Set.copyOf(cluster.partition(id).replicas().toList());
          Map<Long, Long> lists = new HashMap<>();
          choices.apply(id).forEach(set -> lists.put(counts(set), (long) copies(old, set)));
          return lists;
        });
  }

  /**
   * Tries every combination, merging those that give the same counts. {@code choices} has the cost
   * of each count that a partition can add.
   */
  private long leastOverTopics(
      boolean topicsFirst, Function<PartitionId, Map<Long, Long>> choices) {
    Map<Long, Long> totals = NOTHING;
    long byTopic = 0;
    for (Topic topic : cluster.topics()) {
      Map<Long, Long> counts = NOTHING;
      for (Partition partition : topic.partitions()) {
        counts = sums(counts, choices.apply(topic.idOf(partition)));
      }
      if (topicsFirst) {
        long best = counts.keySet().stream().mapToLong(BruteForce::squares).min().orElseThrow();
        byTopic += best;
        counts.keySet().removeIf(own -> squares(own) > best);
      }
      totals = sums(totals, counts);
    }
    return byTopic * 1_000_000_000 + leastScore(totals);
  }

  /**
   * A count for each broker, as two digits each of one number, so that counts add as numbers do.
   * These brokers have 1, and the others 0.
   */
  private long counts(Set<Integer> brokers) {
    long counts = 0;
    for (Broker broker : cluster.brokers().all()) {
      counts = Math.multiplyExact(counts, 100) + (brokers.contains(broker.id()) ? 1 : 0);
    }
    return counts;
  }

  private static long squares(long counts) {
    return counts == 0 ? 0 : (counts % 100) * (counts % 100) + squares(counts / 100);
  }

  /** Every sum of counts from each, with the least cost that gives it. */
  private static Map<Long, Long> sums(Map<Long, Long> some, Map<Long, Long> more) {
    Map<Long, Long> sums = new HashMap<>();
    some.forEach(
        (one, cost) ->
            more.forEach((other, further) -> sums.merge(one + other, cost + further, Math::min)));
    return sums;
  }

  /** The most even counts and, among those, the least cost; as one number. */
  private static long leastScore(Map<Long, Long> costs) {
    return costs.entrySet().stream()
        .mapToLong(each -> 1000 * squares(each.getKey()) + each.getValue())
        .min()
        .orElseThrow();
  }

  private Set<List<Long>> extend(Set<List<Long>> loads, List<Set<Integer>> choices, long bytes) {
    Set<List<Long>> next = new HashSet<>();
    for (List<Long> load : loads) {
      for (Set<Integer> choice : choices) {
        List<Long> more = new ArrayList<>(load);
        choice.stream()
            .map(cluster.brokers()::indexOf)
            .forEach(b -> more.set(b, more.get(b) + bytes));
        next.add(more);
      }
    }
    return next;
  }
}
