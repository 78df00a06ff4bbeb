package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Setting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A topic that allows unclean elections loses no record to a copy. */
class UncleanElectionTest extends OnSimulator {
  private static final String UNCLEAN = Setting.UNCLEAN_ELECTION.key();

  private Path raise(boolean own) {
    cluster.uncleanByDefault = !own;
    cluster.electingUncleanly =
        (partition, broker) -> Referee.require(false, "lost records of " + partition);
    topics.create("t", "4", own ? Map.of(UNCLEAN, "true") : Map.of());
    topics.fill("t", IN_FLIGHT);
    return plan("--topic t --replication-factor 3 --throttle 1MB");
  }

  private void restart(int broker) {
    cluster.stop(broker);
    cluster.sleep(5_000);
    cluster.start(broker);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLeaderRestartsDuringARaiseAndDuringTheRollbackOfALowering(boolean own) {
    Path plan = raise(own);
    var before = topics.settings();
    assertThat(TestFiles.read(plan.resolve("RUNBOOK.md")))
        .contains("Unclean elections are turned off for t");
    assertThat(meanwhile(this::copying, () -> restart(4), "execute %s --yes", plan).expect(0).err())
        .contains("wait for their leader rather than lose records");
    assertThat(topics.settings()).isEqualTo(before);
    assertThat(Tool.run("report %s --state-dir %s", plan, state()).out())
        .contains(UNCLEAN + " | t | false | " + (own ? "true" : "unset"));

    Path lowering = plan("--topic t --replication-factor 1");
    assertThat(live("execute %s --yes", lowering).expect(0).err()).doesNotContain("unclean");
    meanwhile(this::copying, () -> restart(4), "rollback %s --yes --throttle 1MB", lowering)
        .expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void itStaysOffAfterAKillAndACancelWhileTheLeaderIsAwayAndEverythingKnowsItIsBorrowed() {
    Path plan = raise(true);
    var before = topics.settings();
    killInFlight("execute %s --yes --throttle none --max-partitions 1", slowed(plan));
    cluster.stop(4);
    assertThat(live("cancel %s --yes", plan).expect(4).out())
        .contains(UNCLEAN + " (was 'true') of topic t");
    Path metrics = folder.resolve("m.prom");
    assertThat(live("status %s --metrics-file %s", plan, metrics).expect(4).out())
        .contains(UNCLEAN);
    assertThat(TestFiles.read(metrics)).containsPattern("borrowed_settings\\{.*} 2");
    JsonNode snapshot = live("snapshot --out -").json();
    assertThat(snapshot.at("/topics/0/unclean_election").asBoolean()).isTrue();
    assertThat(snapshot.get("borrowed").findValuesAsText("setting")).contains(UNCLEAN);
    cluster.start(4);
    cluster.sleep(2_000);
    live("cancel %s --yes", plan).expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }

  private Path slowed(Path plan) {
    cluster.wireSpeed = 50_000;
    return plan;
  }

  @Test
  void aNewReplicaThatDiesAfterLandingKeepsItOffUntilTheAdvisedCleanup() {
    Path plan = raise(true);
    killInFlight("execute %s --yes", plan);
    await(() -> !copying());
    cluster.stop(2);
    assertThat(live("execute %s --yes --max-wait 1s", plan).expect(4).err())
        .contains("stay off until the new replica of t-0 on broker 2");
    assertThat(live("cleanup %s --yes", plan).expect(3).err()).contains("--forget-brokers");
    assertThat(topics.own("t")).containsEntry(UNCLEAN, "false");
    follow(live("status %s", plan).expect(4).out(), "kafka-rf cleanup ", " --yes").expect(0);
    assertThat(topics.own("t")).containsEntry(UNCLEAN, "true");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withTheRecordAndTheNoteLostItIsLeftOverAndCleanedUp(boolean fromText) {
    Path live = raise(true);
    Path plan =
        fromText
            ? planFromText(describe(), "--topic t --replication-factor 3 --racks 1:a,2:b,3:c,4:a")
            : live;
    killInFlight(
        "execute %s --yes --throttle none --state-dir %s",
        TestFiles.copy(slowed(plan), newFolder()), newFolder());
    await(() -> !copying());
    topics.deleteNote("t");
    assertThat(
            Tool.runWith(describe(), false, Tool.words("status %s --describe -", plan))
                .expect(4)
                .out())
        .contains(UNCLEAN + " of t");
    live("status %s --allow unclean-election", plan).expect(0);
    follow(live("status %s", plan).expect(4).out(), "kafka-rf cleanup ", " --yes").expect(0);
    assertThat(topics.own("t")).isEqualTo(Map.of(UNCLEAN, "true"));
  }

  @Test
  void cleanupKnowsWhenAnotherToolHasTakenARolledBackPlanForwardAgain() {
    Path plan = raise(true);
    live("execute %s --yes", plan).expect(0);
    String raised = topics.layout("t");
    live("rollback %s --yes", plan).expect(0);
    topics.set("t", UNCLEAN, "false");
    topics.reassign("t", 0, raised);
    awaitLayout("t", raised);
    assertThat(live("status %s", plan).expect(4).out()).contains(UNCLEAN, "kafka-rf cleanup");
    cluster.stop(2);

    assertThat(live("cleanup %s --yes", plan).expect(3).err()).contains("--forget-brokers");
    assertThat(topics.own("t")).containsEntry(UNCLEAN, "false");
  }

  @Test
  void whereItCannotBeTurnedOffNothingIsCopiedUnlessThatIsAllowed() {
    Path plan = raise(false);
    cluster.forbidden.add(Setting.UNCLEAN_ELECTION);
    assertThat(live("execute %s --yes", plan).expect(3).err())
        .contains("unclean-election guard", "--allow unclean-election");
    assertThat(
            live("execute %s --yes --allow unclean-election --format json", plan)
                .expect(0)
                .notice("guard-lifted"))
        .contains("unclean-election");

    Path lowering = plan("--topic t --replication-factor 1");
    live("execute %s --yes", lowering).expect(0);
    assertThat(live("rollback %s --yes", lowering).expect(4).out())
        .contains("(--allow unclean-election)");
    assertThat(topics.layout("t")).isEqualTo("4");
    live("rollback %s --yes --allow unclean-election", lowering).expect(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"execute", "rollback", "cancel", "cleanup"})
  void aGuardThatIsLiftedForOnePlanStaysOnForTheCopiesOfAnother(String command) {
    topics.create("other", "1");
    Path unrelated = plan("--topic other --replication-factor 2");
    Path killed = raise(true);
    var before = topics.settings();
    killInFlight("execute %s --yes" + CRAWL, killed);

    live(command + " %s --yes --allow other-reassignments --allow unclean-election", unrelated);

    assertThat(topics.isMoving("t")).isTrue();
    assertThat(topics.own("t")).containsEntry(UNCLEAN, "false");
    restart(4);
    live("execute %s --yes --throttle 50MB", killed).expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }
}
