package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Broker 3 is the only one in rack c. */
class SurvivalLossTest extends OnSimulator {
  private static final String LOSS =
      "This change leaves t weaker: rack losses survived go from 2 to 1.";

  @BeforeEach
  void create() {
    topics.create("t", "1,2,3 2,3,4");
    topics.create("u", "1,2");
  }

  @Test
  void replacingTheOnlyBrokerOfARackIsSaidEverywhere() {
    Path plan = newFolder();
    assertThat(live("plan --replace-brokers 3 --out %s", plan).expect(0).out())
        .startsWith(LOSS)
        .contains("the best that 2 racks allow");
    assertThat(TestFiles.read(plan.resolve("RUNBOOK.md")).lines().skip(2).findFirst())
        .contains("**" + LOSS + "**");
    assertThat(live("execute %s --dry-run", plan).expect(0).out().lines().toList())
        .endsWith(LOSS, "Dry run: nothing was changed.");
    assertThat(live("plan --replace-brokers 3 --out -").err()).startsWith("warning: " + LOSS);
    assertThat(Tool.run("report %s", plan).out()).contains(LOSS);
  }

  @Test
  void aHigherMinIsrIsALossOnlyIfWritesOutlastNoFailure() {
    assertThat(live("plan --topic t --set-min-isr 2 --dry-run --format json").notices())
        .doesNotContain("weaker");
    assertThat(live("plan --topic t --set-min-isr 3 --dry-run --format json").notice("weaker"))
        .contains("from 2 to 0");
  }

  @Test
  void aLoweringThatGivesUpARackIsALoss() {
    topics.create("v", "1,2,4");
    assertThat(
            live(
                    "plan --topic v --replication-factor 2 --replace-brokers 2 --broker-list 1,4"
                        + " --out %s",
                    newFolder())
                .out())
        .contains("leaves v weaker: rack losses survived go from 1 to 0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--topic t --replication-factor 2",
        "--topic u --replication-factor 3",
        "--replace-brokers 4"
      })
  void aPlainLoweringARaiseAndAReplacementWithinARackLoseNothing(String flags) {
    Path plan = newFolder();
    assertThat(
            live("plan --out %s " + flags, plan).expect(0).all()
                + live("execute %s --dry-run", plan).all())
        .doesNotContain("weaker");
  }

  @Test
  void aRackThatIsDownIsNotCountedAndIsLostAlready() {
    cluster.stop(3);
    assertThat(live("plan --replace-brokers 3 --out %s", newFolder()).out())
        .contains("2 racks allow")
        .doesNotContain("weaker");
  }
}
