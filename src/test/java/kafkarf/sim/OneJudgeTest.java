package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Intercepted;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.message.Words;
import kafkarf.model.Setting;
import kafkarf.store.PlanFolder;
import kafkarf.store.StateFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each command gives the verdict that the cluster bears out, whatever the records here say. */
class OneJudgeTest extends OnSimulator {
  private static final String RAISE = "--topic t --replication-factor 3";
  private static final String SLOWLY = "execute %s --yes --max-partitions 1" + CRAWL;

  private Path raise() {
    topics.create("t", "1 2", Map.of(MIN_ISR, "2"));
    topics.fill("t", IN_FLIGHT);
    return plan(RAISE);
  }

  private String elsewhere() {
    return " --state-dir " + folder.resolve("elsewhere");
  }

  private Path zipped(Path plan) {
    return TestFiles.zip(plan, "", folder.resolve("plan.zip"));
  }

  @Test
  void aPlanThatIsPutInForceAfterItsRollbackIsDone() {
    Path plan = raise();
    live("execute %s --yes", plan).expect(0);
    live("rollback %s --yes", plan).expect(0);
    live("cancel %s --yes", plan).expect(0);
    cluster.wireSpeed = 1e6;
    Tool.lists(plan.resolve("reassignment.json"))
        .forEach((id, list) -> topics.reassign("t", id.charAt(2) - '0', Words.ids(list)));
    assertThat(live("status %s", plan).expect(4).out())
        .contains(": moving")
        .doesNotContain("rollback");
    live("pause %s --yes", plan).expect(2);
    await(() -> !copying());
    assertThat(live("status %s", plan).expect(0).out()).contains(": done");
  }

  @Test
  void aMinIsrThatIsSetByHandAfterItsRollbackIsDone() {
    topics.create("t", "1,2,3");
    Path plan = plan("--topic t --set-min-isr 2");
    live("execute %s --yes", plan).expect(0);
    live("rollback %s --yes", plan).expect(0);
    assertThat(live("status %s", plan).expect(4).out()).contains(": rolled back");
    topics.set("t", MIN_ISR, "2");
    assertThat(live("status %s", plan).expect(0).out()).contains(": done");
  }

  @Test
  void aPlanThatAnotherToolHasUndoneIsNotSaidNeverToHaveStarted() {
    topics.create("t", "1");
    Path plan = plan(RAISE);
    live("execute %s --yes", plan).expect(0);
    topics.reassign("t", 0, "1");
    awaitLayout("t", "1");
    assertThat(live("status %s", plan).expect(4).out()).contains(": rolled back by other means");
  }

  @Test
  void fromAnotherStateFolderStatusKnowsNoRunnerAndCancelStopsItByItsMoves() {
    Path zip = zipped(raise());
    Runnable other =
        () -> {
          assertThat(live("status %s" + elsewhere(), zip).expect(4).out())
              .contains(
                  "no kafka-rf is known to be running it",
                  "Copies are in flight",
                  "may be running it")
              .doesNotContain("nobody");
          assertThat(live("pause %s --yes" + elsewhere(), zip).expect(2).err())
              .contains("recorded here", "elsewhere");
          assertThat(live("cancel %s --yes" + elsewhere(), zip).expect(0).all())
              .contains("none is stopped");
          assertThat(topics.own("t")).isEqualTo(Map.of(MIN_ISR, "2"));
        };
    CommandResult run = meanwhile(this::copying, other, SLOWLY, zip).expect(4);
    assertThat(run.all())
        .contains("somebody else has cancelled", "No setting is left borrowed")
        .containsOnlyOnce("started t-");
    assertThat(topics.layout("t")).isEqualTo("1 2");
  }

  @Test
  void whatAnotherMachineLeftOfABareFileIsPutBack() {
    topics.create("t", "1 2", Map.of(MIN_ISR, "2"));
    topics.fill("t", IN_FLIGHT);
    Path file = file("t", "1,2,3 2,3,4");
    killInFlight(
        "execute %s --yes" + CRAWL + elsewhere(),
        TestFiles.write(folder.resolve("copy.json"), TestFiles.read(file)));
    live("cancel %s --yes", file).expect(0);
    assertThat(topics.own("t")).isEqualTo(Map.of(MIN_ISR, "2"));
    assertThat(topics.own(1)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "cleanup"})
  void theListsOfABareFileThatHasLandedAreFoundToo(String command) {
    topics.create(
        "t",
        "1,2",
        Map.of(Setting.FOLLOWER_REPLICAS.key(), "0:2", Setting.LEADER_REPLICAS.key(), "0:1,7:1"));
    Path file = file("t", "1,2");
    CommandResult result = live(command + " %s --yes", file);
    (command.equals("cancel")
            ? follow(result.expect(4).out(), "kafka-rf cleanup", " --yes")
            : result)
        .expect(0);
    assertThat(topics.own("t")).isEqualTo(Map.of(Setting.LEADER_REPLICAS.key(), "7:1"));
  }

  @Test
  void aDryRunExitsAsTheRunWould() {
    topics.create("t", "1 2");
    Path plan = plan(RAISE + " --stage-partitions 1");
    live("execute %s --until-stage 1 --dry-run --detailed-exit-codes", plan).expect(5);
    live("execute %s --dry-run", plan).expect(0);
    live("execute %s --yes", plan).expect(0);
    cluster.stop(2);
    assertThat(live("rollback %s --dry-run", plan).expect(4).out()).contains("it would not finish");
    live("rollback %s --yes", plan).expect(4);
  }

  @Test
  void aCopyIsStalledOnlyOnceABurstIsOverdueAtItsRate() {
    Path plan = raise();
    Function<Long, Boolean> stalledWithin =
        millis -> {
          long end = cluster.now() + millis;
          Runnable noBurst = () -> cluster.wireSpeed = cluster.now() < end ? 0 : 1e9;
          String said = watching(noBurst, SLOWLY, plan).expect(0).err();
          live("rollback %s --yes", plan).expect(0);
          return said.contains("not catching up");
        };
    assertThat(stalledWithin.apply(150_000L)).isFalse();
    assertThat(stalledWithin.apply(500_000L)).isTrue();
  }

  @Test
  void aPlanThatALaterOneHasReplacedIsSuperseded() {
    topics.create("t", "1 2");
    Path first = plan("--topic t --replication-factor 2");
    live("execute %s --yes", first).expect(0);
    Path second = plan(RAISE);
    live("execute %s --yes", second).expect(0);
    assertThat(live("status %s", first).expect(4).out())
        .contains("The later plan " + second + " has since moved t-0, t-1")
        .contains(first + ": changed since by a later plan")
        .doesNotContain("--allow drift", "Next:");
    follow(live("rollback %s --dry-run", first).expect(4).err(), "kafka-rf rollback", " --yes")
        .expect(0);
    live("rollback %s --yes", first).expect(0);
    assertInForce(first.resolve("rollback.json"));
  }

  @Test
  void aPreviewIsTimedByTheRateThatWillApply() {
    Path plan = raise();
    topics.create("theirs", "1", Map.of(Setting.LEADER_REPLICAS.key(), "0:1"));
    topics.fill("theirs", IN_FLIGHT);
    topics.set(1, LEADER_RATE, "100000");
    topics.reassign("theirs", 0, "1,2");
    assertThat(live("execute %s --dry-run --allow other-reassignments", plan).out())
        .contains("about 6m 40s at 100.0 kB/s, which somebody else has set");
  }

  @Test
  void aRunnerPutsBackWhatItWroteThoughItsStateFolderIsDeleted() {
    Path zip = zipped(raise());
    var before = topics.settings();
    Runnable loss =
        () -> {
          TestFiles.delete(state());
          live("rollback %s --yes", zip).expect(0);
        };
    assertThat(meanwhile(this::copying, loss, SLOWLY, zip).expect(4).out())
        .contains("No setting is left borrowed");
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void anOlderLoansFileDoesNotHideARateThatWasAdjusted() {
    Path plan = raise();
    var before = topics.settings();
    killInFlight(SLOWLY, plan);
    Path loans = stateOfCluster().resolve("loans.json");
    String older = TestFiles.read(loans);
    live("adjust %s --throttle 70kB --yes", plan).expect(0);
    TestFiles.write(loans, older);
    live("execute %s --yes", plan).expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void aRunThatCannotSaveFailsAndSaysWhatIsStillBorrowed() {
    Path plan = raise();
    Path record = plan.resolve("run.json");
    Runnable block =
        () -> {
          TestFiles.delete(record);
          TestFiles.write(record.resolve("in the way"), "");
        };
    assertThat(meanwhile(this::copying, block, SLOWLY, plan).expect(1).all())
        .contains("cannot write " + record, "Still borrowed", LEADER_RATE + " (was unset)");
  }

  @Test
  void theCopiesOfADeadRunAreAdjustedThoughTheClusterIsSlowToRead() {
    Path plan = raise();
    killInFlight(SLOWLY, plan);
    Intercepted slowly =
        (args, real) -> {
          cluster.sleep(3_000);
          return real.call();
        };
    answeredBy("topicNames", slowly, "adjust %s --throttle 100MB --yes", plan).expect(0);
    assertThat(topics.own(1)).doesNotContainEntry(LEADER_RATE, "50000");
  }

  @Test
  void pauseCountsOnlyItsOwnPartitions() {
    Path plan = raise();
    Path other = plan("--topic t --replication-factor 2 --broker-list 4");
    live("execute %s --yes --until-stage 1 --stop-after 0s", plan).expect(4);
    killWhen(this::copying, "execute %s --yes" + CRAWL, other);
    assertThat(
            live("adjust %s --max-partitions 3 --yes --format json", plan)
                .events("end")
                .get(0)
                .get("moving")
                .asInt())
        .isZero();
  }

  @Test
  void adjustAfterACancelSaysThatTheRunWasCancelled() {
    Path plan = raise();
    killInFlight(SLOWLY, plan);
    live("cancel %s --yes", plan).expect(0);
    assertThat(live("adjust %s --throttle 1MB --yes", plan).expect(0).out())
        .contains("The run was cancelled");
  }

  @Test
  void aTopicThatIsRecreatedInMidRunIsReportedOnce() {
    topics.create("u", "3");
    topics.fill("u", IN_FLIGHT);
    raise();
    Path plan = plan("--all-topics --replication-factor 3");
    Runnable recreate =
        () -> {
          topics.delete("t");
          topics.create("t", "1 2");
        };
    assertThat(meanwhile(this::copying, recreate, SLOWLY, plan).expect(4).out())
        .contains("t-0, t-1: the topic has been recreated", "kafka-rf plan")
        .doesNotContain("Added since");
  }

  @Test
  void cleanupLooksAgainAfterItsPrompt() {
    Path plan = raise();
    topics.set("t", MIN_ISR, "1");
    answering(Tool.answer("y", () -> topics.set("t", MIN_ISR, "3")), "cleanup %s", plan).expect(0);
    assertThat(topics.own("t")).containsEntry(MIN_ISR, "3");
    topics.set("t", MIN_ISR, "1");
    String target = Words.ids(Tool.lists(plan.resolve("reassignment.json")).get("t-0"));
    cluster.wireSpeed = 1_000;
    answering(Tool.answer("y", () -> topics.reassign("t", 0, target)), "cleanup %s", plan)
        .expect(3);
    assertThat(topics.own("t")).containsEntry(MIN_ISR, "1");
  }

  @Test
  void aJournalThatEndsInZerosBlocksNothing() {
    Path plan = raise();
    killInFlight(SLOWLY, plan);
    Stream.of(plan, stateOfCluster().resolve(PlanFolder.manifest(plan).id()))
        .map(place -> place.resolve("journal.jsonl"))
        .forEach(journal -> TestFiles.write(journal, TestFiles.read(journal) + "\0".repeat(4096)));
    live("adjust %s --throttle 50MB --yes", plan).expect(0);
    live("execute %s --yes", plan).expect(0);
    JsonNode report = live("report %s --format json", plan).expect(0).json();
    assertThat(report.get("runs")).hasSize(3);
    assertThat(report.get("unreadable_journal_lines").asInt()).isEqualTo(1);
  }

  @Test
  void aLockFileThatCannotBeOpenedIsNamed() {
    Path plan = raise();
    TestFiles.write(plan.resolve(".lock/x"), "");
    assertThat(live("execute %s --yes", plan).all())
        .contains("cannot open the lock file " + plan.resolve(".lock"));
  }

  @Test
  void aCopyIsNotCalledCompleteWhileItsLeaderIsDown() {
    Path plan = raise();
    killWhen(() -> cluster.now() > 30_000, SLOWLY, plan);
    cluster.stop(1);
    cluster.stop(2);
    assertThat(live("status %s --format json", plan).json().get("bytes_done").asLong()).isZero();
  }

  /** A frozen broker makes each look take seconds, in which another run must get its turn. */
  @Test
  void theClusterIsReadOutsideItsLock() {
    Path plan = raise();
    Set<Boolean> locked = new HashSet<>();
    cluster.reading = () -> locked.add(StateFolder.isRunning(stateOfCluster()));
    live("execute %s --yes", plan).expect(0);
    assertThat(locked).containsExactly(false);
  }
}
