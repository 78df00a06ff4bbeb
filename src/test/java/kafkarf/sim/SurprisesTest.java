package kafkarf.sim;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Intercepted;
import kafkarf.lab.TestFiles;
import kafkarf.model.PartitionId;
import kafkarf.model.Reassignment;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.rollout.state.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The cluster does not do what a run asks, or changes under it. */
class SurprisesTest extends OnSimulator {
  @Test
  void aMoveThatTheControllerKeepsRefusingIsSkippedAndTheRunIsNotDone() {
    topics.create("t", "1");
    var refused = Map.of(new PartitionId("t", 0), new Failure(Failure.Kind.REJECTED, "not now"));
    JsonNode end =
        answeredBy(
                "reassign",
                (args, real) -> refused,
                "execute %s --yes --format json",
                file("t", "1,2"))
            .expect(4)
            .end();
    assertThat(end.get("reason_name").asText()).isEqualTo("skipped");
    assertThat(end.at("/skipped_partitions/0/reason_name").asText()).isEqualTo("refused");
    assertThat(end.at("/skipped_partitions/0/reason").asText()).contains("not now");
    assertThat(end.get("borrowed")).isEmpty();
  }

  @Test
  void aRefusedMoveIsNoReasonToAdviseLiftingTheDriftGuard() {
    topics.create("t", "1 2");
    Path plan = plan("--topic t --rf 2 --stage-partitions 1");
    Failure refusal = new Failure(Failure.Kind.REJECTED, "not now");
    String printed =
        answeredBy(
                "reassign",
                (args, real) -> Map.of(new PartitionId("t", 0), refusal),
                "execute %s --until-stage 1 --yes",
                plan)
            .expect(4)
            .all();
    assertThat(printed).contains("not now", "kafka-rf execute").doesNotContain("--allow drift");
  }

  @Test
  void anElectionThatFailsIsNamed() {
    topics.create("t", "1,2");
    var refused = Map.of(new PartitionId("t", 0), new Failure(Failure.Kind.REJECTED, "not now"));
    assertThat(
            answeredBy(
                    "electPreferredLeaders",
                    (args, real) -> refused,
                    "execute %s --yes --elect-leaders",
                    file("t", "2,1"))
                .expect(4)
                .all())
        .contains("No election for t-0: not now", "Resume:")
        .doesNotContain("Elected");
  }

  @Test
  void aCancelLeavesAMoveToAnotherListUntilItsAdviceIsFollowed() {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    cluster.wireSpeed = 50_000;
    topics.reassign("t", 0, "1,3");
    Path file = file("t", "1,2");
    assertThat(live("cancel %s --yes", file).expect(0).err())
        .contains("t-0 of this file", "--allow other-reassignments");
    assertThat(topics.isMoving("t")).isTrue();
    live("cancel %s --yes --allow other-reassignments", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1");
  }

  @Test
  void nothingMoreOfATopicIsStartedWhileItsSettingsCannotBeRead() {
    topics.create("t", "1,2 1,2 1,2");
    Path file = file("t", "1 1 1");
    CommandResult run =
        meanwhile(
            () -> topics.layout("t").startsWith("1 "),
            () -> cluster.withoutConfigAcl.add("t"),
            "execute %s --yes --max-partitions 1 --max-wait 1s --format json",
            file);

    assertThat(run.expect(4).end().get("held_partitions").findValuesAsText("reason_name"))
        .containsOnly("setting-unavailable");
    assertThat(topics.layout("t")).isEqualTo("1 1,2 1,2");
  }

  @Test
  void aMoveThatSomebodyUndoesAfterItHasLandedStopsTheRunAndIsNotMadeAgain() {
    topics.create("t", "1 1");
    topics.fill("t", 2 * IN_FLIGHT, IN_FLIGHT);
    CommandResult run =
        meanwhile(
            () -> topics.moving().contains(new PartitionId("t", 1)),
            () -> topics.reassign("t", 0, "1"),
            "execute %s --yes --max-partitions 1 --throttle 1MB",
            file("t", "1,2 1,2"));
    assertThat(run.expect(4).out())
        .contains("somebody else has cancelled or reversed the move of t-0");
    assertThat(topics.layout("t")).isEqualTo("1 1,2");
  }

  @ParameterizedTest
  @EnumSource(Failure.Kind.class)
  void aRunEndsUnfinishedWhicheverRequestAlwaysFails(Failure.Kind kind) {
    cluster.disks.paths = List.of("/a", "/b");
    for (String call : List.of("alter", "chooseLogDirs", "reassign", "cancel")) {
      topics.create(call, "1");
      topics.fill(call, IN_FLIGHT);
      Path file = TestFiles.reassignment(folder, call, "1,2", "any,/b");
      String command = call.equals("cancel") ? "cancel" : "execute";
      if (call.equals("cancel")) {
        killInFlight("execute %s --yes" + CRAWL, file);
      }
      Intercepted failing =
          (args, real) ->
              itemsOf(args[0]).collect(toMap(item -> item, item -> new Failure(kind, "no luck")));
      CommandResult run = answeredBy(call, failing, command + " %s --yes", file);
      assertThat(run.exit()).as(run.all()).isIn(1, 4);
      assertThat(run.all()).contains("no luck");
    }
  }

  /** What the answer to a request is keyed by. */
  private static Stream<Object> itemsOf(Object request) {
    Collection<?> items = request instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) request;
    return items.stream().map(item -> item instanceof SettingChange change ? change.key() : item);
  }

  @Test
  void aMoveIsSubmittedOnlyOnceTheBrokersHaveItsThrottle() {
    topics.create("t", "1 1");
    topics.fill("t", IN_FLIGHT);
    cluster.settingsDelay = 900;

    List<Long> rates = new ArrayList<>();
    Intercepted noting =
        (args, real) -> {
          SimPartition moved =
              cluster.partition((PartitionId) itemsOf(args[0]).findFirst().orElseThrow());
          rates.add(cluster.throttle(moved, 1, true));
          rates.add(cluster.throttle(moved, 2, false));
          return real.call();
        };

    answeredBy(
            "reassign",
            noting,
            "execute %s --yes --max-partitions 1 --throttle 200kB",
            file("t", "1,2 1,2"))
        .expect(0);

    assertThat(rates).hasSize(4).containsOnly(200_000L);
  }

  @Test
  void aMoveThatIsListedWithItsTargetAloneIsUnderstood() {
    topics.create("t", "1,2");
    topics.fill("t", IN_FLIGHT);
    cluster.wireSpeed = 50_000;
    topics.reassign("t", 0, "1,3");
    Intercepted asRedpanda =
        (args, real) ->
            Map.of(
                new PartitionId("t", 0),
                new Reassignment(Replicas.of(1, 3), Replicas.of(3), Replicas.of(2)));

    assertThat(
            answeredBy("reassignments", asRedpanda, "status --format json")
                .expect(4)
                .json()
                .at("/reassignments/0/original")
                .toString())
        .isEqualTo("[1,2]");
    answeredBy("reassignments", asRedpanda, "audit --fail-on never").expect(0);
    answeredBy("reassignments", asRedpanda, "plan --topic t --rf 3 --dry-run").expect(3);
  }
}
