package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plan's runs are for, and how they ended, outlasts the commands that do not change it. */
class GoalTest extends OnSimulator {
  @BeforeEach
  void createTopics() {
    topics.create("t", "1,2 2,3");
    topics.create("u", "1,2 2,3");
    topics.fill("t", IN_FLIGHT);
    topics.fill("u", IN_FLIGHT);
  }

  private JsonNode record(Path plan) {
    return CommandResult.parse(TestFiles.read(plan.resolve("run.json")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cleanup", "pause", "adjust --throttle 1MB"})
  void aCancelledPlanStaysCancelled(String command) {
    Path plan = plan("--all-topics --rf 3");
    killInFlight("execute %s --yes" + CRAWL, plan);
    live("cancel %s --yes", plan).expect(0);
    live("status").expect(0);

    live(command + " %s --yes", plan).expect(0);

    live("status").expect(0);
  }

  @Test
  void aCleanupOfAPlanThatNeverRanDoesNotStartIt() {
    live("cleanup %s --yes", plan("--all-topics --rf 3")).expect(0);

    live("status").expect(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "cleanup", "pause", "rollback --topic t"})
  void aFinishedPlanDoesNotComeBackWhenSomebodyMovesItsPartitions(String command) {
    Path plan = plan("--all-topics --rf 3");
    live("execute %s --yes", plan).expect(0);

    live(command + " %s --yes", plan).expect(0);
    topics.reassign("u", 0, "1,2");

    assertThat(record(plan).path("finished").asBoolean()).isTrue();
    live("status").expect(0);
  }

  @Test
  void aPlanThatIsRunTopicByTopicIsFinishedWithTheLast() {
    Path plan = plan("--all-topics --rf 3");
    live("execute %s --topic t --yes", plan).expect(0);
    live("status").expect(4);

    live("execute %s --topic u --yes", plan).expect(0);

    assertThat(record(plan).path("finished").asBoolean()).isTrue();
  }

  private Path killTheRollbackOfOneTopic() {
    Path plan = plan("--all-topics --rf 1 --lower");
    live("execute %s --yes", plan).expect(0);
    killInFlight("rollback %s --topic t --yes" + CRAWL, plan);
    return plan;
  }

  @Test
  void aPauseWaitsForTheCopiesOfAKilledRollbackOfOneTopic() {
    var before = topics.settings();
    Path plan = killTheRollbackOfOneTopic();

    live("pause %s --yes", plan).expect(0);

    assertThat(topics.moving()).isEmpty();
    assertThat(topics.layout("t")).isEqualTo("1,2 2,3");
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void anAdjustAdvisesGoingOnWithThatRollback() {
    Path plan = killTheRollbackOfOneTopic();
    live("status").expect(4);

    String adjusted = live("adjust %s --throttle 1MB --yes", plan).expect(0).out();

    follow(adjusted, "kafka-rf rollback", " --yes").expect(0);
    assertThat(topics.layout("t")).isEqualTo("1,2 2,3");
    assertThat(topics.lists("u").values()).allMatch(list -> list.size() == 1);
    live("status").expect(0);
  }

  @Test
  void aPauseIsNotDoneWhileAnotherTopicOfThePlanIsInFlight() {
    topics.fill("t", 10 * IN_FLIGHT);
    Path plan = plan("--all-topics --replace-brokers 2");
    live("execute %s --topic u --yes", plan).expect(0);
    cluster.wireSpeed = 500_000;
    killInFlight("execute %s --topic t --yes --throttle none", plan);
    killWhen(() -> topics.isMoving("u"), "rollback %s --topic u --yes", plan);

    assertThat(live("pause %s --yes --format json", plan).expect(4).reasonName())
        .isEqualTo("still-moving");

    assertThat(topics.isMoving("u")).isFalse();
    assertThat(topics.isMoving("t")).isTrue();
  }
}
