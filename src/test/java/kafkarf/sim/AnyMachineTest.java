package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Setting;
import kafkarf.model.Timeouts;
import kafkarf.store.PlanFolder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * An apply is killed in mid-raise. What the cluster remembers serves every command, on any machine.
 */
class AnyMachineTest extends OnSimulator {
  private static final String UNCLEAN = Setting.UNCLEAN_ELECTION.key();
  private static final String FOLLOWERS = Setting.FOLLOWER_REPLICAS.key();

  private SortedMap<String, SortedMap<String, String>> before;
  private String apply;

  @BeforeEach
  void killInMidRaise() {
    topics.create("t", "1 2", Map.of(MIN_ISR, "2", UNCLEAN, "true"));
    topics.create("u", "3");
    topics.fill("t", IN_FLIGHT);
    topics.set(1, LEADER_RATE, "77000000");
    before = topics.settings();
    apply =
        "apply --topic t --topic u --topic .* --rf 3 --yes --throttle 1MB --out "
            + folder.resolve("plans/rf3");
    killWhen(() -> topics.isMoving("t"), apply);
    cluster.sleep(Timeouts.LAG);
    assertThat(topics.own("t")).containsEntry(MIN_ISR, "1").containsEntry(UNCLEAN, "false");
  }

  private void loseTheMachine() {
    TestFiles.delete(state());
    TestFiles.delete(folder.resolve("plans"));
  }

  private void land() {
    await(() -> !copying());
    cluster.sleep(Timeouts.LAG);
  }

  private void assertOneApplyEndsIt() {
    live(apply).expect(0);
    assertThat(topics.lists(cluster.topics.keySet().toArray(String[]::new)).values())
        .allMatch(list -> list.size() == 3);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void withoutThePlanFolder(boolean landed, boolean keepsState) {
    if (landed) {
      land();
    }
    TestFiles.delete(folder.resolve("plans"));
    if (!keepsState) {
      loseTheMachine();
    }
    assertOneApplyEndsIt();
  }

  @Test
  void afterAnotherTopicOfThePlanIsDeleted() {
    topics.delete("u");
    before.remove("u");
    assertOneApplyEndsIt();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"2,3,4|true", "2,3,4|false", "4|true", "4|false"})
  void afterAPartitionIsAdded(String list, boolean sameMachine) {
    topics.extend("t", list);
    if (!sameMachine) {
      loseTheMachine();
    }
    assertOneApplyEndsIt();
  }

  @Test
  void applyWaitsNoLongerThanItIsToldAndNamesWhatIsBorrowed() {
    loseTheMachine();
    assertThat(live(apply + " --max-wait 2s --detailed-exit-codes").expect(6).all())
        .contains(MIN_ISR, UNCLEAN);
    assertThat(topics.own("t")).containsEntry(MIN_ISR, "1");
  }

  @Test
  void aRefusalNamesWhatIsBorrowed() {
    land();
    loseTheMachine();
    assertThat(live("apply --topic t --rf 1 --yes --out %s", newFolder()).expect(3).err())
        .contains("Still borrowed", UNCLEAN, LEADER_RATE);
  }

  @Test
  void statusNamesTheHoldAndACommandThatEndsIt() {
    loseTheMachine();
    assertThat(live("status").expect(4).out()).contains(MIN_ISR + "=1");
    land();
    follow(live("status").expect(4).out(), "kafka-rf cleanup", " --yes --allow changed-rates")
        .expect(0);
    assertThat(topics.settings()).isEqualTo(before);
    live("status").expect(0);
  }

  @Test
  void auditPlanAndSnapshotGoByTheTopicsOwnSettingsLiveAndFromText() {
    land();
    loseTheMachine();
    Path text = TestFiles.write(folder.resolve("describe.txt"), describe());
    Path snapshot = folder.resolve("snapshot.json");
    live("snapshot --out %s", snapshot).expect(0);
    assertThat(live("snapshot --out -").json().at("/topics/0/min_isr").asInt()).isEqualTo(2);
    for (String source :
        List.of(
            "--bootstrap-server sim:9092",
            "--snapshot " + snapshot,
            "--describe " + text + " --racks 1:a,2:b,3:c,4:a")) {
      String from = " " + source + " --state-dir " + state();
      SimTool tool = new SimTool(cluster);
      assertThat(tool.run("kafka-rf audit --format json" + from).expect(1).out())
          .as(source)
          .contains("min-isr-held");
      Path plan = newFolder();
      tool.run("kafka-rf plan --topic t --rf 4 --out " + plan + from).expect(0);
      assertThat(PlanFolder.load(plan).topics().get("t").minIsr()).as(source).isEqualTo(2);
    }
  }

  @Test
  void cancelAllPutsBackWhatTheNotesAccountFor() {
    loseTheMachine();
    live("cancel --all --yes").expect(0);
    assertThat(topics.moving()).isEmpty();
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void cleanupLeavesWhatACopyInFlightNeeds() {
    loseTheMachine();
    SortedMap<String, String> needed = topics.own("t");
    live("cleanup --yes").expect(4);
    assertThat(topics.own("t")).containsEntry(MIN_ISR, "1").containsOnlyKeys(needed.keySet());
    assertThat(topics.own(1)).containsEntry(LEADER_RATE, "1000000");
  }

  @Test
  void cleanupAsksAndThenClearsIdleThrottlesButNoListOfEverythingOrItsRates() {
    land();
    loseTheMachine();
    topics.create("idle", "1", Map.of(FOLLOWERS, "0:2"));
    topics.create("lasting", "1", Map.of(Setting.LEADER_REPLICAS.key(), "*"));
    topics.set(2, LEADER_RATE, "5");
    var left = topics.settings();
    assertThat(live("cleanup --dry-run").expect(0).out())
        .contains("topic idle", MIN_ISR)
        .doesNotContain("lasting");
    answering(Tool.answer("n", () -> {}), "cleanup").expect(4);
    assertThat(topics.settings()).isEqualTo(left);

    answering(Tool.answer("y", () -> {}), "cleanup").expect(0);
    before.put("idle", new TreeMap<>());
    before.put("lasting", left.get("lasting"));
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void whereNoNoteFitsThePreviewSaysSo() {
    assertOneApplyEndsIt();
    topics.create("stars", "1", Map.of(FOLLOWERS, "*", Setting.LEADER_REPLICAS.key(), "*"));
    topics.create("one-star", "1", Map.of(FOLLOWERS, "*"));
    assertThat(
            live(apply + " --dry-run")
                .expect(0)
                .all()
                .lines()
                .filter(line -> line.contains("note")))
        .singleElement()
        .asString()
        .contains("stars")
        .doesNotContain("one-star");
  }

  @Test
  void statusListsTheLastFiveFinishedChangesNewestFirst() {
    assertOneApplyEndsIt();
    List<String> plans = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      topics.create("more" + i, "1");
      plans.add(0, folder.resolve("more" + i).toString());
      live("apply --topic more" + i + " --rf 2 --yes --out %s", plans.get(0)).expect(0);
    }
    JsonNode finished = live("status --format json").expect(0).json().get("finished_changes");
    assertThat(finished.findValuesAsText("plan")).isEqualTo(plans.subList(0, 5));
    assertThat(finished)
        .allMatch(
            change -> change.get("time").isTextual() && change.get("title").asText().contains("2"));
    live("rollback %s --yes", plans.get(0)).expect(0);
  }
}
