package kafkarf.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafkarf.lab.Clusters;
import kafkarf.lab.PlanRequests;
import kafkarf.lab.Seeded;
import kafkarf.message.InputException;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.ChangeGuards;
import kafkarf.plan.placement.LeaderRules;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Seeded
class PlacementTest {
  private record Case(ClusterState cluster, PlacementRules rules, int size) {
    static Case random(
        int seed, PlacementRules.Balance balance, boolean fixRacks, int topics, int partitions) {
      Random random = new Random(seed);
      int brokers = 4 + random.nextInt(4);
      ClusterState cluster =
          Clusters.random(random, brokers, 1 + random.nextInt(topics), partitions);
      cluster = seed % 3 == 1 ? Clusters.withSites(cluster, random) : cluster;
      Set<Integer> excluded =
          random.nextInt(4) == 0
              ? Set.of(cluster.brokers().idAt(random.nextInt(brokers)))
              : Set.of();
      PlacementRules rules =
          new PlacementRules(
              balance,
              PlacementRules.Movable.of(fixRacks, false),
              Set.of(),
              excluded,
              85,
              Set.of(),
              LeaderRules.NONE);
      return new Case(
          cluster,
          rules,
          1 + random.nextInt(Math.min(4, cluster.brokers().ids(rules::mayReceive).size())));
    }

    /** Replaces the broker that is down or some other, and half of the time keeps every factor. */
    Case replacing(int seed) {
      Random random = new Random(seed * 31L);
      List<Integer> ids = new ArrayList<>(cluster.brokers().ids(broker -> true));
      Collections.shuffle(ids, random);
      List<Integer> gone = new ArrayList<>(ids.subList(0, random.nextInt(3)));
      gone.addAll(
          gone.isEmpty() || random.nextBoolean() ? cluster.brokers().ids(b -> !b.up()) : List.of());
      return new Case(cluster, rules.alsoReplacing(gone), random.nextBoolean() ? 0 : size);
    }

    Case balancingLeaders() {
      return new Case(cluster, rules.balancingLeaders(true), size);
    }

    Case under(UnaryOperator<PlacementRules> change) {
      return new Case(cluster, change.apply(rules), size);
    }

    boolean isFeasible() {
      return cluster.topics().stream()
          .flatMap(t -> t.partitions().stream())
          .allMatch(p -> !p.hasLeader() || !oracle().bestSets(p).isEmpty());
    }

    Placement place() {
      return Placement.of(
          cluster, Scope.of(cluster, PlanRequests.all(size, rules)).targets(), rules);
    }

    BruteForce oracle() {
      return new BruteForce(cluster, rules, size);
    }

    private void assertOrder(Partition partition, Replicas list, int seed) {
      Replicas old = partition.replicas();
      Replicas first = Replicas.of(list.first());
      assertThat(oracle().mayLead(partition, list)).as("seed %d", seed).contains(list.first());
      Comparator<Integer> barredLast = Comparator.comparingInt(oracle()::barred);
      assertThat(list.minus(first).toList()).as("seed %d", seed).isSortedAccordingTo(barredLast);
      assertThat(list.minus(first).within(old).toList())
          .as("seed %d", seed)
          .isEqualTo(old.within(list).minus(first).toList().stream().sorted(barredLast).toList());
      if (rules.staying(old).equals(old)
          && list.first() == old.first()
          && !rules.rebalance()
          && list.stream().allMatch(id -> oracle().barred(id) == 0)) {
        assertThat(list.startsWith(old.within(list))).as("seed %d appends", seed).isTrue();
      }
    }

    void assertRulesOneToFour(ClusterState after, int seed) {
      for (Topic topic : cluster.topics()) {
        for (Partition partition : topic.partitions()) {
          Replicas list = after.partition(topic.idOf(partition)).replicas();
          if (partition.hasLeader()) {
            assertThat(oracle().bestSets(partition))
                .as("seed %d, %s", seed, partition)
                .contains(Set.copyOf(list.toList()));
            assertOrder(partition, list, seed);
          } else {
            assertThat(list).isEqualTo(partition.replicas());
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"TOPIC,false", "CLUSTER,false", "TOPIC,true", "CLUSTER,true"})
  void noPlanThatBruteForceFindsIsBetter(PlacementRules.Balance balance, boolean fixRacks) {
    for (int seed = 0; seed < 600 / Seeded.FEWER; seed++) {
      Case given = Case.random(seed, balance, fixRacks, 4, 4);
      ClusterState after = given.cluster().after(given.place().moves());
      given.assertRulesOneToFour(after, seed);
      assertThat(given.oracle().unevenness(after))
          .as("seed %d", seed)
          .isEqualTo(given.oracle().leastUnevenness());
    }
  }

  @ParameterizedTest
  @CsvSource({"TOPIC,false,false", "CLUSTER,false,false", "TOPIC,true,false", "TOPIC,false,true"})
  void noReplacementThatBruteForceFindsIsBetter(
      PlacementRules.Balance balance, boolean fixRacks, boolean leaders) {
    int refused = 0;
    for (int seed = 0; seed < 500 / Seeded.FEWER; seed++) {
      Case replacing = Case.random(seed, balance, fixRacks, 4, 4).replacing(seed);
      Case given = leaders ? replacing.balancingLeaders() : replacing;
      if (!given.isFeasible()) {
        assertThatThrownBy(given::place).as("seed %d", seed).isInstanceOf(InputException.class);
        refused++;
        continue;
      }
      ClusterState after = given.cluster().after(given.place().moves());
      BruteForce oracle = given.oracle();
      given.assertRulesOneToFour(after, seed);
      assertThat(oracle.unevenness(after)).as("seed %d", seed).isEqualTo(oracle.leastUnevenness());
      assertThat(oracle.leaderScore(after))
          .as("seed %d", seed)
          .isEqualTo(oracle.leastLeaderScore(after));
    }
    assertThat(refused).isBetween(1, 200);
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "CLUSTER"})
  void noRebalanceThatBruteForceFindsIsMoreEvenOrCopiesLess(PlacementRules.Balance balance) {
    for (int seed = 0; seed < 800 / Seeded.FEWER; seed++) {
      Case plain = Case.random(seed, balance, false, 3, 3);
      Case given =
          (seed % 4 == 0
                  ? plain.replacing(seed)
                  : new Case(plain.cluster(), plain.rules(), seed % 2 * plain.size()))
              .under(PlacementRules::rebalancing);
      if (given.isFeasible()) {
        ClusterState after = given.cluster().after(given.place().moves());
        BruteForce oracle = given.oracle();
        given.assertRulesOneToFour(after, seed);
        assertThat(oracle.unevenness(after))
            .as("seed %d", seed)
            .isEqualTo(oracle.leastUnevenness());
        assertThat(oracle.leaderScore(after))
            .as("seed %d", seed)
            .isEqualTo(oracle.leastLeaderScore(after));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(PlacementRules.Balance.class)
  void aSecondRebalanceChangesNothing(PlacementRules.Balance balance) {
    int moved = 0;
    for (int seed = 0; seed < 300 / Seeded.FEWER; seed++) {
      Case plain = Case.random(seed, balance, false, 8, 20);
      PlacementRules rules = plain.rules().rebalancing();
      List<Move> moves = new Case(plain.cluster(), rules, 0).place().moves();
      moved += moves.size();
      assertThat(new Case(plain.cluster().after(moves), rules, 0).place().moves())
          .as("seed %d", seed)
          .isEmpty();
    }
    assertThat(moved).isPositive();
  }

  @Test
  void aRebalanceOfBytesComesNearTheBoundAndMovesLittleMoreThanThatTakes() {
    Random random = new Random(1);
    Brokers brokers =
        new Brokers(
            IntStream.range(0, 12).mapToObj(id -> Broker.of(id, "r" + id % 3, true)).toList());
    List<Partition> partitions =
        IntStream.range(0, 900)
            .mapToObj(
                p -> {
                  Replicas list =
                      Replicas.of(
                          3 * random.nextInt(3),
                          1 + 3 * random.nextInt(3),
                          2 + 3 * random.nextInt(3));
                  return Partition.of(p, list.first(), list, list)
                      .withBytes((long) Math.exp(12 + random.nextGaussian()));
                })
            .toList();
    ClusterState cluster =
        new ClusterState(
            null,
            brokers,
            List.of(new Topic("t", null, partitions, TopicSettings.UNKNOWN)),
            Set.of());
    Placement placed =
        new Case(
                cluster,
                PlacementRules.DEFAULT.with(
                    PlacementRules.Balance.BYTES, PlacementRules.Movable.ALL),
                0)
            .place();

    assertThat(placed.byteBalance().percentAboveBound()).isLessThanOrEqualTo(5);
    double all = 3.0 * partitions.stream().mapToLong(Partition::bytes).sum();
    assertThat((double) cluster.bytesToCopy(placed.moves()))
        .isLessThan(1.02 * (all - 9 * 1.05 * all / 12));
  }

  @Test
  void leadersThatMayNotLeadHandOverAsEvenlyAsBruteForceCan() {
    for (int seed = 0; seed < 500 / Seeded.FEWER; seed++) {
      Case plain = Case.random(seed, PlacementRules.Balance.TOPIC, false, 3, 6);
      Brokers brokers = plain.cluster().brokers();
      List<String> places = brokers.racks().names(0);
      LeaderRules who =
          new LeaderRules(
              seed % 5 == 0,
              seed % 4 == 0 ? Set.of() : Set.of(brokers.idAt(seed % brokers.size())),
              seed % 2 == 0 && !places.isEmpty() ? Set.of(places.get(0)) : Set.of());
      Case given =
          new Case(plain.cluster(), plain.rules().with(who), seed % 7 == 0 ? plain.size() : 0);
      ClusterState after = given.cluster().after(given.place().moves());
      given.assertRulesOneToFour(after, seed);
      if (given.size() == 0) {
        assertThat(given.oracle().leaderScore(after))
            .as("seed %d", seed)
            .isEqualTo(given.oracle().leastLeaderScore(after));
      }
    }
  }

  @Test
  void aPolicyOfSeveralTargetsIsPlacedAsExactlyAsOneTarget() {
    for (int seed = 0; seed < 500 / Seeded.FEWER; seed++) {
      Case given = Case.random(seed, PlacementRules.Balance.TOPIC, false, 4, 4);
      Random random = new Random(seed);
      IdentityHashMap<Partition, Integer> factors = new IdentityHashMap<>();
      List<Policy.Rule> rules = new ArrayList<>();
      for (Topic topic : given.cluster().topics()) {
        int factor = 1 + random.nextInt(given.size());
        topic.partitions().forEach(partition -> factors.put(partition, factor));
        rules.add(
            new Policy.Rule(
                1, List.of(TopicPattern.of(topic.name())), new PlanRequest.Target(factor)));
      }
      Scope scope =
          Scope.of(
              given.cluster(), PlanRequests.under(new Policy("", rules, List.of()), given.rules()));
      ClusterState after =
          given
              .cluster()
              .after(Placement.of(given.cluster(), scope.targets(), given.rules()).moves());
      BruteForce oracle = new BruteForce(given.cluster(), given.rules(), factors::get);
      for (PartitionId id :
          Topic.partitionsWhere(given.cluster().topics(), (t, p) -> p.hasLeader())) {
        assertThat(oracle.bestSets(given.cluster().partition(id)))
            .as("seed %d", seed)
            .contains(Set.copyOf(after.partition(id).replicas().toList()));
      }
      assertThat(oracle.unevenness(after)).as("seed %d", seed).isEqualTo(oracle.leastUnevenness());
    }
  }

  @Test
  void leadersAreAsEvenAsBruteForceCanMakeThemWithAsFewChanges() {
    int warned = 0;
    for (int seed = 0; seed < 500 / Seeded.FEWER; seed++) {
      Case random = Case.random(seed, PlacementRules.Balance.TOPIC, false, 3, 8);
      // Half of the clusters are led by their lowest ids.
      List<Move> skew = new ArrayList<>();
      for (PartitionId id :
          Topic.partitionsWhere(random.cluster().topics(), (t, p) -> p.hasLeader())) {
        Replicas list = random.cluster().partition(id).replicas();
        Replicas sorted = Replicas.of(list.stream().sorted().toArray());
        skew.addAll(
            seed % 2 == 0 && !sorted.equals(list)
                ? List.of(new Move(id, list, sorted))
                : List.of());
      }
      ClusterState cluster = random.cluster().after(skew);
      Case given = new Case(cluster, random.rules(), 0).balancingLeaders();
      List<Move> moves = given.place().moves();
      ClusterState after = cluster.after(moves);
      given.assertRulesOneToFour(after, seed);
      assertThat(moves).allMatch(move -> move.to().sameBrokers(move.from()));
      assertThat(given.oracle().leaderScore(after))
          .as("seed %d", seed)
          .isEqualTo(given.oracle().leastLeaderScore(after));
      LeaderShares.Lopsided warning = LeaderShares.lopsided(cluster, cluster.topics(), List.of());
      if (warning != null) {
        warned++;
        int[] led = after.preferredLeaderships();
        assertThat(
                cluster
                    .brokers()
                    .ids(b -> b.up() && led[cluster.brokers().indexOf(b.id())] > warning.ceiling()))
            .as("seed %d keeps the warning's promise", seed)
            .isEmpty();
      }
      assertThat(LeaderShares.lopsided(after, after.topics(), List.of()))
          .as("seed %d", seed)
          .isNull();
    }
    assertThat(warned).isGreaterThan(20 / Seeded.FEWER);
  }

  @Test
  void theLowerBoundOnBytesIsNeverAboveTheTrueOptimum() {
    for (int seed = 0; seed < 400 / Seeded.FEWER; seed++) {
      Case given = Case.random(seed, PlacementRules.Balance.BYTES, seed % 3 == 0, 2, 2);
      Placement placement = given.place();
      given.assertRulesOneToFour(given.cluster().after(placement.moves()), seed);
      assertThat((double) given.oracle().leastFullest())
          .as("seed %d", seed)
          .isBetween(
              placement.byteBalance().lowerBound() - 1e-6, placement.byteBalance().fullest());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theStagesAddUpToThePlanAndTheirRollbacksUndoIt(boolean step) {
    for (int seed = 0; seed < 200 / Seeded.FEWER; seed++) {
      Case plain = Case.random(seed, PlacementRules.Balance.TOPIC, seed % 2 == 0, 8, 20);
      Case mixed = seed % 3 == 0 ? plain.replacing(seed) : plain;
      Case given = !mixed.isFeasible() ? plain : seed % 5 == 0 ? mixed.balancingLeaders() : mixed;
      Brokers brokers = given.cluster().brokers();
      List<Move> moves = given.place().moves();
      List<Stage> stages = new Staging(step, 1 + seed % 30, 5000).stages(given.cluster(), moves);
      Map<PartitionId, Replicas> targets =
          moves.stream().collect(Collectors.toMap(Move::id, Move::to));
      Map<PartitionId, Replicas> lists = new HashMap<>();
      moves.forEach(move -> lists.put(move.id(), given.cluster().partition(move.id()).replicas()));
      for (Stage stage : stages) {
        assertThat(stage.moves())
            .hasSizeLessThanOrEqualTo(1 + seed % 30)
            .extracting(Move::id)
            .doesNotHaveDuplicates();
        long copied =
            stage.moves().stream()
                .mapToLong(move -> move.copies() * given.cluster().partition(move.id()).bytes())
                .sum();
        assertThat(copied <= 5000 || stage.moves().size() == 1).isTrue();
        for (Move move : stage.moves()) {
          assertThat(lists.put(move.id(), move.to()))
              .as("seed %d starts from the rollback's list", seed)
              .isEqualTo(move.from());
          assertThat(!step || (move.copies() <= 1 && move.dropped().size() <= 1)).isTrue();
          assertThat(move.to().minus(brokers.live(move.to())).minus(targets.get(move.id())))
              .as("seed %d drops a dead replica at once", seed)
              .isEqualTo(Replicas.NONE);
        }
      }
      moves.forEach(move -> assertThat(lists.get(move.id())).isEqualTo(move.to()));
      assertThat(
              stages.stream().flatMap(stage -> stage.moves().stream()).mapToInt(Move::copies).sum())
          .isEqualTo(moves.stream().mapToInt(Move::copies).sum());
      assertThat(!stages.isEmpty() && stages.get(0).isCanary()).isEqualTo(moves.size() > 50);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aFailedBrokersLeadershipsScatterOverTheOtherRacks(int size) {
    Brokers brokers =
        new Brokers(
            IntStream.range(0, 12).mapToObj(id -> Broker.of(id, "r" + id % 3, true)).toList());
    List<Topic> topics =
        IntStream.range(0, 40)
            .mapToObj(
                t ->
                    new Topic(
                        "t" + t,
                        null,
                        IntStream.range(0, 48)
                            .mapToObj(
                                p ->
                                    Partition.of(
                                        p, p % 12, Replicas.of(p % 12), Replicas.of(p % 12)))
                            .toList(),
                        TopicSettings.UNKNOWN))
            .toList();
    List<Move> moves =
        new Case(
                new ClusterState(null, brokers, topics, Set.of()),
                new PlacementRules(
                    PlacementRules.Balance.TOPIC,
                    PlacementRules.Movable.of(false, false),
                    Set.of(),
                    Set.of(),
                    85,
                    Set.of(),
                    LeaderRules.NONE),
                size)
            .place()
            .moves();
    // Each broker leads 160 partitions and has 8 possible heirs, so 20 is the floor.
    assertThat(
            moves.stream()
                .collect(
                    Collectors.groupingBy(
                        move -> List.of(move.to().get(0), move.to().get(1)), Collectors.counting()))
                .values())
        .allMatch(n -> n <= 22);
  }

  @ParameterizedTest
  @EnumSource(PlacementRules.Balance.class)
  void aPlanThatFitsTheDisksIsPreferredToAMoreEvenOne(PlacementRules.Balance balance) {
    Brokers brokers =
        new Brokers(
            List.of(
                Broker.of(1, "a", true).withDisk(new Disk(10_000, 1000)),
                Broker.of(2, "b", true).withDisk(new Disk(10_000, 8300)),
                Broker.of(3, "b", true).withDisk(new Disk(10_000, 0))));
    Topic topic =
        new Topic(
            "t",
            null,
            IntStream.range(0, 10)
                .mapToObj(p -> Partition.of(p, 1, Replicas.of(1), Replicas.of(1)).withBytes(100))
                .toList(),
            TopicSettings.UNKNOWN);
    ClusterState cluster = new ClusterState(null, brokers, List.of(topic), Set.of());
    Placement placement =
        new Case(
                cluster,
                new PlacementRules(
                    balance,
                    PlacementRules.Movable.of(false, false),
                    Set.of(),
                    Set.of(),
                    85,
                    Set.of(),
                    LeaderRules.NONE),
                2)
            .place();
    assertThat(placement.bentForDisks()).isTrue();
    assertThat(placement.moves()).filteredOn(move -> move.to().contains(2)).hasSize(2);
    assertThat(ChangeGuards.check(cluster, placement.moves(), 85)).isEmpty();
  }
}
