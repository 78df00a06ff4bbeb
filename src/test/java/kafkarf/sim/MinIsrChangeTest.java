package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** When a plan may change min ISR, and when a run may hold it. */
class MinIsrChangeTest extends OnSimulator {
  @Test
  void minIsrAloneWaitsForItsReplicasIsUndoneByTopicAndYieldsToSomebodyElse() {
    topics.create("a", "1,2,3");
    topics.create("b", "1,2,4");
    topics.create("c", "1,2,4", Map.of(MIN_ISR, "3"));
    Path plan = plan("--topic a --topic b --set-min-isr 3");
    cluster.stop(4);
    assertThat(live("execute %s --yes --max-wait 1s", plan).expect(4).out().replaceAll("\\s+", " "))
        .contains(
            "Not set: min.insync.replicas of b: it cannot change while b-0 has too few replicas in"
                + " sync");
    assertThat(Stream.of("a", "b").map(this::minIsr)).containsExactly("3", null);
    live("execute %s --yes", plan("--topic c --replace-brokers 4 --set-min-isr 2")).expect(0);
    assertThat(minIsr("c")).as("lowered once the replacement has emptied the ELR").isEqualTo("2");
    assertThat(live("status %s", plan).expect(4).out())
        .contains("Start any broker that is down")
        .doesNotContain("Next:");

    startAll();
    follow(live("status %s", plan).expect(4).out(), "kafka-rf execute ", " --yes").expect(0);
    live("rollback %s --topic a --yes", plan).expect(0);
    assertThat(Stream.of("a", "b").map(this::minIsr)).containsExactly(null, "3");
    assertThat(live("status %s --format json", plan).expect(4).json().get("undone"))
        .hasToString("[\"a\"]");

    topics.set("b", MIN_ISR, "2");
    assertThat(live("rollback %s --yes", plan).expect(4).out()).contains("by somebody");
    assertThat(minIsr("b")).isEqualTo("2");
  }

  @Test
  void whatWasPlannedAsARaiseNeverLowersAnInheritedValue() {
    topics.create("t", "1,2,3");
    Path plan = plan("--topic t --set-min-isr 2");
    cluster.defaultMinIsr = 3;
    live("execute %s --dry-run", plan).expect(3);
  }

  @Test
  void aDropWaitsForItsHoldAndWithoutOneLeavesNothingInTheElr() {
    topics.create("t", "1 4", Map.of(MIN_ISR, "2"));
    Path file = file("t", "1,2");
    live("execute %s --hold-min-isr --yes", file).expect(0);
    cluster.stop(4);
    assertThat(live("rollback %s --yes --max-wait 1s", file).expect(4).out())
        .contains(
            "t-0: min.insync.replicas of t cannot be held, because t-1 has no leader"
                + " (--no-hold-min-isr)");
    assertThat(topics.layout("t")).isEqualTo("1,2 4");

    live("rollback %s --yes --no-hold-min-isr", file).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1 4");
    assertThat(topics.elr("t")).isEqualTo("- 4");
    startAll();
    live("execute %s --yes --hold-min-isr", file).expect(0);
    assertThat(minIsr("t")).isEqualTo("2");
  }

  @Test
  void anElrThatPartition0KeepsFromClearingIsNamedAndARaiseWithoutAHoldClearsIt() {
    topics.create("t", "1,3 4,2", Map.of(MIN_ISR, "2"));
    Path file = file("t", "1,3 4");
    assertThat(live("execute %s --yes --allow below-min-isr", file).expect(0).err())
        .contains("t-1: a dropped replica is still in the ELR");
    topics.reassign("t", 1, "4");
    assertThat(live("rollback %s --hold-min-isr --max-wait 1s --yes", file).expect(4).out())
        .contains("t-1 has broker 2 in its ELR (--no-hold-min-isr --allow write-outage)");
    live("rollback %s --yes --no-hold-min-isr --allow write-outage", file).expect(0);
    assertThat(topics.elr("t")).isEqualTo("- -");
  }

  private String minIsr(String topic) {
    return topics.own(topic).get(MIN_ISR);
  }
}
