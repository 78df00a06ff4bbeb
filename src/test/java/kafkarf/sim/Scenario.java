package kafkarf.sim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.RackRules;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.PlanInput;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Planner;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.LeaderRules;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.MinIsrHold;

/** A random cluster, with settings that somebody left on it, and a random plan for it. */
record Scenario(SimCluster cluster, Plan plan, Limits limits) {
  static final long MOST_LAG = 3_000;

  static Scenario random(Random random) {
    return random(random, true);
  }

  static Scenario random(Random random, boolean maySetMinIsr) {
    List<String> racks =
        IntStream.range(0, 4 + random.nextInt(3)).mapToObj(i -> "r" + random.nextInt(3)).toList();
    SimCluster cluster =
        new SimCluster(
            random.nextBoolean(),
            racks,
            random.nextInt(4) == 0 ? 0 : random.nextLong(MOST_LAG),
            random);
    cluster.defaultMinIsr = 1 + random.nextInt(2);
    cluster.uncleanByDefault = random.nextInt(4) == 0;
    int mostPartitions = random.nextInt(40) == 0 ? 40 : 4;
    for (int t = 0, topics = 2 + random.nextInt(3); t < topics; t++) {
      int factor = 1 + random.nextInt(3);
      cluster.create(
          "t" + t,
          IntStream.rangeClosed(0, random.nextInt(mostPartitions))
              .mapToObj(p -> anyList(cluster, factor, random))
              .toList(),
          () -> random.nextInt(3) == 0 ? 0 : random.nextInt(3_000_000));
      maybeSet(cluster, new SettingKey(Setting.MIN_ISR, "t" + t), random, "1", "2", "3");
      maybeSet(
          cluster, new SettingKey(Setting.LEADER_REPLICAS, "t" + t), random, "*", "0:91,1:90", "");
      maybeSet(cluster, new SettingKey(Setting.FOLLOWER_REPLICAS, "t" + t), random, "*", "0:90");
      maybeSet(cluster, new SettingKey(Setting.UNCLEAN_ELECTION, "t" + t), random, "true", "false");
    }
    for (int broker : cluster.racks.keySet()) {
      maybeSet(cluster, SettingKey.of(Setting.LEADER_RATE, broker), random, "7000000", "1000000");
      maybeSet(cluster, SettingKey.of(Setting.FOLLOWER_RATE, broker), random, "8000000");
    }
    for (int warm = random.nextInt(3) == 0 ? 1 + random.nextInt(6) : 0; warm > 0; warm--) {
      writeToAny(cluster, random);
    }
    cluster.sleep(2 * MOST_LAG);
    return new Scenario(
        cluster,
        anyPlan(cluster, random, maySetMinIsr),
        new Limits(1_000_000, 1 + random.nextInt(8), 1 + random.nextInt(4), 85, MinIsrHold.ALWAYS));
  }

  /** A few of these fill the throttle between them, and some do alone. */
  static SimPartition writeToAny(SimCluster cluster, Random random) {
    SimPartition partition = cluster.partitions().get(random.nextInt(cluster.partitions().size()));
    cluster.write(
        partition.id,
        random.nextInt(random.nextInt(4) == 0 ? 500_000 : 150_000),
        List.of(SimLog.Cleanup.values()).get(random.nextInt(3)));
    return partition;
  }

  private static void maybeSet(
      SimCluster cluster, SettingKey key, Random random, String... values) {
    if (random.nextInt(3) == 0) {
      cluster.set(key, values[random.nextInt(values.length)]);
    }
  }

  static Replicas anyList(SimCluster cluster, int size, Random random) {
    List<Integer> brokers = new ArrayList<>(cluster.racks.keySet());
    Collections.shuffle(brokers, random);
    return Replicas.of(brokers.subList(0, size));
  }

  /**
   * Half are the planner's; half are what somebody might write by hand. Half also change min ISR.
   * The last topic is left out.
   */
  private static Plan anyPlan(SimCluster cluster, Random random, boolean maySetMinIsr) {
    ClusterState state = cluster.read();
    Selection selection =
        new Selection(
            true, List.of(), List.of(), List.of("t" + (cluster.topics.size() - 1)), false, 0);
    boolean fixRacks = random.nextInt(4) == 0;
    int factor = 1 + random.nextInt(4);
    boolean drains = factor < cluster.racks.size() && random.nextInt(5) == 0;
    PlacementRules rules =
        new PlacementRules(
                PlacementRules.Balance.TOPIC,
                PlacementRules.Movable.of(fixRacks, false),
                Set.of(),
                Set.of(),
                85,
                Set.of(),
                LeaderRules.NONE)
            .alsoReplacing(drains ? anyList(cluster, 1, random).toList() : List.of())
            .balancingLeaders(random.nextInt(5) == 0);
    PlanRequest request =
        new PlanRequest(
            selection,
            new PlanRequest.Target(factor),
            null,
            true,
            rules,
            RackRules.NONE,
            Staging.DEFAULT,
            Set.of(Guard.BELOW_MIN_ISR),
            null);
    List<Move> moves =
        new ArrayList<>(Planner.plan(PlanInput.of(state), request, null).plan().moves());
    boolean byHand = random.nextBoolean();
    if (byHand) {
      moves.replaceAll(
          move -> {
            Replicas list = anyList(cluster, 1 + random.nextInt(4), random);
            return list.equals(move.from()) ? move : new Move(move.id(), move.from(), list);
          });
    }
    SortedMap<String, Integer> minIsrs = new TreeMap<>();
    for (Topic topic :
        maySetMinIsr && random.nextBoolean()
            ? state.after(moves).topics().subList(0, state.topics().size() - 1)
            : List.<Topic>of()) {
      int wanted =
          1
              + random.nextInt(
                  topic.partitions().stream()
                      .mapToInt(p -> p.replicas().size())
                      .min()
                      .orElseThrow());
      if (wanted != topic.settings().minIsr()) {
        minIsrs.put(topic.name(), wanted);
      }
    }
    moves.removeIf(
        move ->
            move.to().size() < move.from().size()
                && move.to().size()
                    < minIsrs.getOrDefault(move.id().topic(), cluster.minIsr(move.id().topic())));
    return Plan.of(
        state,
        moves,
        new Staging(!byHand && random.nextBoolean(), 1 + random.nextInt(6), Long.MAX_VALUE)
            .stages(state, moves),
        minIsrs);
  }
}
