package kafkarf.report;

import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredSnapshot;
import kafkarf.lab.Advised;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Programs;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the stock procedure's script concludes from Kafka's output. Stand-ins print that here. */
@Slow
class StockScriptTest {
  private static final String UNCLEAN = "unclean.leader.election.enable";
  private static final String MIN_ISR_1 = "min.insync.replicas=1";
  private static final String MIN_ISR_2 = "min.insync.replicas=2";

  @TempDir Path root;
  private Path plan;
  private int plans;
  private String allow = "";

  @BeforeEach
  void installStandIns() {
    standIn("kafka-topics.sh", "cat ../describe.txt");
    standIn(
        "kafka-configs.sh",
        """
        case $* in
          *--alter*) cp ../altered.txt ../describe.txt; echo Completed updating config;;
          *brokers*) cat ../brokers.txt;;
          *--all*) cat ../all.txt;;
          *) echo Dynamic configs for topic t are:; cat ../own.txt || true;;
        esac\
        """);
    brokers("", "", "", "");
    inherited(1);
    standIn(
        "kafka-reassign-partitions.sh",
        "for last; do :; done; cp \"$last\" ../submitted.json; echo Clearing topic-level throttles;"
            + " echo Successfully started");
  }

  private void standIn(String name, String body) {
    assertThat(
            TestFiles.write(root.resolve("bin").resolve(name), "#!/bin/sh\n" + body + "\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  /** Brokers 1 and up, each with this setting of its own. The rest are down. */
  private void brokers(String... settings) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < settings.length; i++) {
      text.append("Dynamic configs for broker %s are:\n  %s\n".formatted(i + 1, settings[i]));
    }
    TestFiles.write(root.resolve("brokers.txt"), text.toString());
  }

  private void inherited(int minIsr) {
    TestFiles.write(
        root.resolve("all.txt"),
        "All configs for topic t are:\n  min.insync.replicas=%1$s sensitive=false\nAll configs for topic u are:\n  min.insync.replicas=%1$s\n"
            .formatted(minIsr));
  }

  private void plan(String describe, String flags) {
    plan = root.resolve("plan " + ++plans);
    Tool.runWith(
            describe,
            false,
            Tool.words(
                "plan --describe - --racks 1:a,2:a,3:a,4:a --all-topics --out %s " + flags, plan))
        .expect(0);
  }

  private CommandResult bash(String commands, String describe) {
    TestFiles.write(root.resolve("describe.txt"), describe);
    return Programs.bash(
        plan, root.resolve("bin"), "export BOOTSTRAP=x ALLOW=" + allow + "; " + commands);
  }

  private CommandResult step(String words, String describe) {
    return bash("bash stock-tools.sh " + words, describe);
  }

  /** The error of a step that must change nothing. */
  private String refusal(int exit, String words, String describe) {
    CommandResult result = step(words, describe).expect(exit);
    assertThat(result.out()).doesNotContain("+ kafka");
    return result.err();
  }

  private static String adding(String describe, String brokers) {
    return describe.replaceFirst(
        "\tElr:", "\tAdding Replicas: " + brokers + "\tRemoving Replicas: \tElr:");
  }

  @Test
  void itSeesDriftAndSuccessWhereStatusDoes() {
    Random random = new Random(7);
    Set<String> verdicts = new TreeSet<>();
    for (String change :
        List.of(
            "--replication-factor 4 --step",
            "--replication-factor 1 --lower",
            "--replace-brokers 1",
            "--balance-leaders")) {
      plan(topic("1e3", "1,2 1,3") + topic("1000", "1,4"), change + " --stage-partitions 2");
      Map<String, List<Integer>> target =
          new TreeMap<>(
              Map.of("1e3-0", List.of(1, 2), "1e3-1", List.of(1, 3), "1000-0", List.of(1, 4)));
      target.putAll(Tool.lists(plan.resolve("reassignment.json")));
      for (int i = 0; i < 15; i++) {
        Function<String, String> list =
            id -> {
              List<Integer> brokers = new ArrayList<>(target.get(id));
              if (random.nextInt(3) == 0) {
                brokers = new ArrayList<>(List.of(1, 2, 3, 4).subList(0, 1 + random.nextInt(4)));
                Collections.shuffle(brokers, random);
              }
              return Words.ids(brokers) + (random.nextInt(9) == 0 ? "/" + brokers.get(0) : "");
            };
        String paste =
            topic("1e3", list.apply("1e3-0") + " " + list.apply("1e3-1"))
                + topic("1000", list.apply("1000-0"));
        CommandResult status =
            Tool.runWith(paste, false, Tool.words("status %s --describe - --format json", plan));
        int expected = status.out().contains("\"drifted\"") ? 3 : status.exit();
        assertThat(step("verify", paste).exit()).as("%s on%n%s", change, paste).isEqualTo(expected);
        verdicts.add("" + expected);
      }
    }
    assertThat(verdicts).containsExactly("0", "3", "4");
  }

  @Test
  void stagesRunInOrderAndAreUndoneInReverse() {
    plan(topic("t", "1"), "--replication-factor 3 --step --broker-list 1,2,3");
    String done = topic("t", Words.ids(Tool.lists(plan.resolve("reassignment.json")).get("t-0")));
    assertThat(refusal(3, "start 2", topic("t", "1"))).contains("Stages run in order");
    assertThat(refusal(3, "start 1", done)).contains("Stages run in order");
    assertThat(refusal(3, "rollback start 1", done)).contains("from the last to the first");
    assertThat(step("start 002", done).expect(0).out()).contains("Nothing is left to submit");
  }

  @Test
  void twoStagesGoForwardAndBackAndAnotherOrderOfReplicasIsDrift() {
    String before = topic("t", "1,2 1,2");
    String half = topic("t", "1,2,3 1,2");
    String done = topic("t", "1,2,3 1,2,3");
    plan(before, "--replication-factor 3 --broker-list 1,2,3 --stage-partitions 1");
    assertThat(refusal(3, "start 1", topic("t", "1,2 2,1"))).contains("drift", "t-1 is on 2,1");
    assertSubmits("", 1, before, half, Map.of("t-0", List.of(1, 2, 3)));
    assertThat(step("check", half).expect(0).out()).contains("The next stage is 2.");
    assertSubmits("", 2, half, done, Map.of("t-1", List.of(1, 2, 3)));
    step("verify", done).expect(0);
    assertSubmits("rollback ", 2, done, half, Map.of("t-1", List.of(1, 2)));
    assertSubmits("rollback ", 1, half, before, Map.of("t-0", List.of(1, 2)));
    step("rollback verify", before).expect(0);
  }

  private void assertSubmits(
      String way, int stage, String from, String to, Map<String, List<Integer>> lists) {
    step(way + "start " + stage, from).expect(0);
    assertThat(Tool.lists(root.resolve("submitted.json"))).isEqualTo(lists);
    step(way + "wait " + stage, to).expect(0);
  }

  @Test
  void anotherClusterOrARecreatedTopicIsDrift() {
    String describe =
        topic("t", "1,2,3")
            .replace("\tPartitionCount", "\tTopicId: b3JpZ2luYWwtdG9waWMtaQ\tPartitionCount");
    String another = describe.replace("b3Jp", "XXXX");
    plan(describe, "--replication-factor 4");
    step("check", describe).expect(0);
    assertThat(refusal(3, "start 1", another)).contains("another id");
    plan(describe, "--set-min-isr 2");
    step("check", describe).expect(0);
    for (String words : List.of("check", "min-isr", "rollback min-isr", "verify")) {
      assertThat(refusal(3, words, another)).contains("another id");
    }
  }

  @Test
  void itStartsNothingThatWouldStopWritesOrWaitForEver() {
    plan(topic("t", "1,2") + topic("u", "1,2,3"), "--replication-factor 3");
    String other = topic("u", "1,2,3");
    assertThat(refusal(3, "start 1", topic("t", "1,2", "min.insync.replicas=3") + other))
        .contains("did not know of");
    assertThat(refusal(4, "start 1", topic("t", "1,2/1") + other)).contains("out of sync");
    assertThat(refusal(4, "start 1", topic("t", "1,2") + adding(topic("u", "1,2,3,4/1,2,3"), "4")))
        .contains("u-0 is moving");
  }

  @Test
  void itDoesNotWaitForACopyToABrokerThatIsDown() {
    plan(topic("t", "1"), "--replication-factor 2 --broker-list 1,2");
    brokers("");
    assertThat(refusal(4, "wait 1", adding(topic("t", "1,2/1"), "2")))
        .contains("t-0 is on 1,2", "need a broker that is down");
  }

  @Test
  void minIsrStaysWhileAPartitionOfTheTopicIsOffline() {
    plan(topic("t", "1,2,3 1,2,3"), "--set-min-isr 2");
    assertThat(refusal(4, "min-isr", topic("t", "1,2,3 1,2,3/"))).contains("t-1 leader -");
    assertThat(refusal(4, "min-isr", topic("t", "1,2,3 1,2,3/1"))).contains("would stop writes");
    assertThat(refusal(3, "min-isr", topic("t", "1,2,3 1,2,3", "min.insync.replicas=3")))
        .contains("neither its old value");
    assertThat(step("min-isr", topic("t", "1,2,3 1,2,3")).expect(0).out())
        .contains("min.insync.replicas=2");
    step("verify", topic("t", "1,2,3 1,2,3", MIN_ISR_2)).expect(0);
    for (String unwritable : List.of("1,2,3 1,2,3/", "1,2,3 1,2,3/1")) {
      assertThat(refusal(4, "verify", topic("t", unwritable, MIN_ISR_2)))
          .contains("t-1", "refuse writes");
    }
  }

  @Test
  void aCancelNeverDropsTheOnlyCopyInSyncAndIsNotTakenOnTrust() {
    plan(topic("t", "1"), "--replication-factor 2 --broker-list 1,2");
    assertThat(refusal(4, "cancel 1", adding(topic("t", "1,2/2"), "2")))
        .contains("too few replicas in sync");
    CommandResult ignored = step("rollback start 1", adding(topic("t", "1,2/1"), "2")).expect(4);
    assertThat(ignored.all())
        .contains("--cancel", "were not cancelled")
        .doesNotContain("--execute");
  }

  @Test
  void aRollbackUndoesWhatItCanAndNamesWhatHasDrifted() {
    plan(topic("t", "1 1"), "--replication-factor 2 --broker-list 1,2");
    assertThat(step("rollback start 1", topic("t", "1,2 3,4")).expect(0).out())
        .contains("Submitted 1 of 2");
    assertThat(Tool.lists(root.resolve("submitted.json"))).isEqualTo(Map.of("t-0", List.of(1)));
    String undone = topic("t", "1 3,4");
    step("rollback start 1", undone).expect(0);
    assertThat(step("rollback wait 1", undone).expect(3).all())
        .contains("--verify", "t-1 is on 3,4");
    assertThat(refusal(3, "rollback start 1", undone)).contains("t-1 is on 3,4");
  }

  @Test
  void theLastCheckFindsAnotherFactorALoweredMinIsrAndAThrottle() {
    plan(topic("t", "1,2", MIN_ISR_2), "--replication-factor 3 --broker-list 1,2,3");
    assertThat(refusal(4, "verify", topic("t", "1,2,3 1,2", MIN_ISR_2)))
        .contains("t-1 is on 1,2", "another replication factor");
    assertThat(refusal(4, "verify", topic("t", "1,2,3", MIN_ISR_1))).contains("t has 1, and had 2");
    String throttled =
        topic("t", "1,2,3", MIN_ISR_2 + ",follower.replication.throttled.replicas=0:3");
    assertThat(refusal(4, "verify", throttled)).contains("still throttled");
    assertThat(step("finish 1", throttled).expect(0).out()).contains("No record", "--verify");
    step("verify", topic("t", "1,2,3 3,2,1", MIN_ISR_2).replace("\n", "\r\n")).expect(0);
  }

  @Test
  void whatChangesWhileMinIsrIsBeingHeldIsSeenBeforeAnythingIsSubmitted() {
    plan(topic("t", "1", MIN_ISR_2), "--replication-factor 3 --broker-list 1,2,3");
    String moved = topic("t", "4", MIN_ISR_1);
    TestFiles.write(root.resolve("altered.txt"), moved);
    assertThat(step("start 1", topic("t", "1", MIN_ISR_2)).expect(3).all())
        .contains(MIN_ISR_1, "t-0 is on 4", "'cancel 1'")
        .doesNotContain("--execute");
    assertThat(step("cancel 1", moved).expect(0).out()).contains("min.insync.replicas");
  }

  @Test
  void aHoldThatAnotherCopyOfTheFolderMadeIsNotOverlooked() {
    plan(topic("t", "1", MIN_ISR_2), "--replication-factor 2 --broker-list 1,2");
    for (String words : List.of("wait 1", "finish 1", "cancel 1", "verify")) {
      assertThat(refusal(4, words, topic("t", "1,2", MIN_ISR_1))).contains("t has 1, and had 2");
    }
    step("finish 1", topic("t", "1,2", MIN_ISR_2)).expect(0);
  }

  @Test
  void theOperatorsOwnListIsKeptEvenIfItNamesAReplicaOfThePlan() {
    String list = "follower.replication.throttled.replicas=";
    String later = topic("u", "1", list + "0:2");
    String before = topic("t", "1", list + "0:2") + later;
    plan(before, "--replication-factor 2 --broker-list 1,2 --stage-partitions 1");
    step("start 1", before).expect(0);
    assertThat(step("finish 1", topic("t", "1,2", list + "0:1,0:2") + later).expect(0).out())
        .contains("--entity-name=t --alter --add-config " + list + "[0:2]");
    assertThat(Tool.lists(root.resolve("submitted.json"))).containsOnlyKeys("t-0");
    String after = topic("t", "1,2", list + "0:2") + topic("u", "1,2", list + "0:2");
    assertThat(step("finish 1", after).expect(0).out()).doesNotContain("+ kafka");
    step("verify", after).expect(0);
  }

  @Test
  void aBrokerThatWasDownAtTheStartKeepsItsOwnRate() {
    String rate = "leader.replication.throttled.rate=7000";
    plan(topic("t", "1"), "--replication-factor 2 --broker-list 1,2");
    brokers("", "");
    step("start 1", topic("t", "1")).expect(0);
    brokers("", "", rate);
    standIn(
        "kafka-reassign-partitions.sh",
        "sed -i /rate=/d ../brokers.txt; echo Clearing topic-level throttles");
    assertThat(step("finish 1", topic("t", "1,2")).expect(0).out())
        .contains("--entity-name=3 --alter --add-config " + rate);
  }

  @Test
  void minIsrIsNotPutBackAboveTheReplicasThatALoweringHasLeft() {
    plan(topic("t", "1,2,3", MIN_ISR_2), "--replication-factor 1 --set-min-isr 1 --lower");
    String lowered = topic("t", "1", MIN_ISR_1);
    assertThat(refusal(4, "rollback min-isr", lowered)).contains("Undo the stages first");
    step("rollback start 1", lowered).expect(0);
    String undone = topic("t", "1,2,3", MIN_ISR_1);
    step("rollback wait 1", undone).expect(0);
    assertThat(step("rollback min-isr", undone).expect(0).out()).contains(MIN_ISR_2);
  }

  @Test
  void eitherWayMinIsrFallsBeforeTheStageAndRisesAfterItAndAnInheritedOneIsInheritedAgain() {
    String minIsr3 = "min.insync.replicas=3";
    String before = topic("up", "1", MIN_ISR_1) + topic("down", "1,2,3", minIsr3);
    Path policy =
        TestFiles.write(
            root.resolve("policy.yaml"),
            """
            version: 1
            rules:
              - {topics: [up], replication-factor: 3, min-isr: 2}
              - {topics: [down], replication-factor: 2, min-isr: 1}
            """);
    plan(before, "--lower --policy " + policy);
    var lists = Tool.lists(plan.resolve("reassignment.json"));
    String down = topic("down", Words.ids(lists.get("down-0")), MIN_ISR_1);
    String moved = topic("up", Words.ids(lists.get("up-0")), MIN_ISR_1) + down;
    String done = topic("up", Words.ids(lists.get("up-0")), MIN_ISR_2) + down;
    String unmoved = before.replace(minIsr3, MIN_ISR_1);

    TestFiles.write(root.resolve("own.txt"), "  " + minIsr3 + "\n");
    TestFiles.write(root.resolve("altered.txt"), unmoved);
    assertThat(step("start 1", before).expect(0).out())
        .containsSubsequence("=down --alter --add-config " + MIN_ISR_1, "--execute")
        .doesNotContain("=up --alter");
    step("wait 1", moved).expect(0);
    assertThat(refusal(4, "verify", moved)).contains("up has 1, not 2", "'min-isr'");
    TestFiles.delete(root.resolve("own.txt"));
    assertThat(step("min-isr", moved).expect(0).out())
        .contains("=up --alter --add-config " + MIN_ISR_2);

    TestFiles.write(root.resolve("altered.txt"), moved);
    assertThat(step("rollback start 1", done).expect(0).out())
        .containsSubsequence("=up --alter --delete-config min.insync.replicas", "--execute")
        .doesNotContain("=down --alter");
    step("rollback wait 1", unmoved).expect(0);
    assertThat(bash(Advised.block(plan, "rollback min-isr"), unmoved).expect(0).out())
        .contains("=down --alter --add-config " + minIsr3);
    step("rollback verify", before).expect(0);
  }

  @Test
  void anElectionIsNotTakenOnTrust() {
    plan(topic("t", "1,2 1,2"), "--balance-leaders");
    standIn("kafka-leader-election.sh", "true");
    boolean first = Tool.lists(plan.resolve("reassignment.json")).containsKey("t-0");
    String led = topic("t", first ? "2,1 1,2" : "1,2 2,1");
    assertThat(step("elect", led.replace("Leader: 2", "Leader: 1")).expect(4).all())
        .contains("--election-type preferred", "not led by their first replica");
    assertThat(step("elect", led).expect(0).out()).doesNotContain("+ kafka");
  }

  @Test
  void aListThatAnotherCopyOfTheFolderLeftIsNotTakenForTheOperators() {
    plan(
        topic("t", "1") + topic("u", "1"),
        "--replication-factor 2 --broker-list 1,2 --stage-partitions 1");
    String left = topic("t", "1,2", "follower.replication.throttled.replicas=0:2");
    step("start 2", left + topic("u", "1")).expect(0);
    step("finish 2", left + topic("u", "1,2")).expect(0);
    assertThat(Tool.lists(root.resolve("submitted.json"))).containsOnlyKeys("t-0", "u-0");
  }

  @Test
  void aScriptThatFailsOrBadUsageIsNeverTakenForSuccess() {
    plan(topic("t", "1"), "--replication-factor 2");
    for (String words :
        List.of("", "start", "start 2", "start 0", "start '$(id)'", "throttle 50MB", "rollback")) {
      step(words, "").expect(2);
    }
    assertThat(refusal(3, "verify", "")).contains("is gone");
    standIn("kafka-reassign-partitions.sh", "echo Not authorized; exit 1");
    assertThat(step("start 1", topic("t", "1")).expect(1).err()).contains("Not authorized");
    standIn("kafka-topics.sh", "echo Timed out >&2; exit 1");
    assertThat(step("verify", "").expect(1).err()).contains("Timed out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stages/001.json",
        "stages/001.rollback.json",
        "rollback.json",
        "min-isr-holds.txt",
        "min-isr-changes.txt",
        "stock-plan.txt"
      })
  void aFileThatWasReformattedOrLostStopsItButWindowsLineEndsDoNot(String name) {
    plan(topic("t", "1", MIN_ISR_2), "--replication-factor 3 --set-min-isr 3");
    String before = topic("t", "1", MIN_ISR_2);
    Path file = plan.resolve(name);
    String text = TestFiles.read(file);
    TestFiles.write(file, text.replace("\n", "\r\n"));
    assertThat(refusal(4, "verify", before)).contains("t-0 is on 1");
    TestFiles.write(file, name.endsWith(".json") ? CommandResult.parse(text).toPrettyString() : "");
    assertThat(refusal(2, "verify", before)).contains(name + " is missing, or has changed");
    TestFiles.delete(file);
    refusal(2, "start 1", before);
  }

  @Test
  void outputThatItDoesNotUnderstandStopsIt() {
    plan(topic("t", "1"), "--replication-factor 2 --broker-list 1,2");
    String done = topic("t", "1,2");
    for (String odd :
        List.of(
            done.replace('\t', ' '),
            done.replace("Count: 1", "Count: 2"),
            done.replace("Isr: 1,2", "Isr: [1, 2]"),
            done + "[main] WARN something\n",
            done.replace("\tConfigs", "\tSettings"))) {
      assertThat(refusal(1, "verify", odd)).contains("kafka-topics.sh printed something");
    }
    TestFiles.write(root.resolve("brokers.txt"), "Configs for brokers '1' are\n");
    assertThat(refusal(1, "verify", done)).contains("kafka-configs.sh printed something");
    brokers("", "");
    standIn("kafka-reassign-partitions.sh", "echo There is an existing assignment running.");
    assertThat(step("start 1", topic("t", "1")).expect(1).all()).doesNotContain("Submitted");
  }

  @Test
  void aLoweringReadsAMinIsrThatIsNotShownBeforeItDropsAnything() {
    String describe = topic("t", "1,2,3", "");
    plan(describe, "--replication-factor 1 --lower");
    inherited(2);
    assertThat(refusal(3, "start 1", describe)).contains("under min ISR 2");
    TestFiles.write(root.resolve("all.txt"), "All configs for topic t are:\n");
    assertThat(refusal(1, "start 1", describe)).contains("no min ISR for t");
    inherited(1);
    step("start 1", describe).expect(0);
  }

  @Test
  void aStageThatMayNotFitAVolumeIsRefused() {
    Disk small = new Disk(1000, 700);
    Disk large = new Disk(100_000, 0);
    List<Partition> partitions =
        IntStream.range(0, 2)
            .mapToObj(p -> Partition.of(p, 1, Replicas.of(1), Replicas.of(1)).withBytes(100))
            .toList();
    ClusterState cluster =
        new ClusterState(
            null,
            new Brokers(
                List.of(
                    Broker.of(1, "a", true),
                    Broker.of(2, "b", true)
                        .withDisk(new Disk(101_000, 700, List.of(small, large), List.of())))),
            List.of(new Topic("t", null, partitions, TopicSettings.UNKNOWN.withMinIsr(1))),
            Set.of());
    Path snapshot =
        TestFiles.write(
            root.resolve("snapshot.json"), StoredFormat.SNAPSHOT.write(StoredSnapshot.of(cluster)));
    plan = root.resolve("plan");
    Tool.run(
            "plan --snapshot %s --all-topics --replication-factor 2 --stage-partitions 1 --out %s",
            snapshot, plan)
        .expect(0);
    step("start 1", topic("t", "1 1")).expect(0);
    assertThat(refusal(3, "start 2", topic("t", "1,2 1"))).contains("broker 2", "ALLOW=disk");
    allow = "disk";
    step("start 2", topic("t", "1,2 1")).expect(0);
  }

  @Test
  void theTopicsSettingsAreBackEvenIfABrokerCannotBeChanged() {
    plan(topic("t", "1", MIN_ISR_2), "--replication-factor 2 --broker-list 1,2");
    brokers("leader.replication.throttled.rate=7000", "");
    TestFiles.write(root.resolve("own.txt"), "  " + MIN_ISR_2 + "\n");
    step("start 1", topic("t", "1", MIN_ISR_2)).expect(0);
    brokers("", "");
    standIn(
        "kafka-configs.sh",
        "case $* in *brokers*--alter*) exit 1;; *--alter*) echo Completed updating;; *) cat"
            + " ../brokers.txt;; esac");
    assertThat(step("finish 1", topic("t", "1,2", MIN_ISR_1)).expect(1).out())
        .containsSubsequence("--add-config " + MIN_ISR_2, "--entity-type brokers");
  }

  @Test
  void uncleanElectionsAreOffUntilTheNewReplicaIsInSync() {
    String on = MIN_ISR_1 + "," + UNCLEAN + "=true";
    String off = MIN_ISR_1 + "," + UNCLEAN + "=false";
    plan(topic("t", "1", on), "--replication-factor 2 --broker-list 1,2");
    assertThat(refusal(4, "verify", topic("t", "1,2", off))).contains("no record of that is here");
    assertThat(step("start 1", topic("t", "1", on)).expect(0).out())
        .containsSubsequence(UNCLEAN + "=false", "--execute");
    assertThat(step("finish 1", topic("t", "1,2/1", off)).expect(4).all())
        .contains("stay off", "--verify")
        .doesNotContain("--delete-config");
    assertThat(refusal(4, "verify", topic("t", "1,2", off))).contains("still off");
    assertThat(step("finish 1", topic("t", "1,2", off)).expect(0).out())
        .contains("--delete-config " + UNCLEAN);
    step("verify", topic("t", "1,2", on)).expect(0);
    allow = "unclean-election";
    assertThat(step("start 1", topic("t", "1", on)).expect(0).out()).doesNotContain(UNCLEAN);
  }
}
