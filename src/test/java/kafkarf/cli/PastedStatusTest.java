package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code status} without a cluster. */
class PastedStatusTest {
  private static final String MIN_ISR_2 = "min.insync.replicas=2";

  @TempDir Path folder;

  @BeforeEach
  void planARaise() {
    Tool.runWith(
            Clusters.topic("t", "1 2", MIN_ISR_2),
            false,
            Tool.words(
                "plan --describe - --broker-list 1,2 --topic t --replication-factor 2 --out %s",
                folder))
        .expect(0);
  }

  private CommandResult status(String paste, String flags) {
    return Tool.runWith(paste, false, Tool.words("status %s --describe - " + flags, folder));
  }

  @Test
  void aFinishedPlanIsDoneAndThePasteSaysWhatItCannotShow() {
    String paste = Clusters.topic("t", "1,2 2,1", MIN_ISR_2);
    assertThat(status(paste, "").expect(0).out())
        .contains(
            ": done",
            "The input cannot show:",
            "throttle rate is left on a broker",
            "no cluster id or topic id");
    assertThat(status(paste, "--format json").json().get("not_shown")).hasSize(4);
  }

  @Test
  void kcatsOutputIsSaidToShowNoThrottledReplicas() {
    String kcat =
        """
        Metadata for all topics (from broker 1: a:9092/1):
         2 brokers:
          broker 1 at a:9092 (controller)
          broker 2 at b:9092
         1 topics:
          topic "t" with 2 partitions:
            partition 0, leader 1, replicas: 1,2, isrs: 1,2
            partition 1, leader 2, replicas: 2,1, isrs: 2,1
        """;
    assertThat(status(kcat, "").expect(0).out()).contains("throttled-replicas list is left");
  }

  @Test
  void whatIsNotInForceIsNotDone() {
    Map<String, String> pastes =
        Map.of(
            Clusters.topic("t", "1 2", MIN_ISR_2), "not started",
            Clusters.topic("t", "1,2/1 2,1", MIN_ISR_2), "out-of-sync",
            Clusters.topic("t", "1,3 2,1", MIN_ISR_2), "drifted",
            Clusters.topic("t", "1,2 2,1 1", MIN_ISR_2), "Added since",
            Clusters.topic("t", "1,2 2,1", "min.insync.replicas=1"), "t (1, was 2)",
            Clusters.topic(
                    "t", "1,2 2,1", "follower.replication.throttled.replicas=0:2,1:1," + MIN_ISR_2),
                "follower.replication.throttled.replicas of t");
    pastes.forEach((paste, words) -> assertThat(status(paste, "").expect(4).out()).contains(words));
  }

  @Test
  void aBrokerThatHoldsNothingYetIsNotTakenForDown() {
    assertThat(status(Clusters.topic("t", "1 1", MIN_ISR_2), "").expect(4).out())
        .doesNotContain("is down");
  }

  @Test
  void aMinIsrThatIsNotShownIsNamed() {
    assertThat(status(Clusters.topic("t", "1,2 2,1", ""), "").out())
        .contains("min.insync.replicas of t, which may have been left lowered");
  }

  @Test
  void thePlansOwnFileProvesNothing() {
    assertThat(
            Tool.run("status %s --describe %s", folder, folder.resolve("reassignment.json"))
                .expect(2)
                .err())
        .contains("no ISR");
  }

  @Test
  void aPasteCannotBeWatchedOrGivenBesideACluster() {
    assertThat(status(Clusters.topic("t", "1 2"), "--watch").expect(2).err())
        .contains("needs a live cluster");
    assertThat(status("", "--bootstrap-server 127.0.0.1:1").expect(2).err())
        .contains("exactly one way");
  }

  @Test
  void aTopicThatThePasteLacksIsNamed() {
    String both = Clusters.topic("t", "1 2") + Clusters.topic("u", "1");
    Path plan = folder.resolve("both");
    Tool.runWith(
            both,
            false,
            Tool.words("plan --describe - --all-topics --replication-factor 2 --out %s", plan))
        .expect(0);
    assertThat(
            Tool.runWith(
                    Clusters.topic("u", "1"), false, Tool.words("status %s --describe -", plan))
                .expect(4)
                .out())
        .contains("t: deleted, or left out of the input");
  }
}
