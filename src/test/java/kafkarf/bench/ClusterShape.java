package kafkarf.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kafkarf.lab.PlanRequests;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.Scope;
import kafkarf.plan.Staging;
import kafkarf.plan.placement.LeaderRules;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.sim.SimCluster;

/**
 * A synthetic cluster. Topic sizes and partition bytes are heavy-tailed, and each topic has one or
 * two replicas.
 *
 * @param racks brokers in each rack
 * @param topicSize partitions in each topic, or 0 for a mix from 1 to 120
 * @param empty brokers that hold nothing; if there are any, the others are loaded unevenly too
 * @param idStep the gap between broker ids
 */
record ClusterShape(
    String name, List<Integer> racks, int partitions, int topicSize, int empty, int idStep) {
  private static final int[] TOPIC_SIZES = {
    1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 6, 6, 6, 6, 12, 12, 12, 24, 50, 120
  };

  static ClusterShape mixed(String name, int partitions, Integer... racks) {
    return new ClusterShape(name, List.of(racks), partitions, 0, 0, 1);
  }

  ClusterState build() {
    List<Broker> brokers = new ArrayList<>();
    for (int i = 0; i < Collections.max(racks); i++) {
      for (int r = 0; r < racks.size(); r++) {
        if (i < racks.get(r)) {
          brokers.add(Broker.of((brokers.size() + 1) * idStep, "rack-" + r, true));
        }
      }
    }
    Random random = new Random(1);
    List<Topic> topics = new ArrayList<>();
    for (int left = partitions; left > 0; ) {
      int size =
          Math.min(
              left, topicSize > 0 ? topicSize : TOPIC_SIZES[random.nextInt(TOPIC_SIZES.length)]);
      topics.add(
          topic(
              "topic-" + (1_000_000 + topics.size()),
              size,
              brokers.subList(0, brokers.size() - empty),
              random));
      left -= size;
    }
    return new ClusterState(null, new Brokers(brokers), topics, Set.of());
  }

  private Topic topic(String topic, int size, List<Broker> hosts, Random random) {
    boolean two = random.nextBoolean();
    int start = random.nextInt(hosts.size());
    double typicalBytes = Math.exp(18 + 1.8 * random.nextGaussian());
    List<Partition> list = new ArrayList<>();
    for (int p = 0; p < size; p++) {
      Broker first =
          hosts.get(
              empty > 0
                  ? (int) (hosts.size() * Math.pow(random.nextDouble(), 2))
                  : (start + p) % hosts.size());
      Broker second =
          Stream.generate(() -> hosts.get(random.nextInt(hosts.size())))
              .filter(other -> !other.rack().equals(first.rack()))
              .findFirst()
              .orElseThrow();
      Replicas replicas = two ? Replicas.of(first.id(), second.id()) : Replicas.of(first.id());
      list.add(
          Partition.of(p, first.id(), replicas, replicas)
              .withBytes((long) (typicalBytes * random.nextDouble(0.7, 1.3))));
    }
    return new Topic(topic, null, list, TopicSettings.UNKNOWN.withMinIsr(1));
  }

  static SimCluster simulated(ClusterState state) {
    SimCluster cluster =
        new SimCluster(
            true, state.brokers().all().stream().map(Broker::rack).toList(), 0, new Random(1));
    for (Topic topic : state.topics()) {
      Iterator<Partition> next = topic.partitions().iterator();
      cluster.create(
          topic.name(),
          topic.partitions().stream().map(Partition::replicas).toList(),
          () -> next.next().bytes());
    }
    return cluster;
  }

  static Plan raise(ClusterState cluster, PlacementRules.Balance balance) {
    PlacementRules rules =
        new PlacementRules(
            balance,
            PlacementRules.Movable.of(false, false),
            Set.of(),
            Set.of(),
            85,
            Set.of(),
            LeaderRules.NONE);
    List<Move> moves =
        Placement.of(cluster, Scope.of(cluster, PlanRequests.all(3, rules)).targets(), rules)
            .moves();
    return Plan.of(cluster, moves, Staging.DEFAULT.stages(cluster, moves), new TreeMap<>());
  }

  /** The same partitions with three replicas, added whatever the racks. */
  ClusterState atThree() {
    ClusterState cluster = build();
    Random random = new Random(1);
    Brokers brokers = cluster.brokers();
    UnaryOperator<Partition> filled =
        p -> {
          Replicas list = Replicas.of(p.leader());
          while (list.size() < 3) {
            list = list.plus(Replicas.of(brokers.idAt(random.nextInt(brokers.size() - empty))));
          }
          return p.movedTo(list);
        };
    return cluster.mapTopics(topic -> topic.mapPartitions(filled));
  }
}
