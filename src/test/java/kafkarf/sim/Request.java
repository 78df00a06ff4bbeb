package kafkarf.sim;

import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import kafkarf.lab.TestFiles;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;

/**
 * What an operator may ask of apply, and whether it holds, by checks that share no code with the
 * planner.
 */
enum Request {
  RAISE("--all-topics --rf 3", "1 2", "3,4 4,5") {
    @Override
    boolean holds(SimCluster cluster, List<Replicas> lists, String topic) {
      return lists.stream().allMatch(list -> list.size() == 3);
    }
  },
  LOWERING("--all-topics --rf 2 --lower", "1,2,3 2,3,4", "3,4,5 4,5,6") {
    @Override
    boolean holds(SimCluster cluster, List<Replicas> lists, String topic) {
      return lists.stream().allMatch(list -> list.size() == 2);
    }
  },
  REPLACEMENT("--replace-brokers 1", "1,2 3,1", "1,2,3 4,5,6") {
    @Override
    boolean holds(SimCluster cluster, List<Replicas> lists, String topic) {
      return lists.stream().noneMatch(list -> list.contains(1));
    }
  },
  REBALANCE("--all-topics --rebalance", "1,2 2,3 3,1", "1,2,3 2,3,1") {
    @Override
    boolean holds(SimCluster cluster, List<Replicas> lists, String topic) {
      LongSummaryStatistics replicas =
          cluster.racks.keySet().stream()
              .mapToLong(broker -> lists.stream().filter(list -> list.contains(broker)).count())
              .summaryStatistics();
      return replicas.getMax() - replicas.getMin() <= 1;
    }
  },
  POLICY("--policy %s", "1 2", "3,4 4,5") {
    @Override
    boolean holds(SimCluster cluster, List<Replicas> lists, String topic) {
      return RAISE.holds(cluster, lists, topic) && cluster.minIsr(topic) == 2;
    }
  };

  private static final String RULES =
      """
      version: 1
      rules:
        - topics: [".*"]
          replication-factor: 3
          min-isr: 2
      """;

  private final String flags;
  private final String layoutOfT;
  private final String layoutOfU;

  Request(String flags, String layoutOfT, String layoutOfU) {
    this.flags = flags;
    this.layoutOfT = layoutOfT;
    this.layoutOfU = layoutOfU;
  }

  abstract boolean holds(SimCluster cluster, List<Replicas> lists, String topic);

  String flags(Path folder) {
    return flags.replace("%s", TestFiles.write(folder.resolve("policy.yaml"), RULES).toString());
  }

  /** Six brokers in three racks that the request would change, with some settings of their own. */
  SimCluster cluster(boolean modern, long lag, Random random) {
    SimCluster cluster = new SimCluster(modern, List.of("a", "b", "c", "a", "b", "c"), lag, random);
    SimTopics topics = new SimTopics(cluster);
    topics.create(
        "t", layoutOfT, Map.of(Setting.MIN_ISR.key(), "2", Setting.UNCLEAN_ELECTION.key(), "true"));
    topics.create("u", layoutOfU, Map.of(Setting.FOLLOWER_REPLICAS.key(), "0:90"));
    topics.fill("t", 4_000_000, 1_000_000);
    topics.fill("u", 2_000_000);
    topics.set(2, Setting.LEADER_RATE.key(), "7000000");
    cluster.sleep(2 * Scenario.MOST_LAG);
    return cluster;
  }

  void check(SimCluster cluster) {
    cluster.topics.forEach(
        (name, topic) -> {
          List<SimPartition> partitions = topic.partitions();
          Referee.require(
              partitions.stream().noneMatch(SimPartition::moving)
                  && holds(cluster, partitions.stream().map(p -> p.replicas).toList(), name),
              "exited 0, but the request does not hold on " + partitions);
        });
  }
}
