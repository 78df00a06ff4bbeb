package kafkarf.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import kafkarf.lab.Topics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTest {
  private static final PartitionId ID = new PartitionId("t", 0);

  private static Replicas list(String ids) {
    return ids == null ? Replicas.NONE : Replicas.of(Topics.ids(ids));
  }

  /** One move for each stage, through lists written as "1 1,2 1,2,3". */
  private static Route route(String lists) {
    String[] each = lists.split(" ", -1);
    return new Route(
        IntStream.range(1, each.length)
            .mapToObj(i -> new Route.Leg(new Move(ID, list(each[i - 1]), list(each[i])), 2 * i, i))
            .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 1,2 1,2,3 | 1 | 0", "1 1,2 1,2,3 | 1,2 | 1", "1 1,2 1,2,3 | 1,2,3 | 2",
            "1 1,2 1,2,3 | 1,3 | -1", "1 1,2 1,2,3 | 3,2,1 | -1",
        "3,1 2,1,3 | 1,3 | 0", "3,1 3,1,2 | 1,3 | -1", "2,1 3,4 | 1,2 | 0", "1,2 3,4 | 2,1 | -1",
            "1,2 2,1 | 2,1 | 1"
      })
  void aListAtRestIsOnTheRouteOnlyInAPlannedOrderOrOneThatACancelLeaves(
      String lists, String now, int position) {
    assertThat(route(lists).atRest(list(now))).isEqualTo(position);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,2 | 2 | | 1",
        "1,2,3 | 2,3 | | 2",
        "1,2,3 | | 3 | 1",
        "1,4 | 4 | | -1",
        "2,1 | 2 | | -1"
      })
  void aMovingPartitionIsWhereItIsHeading(
      String replicas, String adding, String removing, int position) {
    Partition moving =
        new Partition(
            0, 1, list(replicas), list("1"), list(adding), list(removing), Replicas.NONE, 0);
    assertThat(route("1 1,2 1,2,3").locate(moving)).isEqualTo(position);
  }

  @Test
  void aStageReachesAsFarAsItsLastMove() {
    assertThat(IntStream.rangeClosed(1, 5).map(route("1 1,2 1,2,3")::endWithin))
        .containsExactly(0, 1, 1, 2, 2);
  }
}
