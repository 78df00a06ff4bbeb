package kafkarf.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import kafkarf.app.DescribedCluster;
import kafkarf.lab.PlanRequests;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.placement.PlacementRules;
import org.junit.jupiter.api.Test;

class StagingTest {
  private static Topic topic(String name, int minIsr, long... sizes) {
    return new Topic(
        name,
        null,
        IntStream.range(0, sizes.length)
            .mapToObj(p -> Partition.of(p, 1, Replicas.of(1), Replicas.of(1)).withBytes(sizes[p]))
            .toList(),
        TopicSettings.UNKNOWN.withMinIsr(minIsr));
  }

  private static DescribedCluster cluster(Topic... topics) {
    Brokers brokers = new Brokers(List.of(Broker.of(1, null, true), Broker.of(2, null, true)));
    return DescribedCluster.of(new ClusterState(null, brokers, List.of(topics), Set.of()));
  }

  private static Plan raise(DescribedCluster cluster, Plan earlier) {
    return Planner.plan(cluster.input(), PlanRequests.all(2, PlacementRules.DEFAULT), earlier)
        .plan();
  }

  private static List<String> names(Stage stage) {
    return stage.moves().stream().map(move -> move.id().toString()).toList();
  }

  @Test
  void theCanaryIsTheSmallestThatNeedNoHoldAndInternalTopicsComeNext() {
    Plan plan =
        raise(
            cluster(
                topic("A", 1, LongStream.range(0, 60).map(p -> p == 0 ? -1 : 1000 - p).toArray()),
                topic("__consumer_offsets", 1, 1, 1),
                topic("held", 2, 0, 0)),
            null);
    assertThat(names(plan.stages().get(0))).containsExactly("A-59", "A-58", "A-57", "A-56", "A-55");
    assertThat(names(plan.stages().get(1)))
        .startsWith("__consumer_offsets-0", "__consumer_offsets-1", "A-0")
        .hasSize(59);
  }

  @Test
  void planningTheSameMovesAgainKeepsTheCanaryThoughTheSizesHaveChanged() {
    Plan first = raise(cluster(topic("t", 1, LongStream.range(0, 60).toArray())), null);
    DescribedCluster later =
        cluster(topic("t", 1, LongStream.range(0, 60).map(p -> 100 - p).toArray()));
    assertThat(raise(later, null).stages()).isNotEqualTo(first.stages());
    assertThat(raise(later, first).stages()).isEqualTo(first.stages());
  }
}
