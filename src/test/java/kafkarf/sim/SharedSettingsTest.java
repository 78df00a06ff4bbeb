package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BooleanSupplier;
import kafkarf.lab.TestFiles;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Loans;
import kafkarf.store.StateFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Borrowed settings come back, whichever plans run, and whatever becomes of their machines. */
class SharedSettingsTest extends OnSimulator {
  private static final String ONE_SLOW_COPY =
      " --hold-min-isr --throttle 100kB --max-partitions 1 --yes";
  private SortedMap<String, SortedMap<String, String>> before;

  private Path raise() {
    topics.create("t", "1 2", Map.of(MIN_ISR, "2"));
    topics.fill("t", 4_000_000);
    Path plan = plan("--topic t --replication-factor 3");
    // Planning again notes the settings afresh.
    topics.set(1, LEADER_RATE, "77000000");
    live("plan --topic t --replication-factor 3 --out %s", plan).expect(0);
    before = topics.settings();
    return plan;
  }

  @Test
  void aNewPlanSeesThroughAKilledOnesSettingsAndPutsThemBack() {
    Path first = raise();
    killInFlight("execute %s" + ONE_SLOW_COPY, first);

    JsonNode status = live("status %s --detailed-exit-codes --format json", first).expect(7).json();
    assertThat(status.get("unattended").asBoolean()).isTrue();
    assertThat(status.get("seconds_left").isNull()).isTrue();
    assertThat(status.at("/held_min_isr/0/own").asInt()).isEqualTo(2);
    assertThat(watchUntilClosed("status %s --watch", first))
        .contains("no kafka-rf is known to be running it")
        .doesNotContain(" left");
    await(() -> !copying());
    Path metrics = folder.resolve("audit.prom");
    String audit = live("audit --metrics-file %s", metrics).expect(1).out();
    assertThat(audit)
        .contains("min-isr-held", "throttle-left-behind, 1 broker: 1\n")
        .doesNotContain("min-isr-1");
    assertThat(TestFiles.read(metrics))
        .contains("kafka_rf_min_isr_held{command=\"audit\",cluster=\"simulated\",topic=\"t\"} 1");
    assertThat(follow(audit, "kafka-rf status", "").expect(4).out())
        .contains("held at 1, in place of 2");

    Path second = plan("--topic t --replication-factor 3");
    assertThat(live("execute %s --hold-min-isr --yes", second).expect(0).all())
        .contains("taking over", first.toString(), "No setting is left borrowed");
    assertThat(topics.settings()).isEqualTo(before);

    // The first plan's run.json still lists its hold, but that is old news.
    topics.set("t", MIN_ISR, "1");
    live("cancel %s --yes --allow lowered-min-isr", first).expect(0);
    assertThat(topics.own("t")).containsEntry(MIN_ISR, "1");
  }

  @Test
  void ofTwoPlansAtOnceTheLastToNeedARatePutsItBack() {
    topics.create("slow", "1");
    topics.create("quick", "1");
    topics.fill("slow", 30_000_000);
    topics.set(1, LEADER_RATE, "77000000");
    before = topics.settings();
    Path slow = plan("--topic slow --replication-factor 2 --broker-list 1,2");
    Path copy = TestFiles.copy(slow, folder.resolve("copy"));
    BooleanSupplier othersHaveRun =
        () -> {
          if (!copying()) {
            return false;
          }
          assertThat(live("execute %s --yes", copy).expect(3).err()).contains("already-running");
          assertThat(
                  live("execute %s --allow other-reassignments --yes", file("quick", "1,2"))
                      .expect(0)
                      .out())
              .contains("for the run of another plan to put back");
          assertThat(topics.isMoving("slow")).isTrue();
          assertThat(topics.own(1)).containsEntry(LEADER_RATE, "500000");
          assertThat(topics.own("quick")).isEmpty();

          return true;
        };
    killWhen(othersHaveRun, "execute %s --throttle 500kB --yes", slow);
    live("rollback %s --yes", copy).expect(0);
    assertThat(topics.settings()).isEqualTo(before);
  }

  @Test
  void withEveryRecordAndNoteLostThePlanIsTheRecord() {
    Path plan = raise();
    Path lost = TestFiles.copy(plan, folder.resolve("lost"));
    killInFlight("execute %s --state-dir %s" + ONE_SLOW_COPY, lost, folder.resolve("lost-state"));
    topics.deleteNote("t");
    assertThat(live("cleanup %s --yes", plan).expect(3).err()).contains("kafka-rf cancel");

    String ended =
        live("execute %s --hold-min-isr --detailed-exit-codes --yes", plan).expect(6).out();
    assertThat(ended)
        .contains("t (1, was 2)", LEADER_RATE)
        .doesNotContain("Done", "No setting is left");
    assertThat(live("status %s", plan).expect(4).out())
        .contains("partly done", "Next: kafka-rf cleanup");
    assertThat(live("cleanup %s --dry-run", plan).expect(0).out())
        .contains("'1' -> '2'", "-> '77000000'");
    assertThat(topics.settings()).isNotEqualTo(before);
    follow(ended, "kafka-rf cleanup", " --yes").expect(0);
    assertThat(topics.settings()).isEqualTo(before);
    live("status %s", plan).expect(0);

    topics.set("t", MIN_ISR, "1");
    assertThat(live("status %s", plan).expect(4).out()).contains("--allow lowered-min-isr");
    live("status %s --allow lowered-min-isr", plan).expect(0);
  }

  /** Kafka 2.4 hides a rate, so the next run has to be told what it is. */
  @ParameterizedTest
  @CsvSource({"900kB, 100kB, 100000", "100kB, 900kB, 900000"})
  void theRateThatIsRecalledIsTheLastThatWasWritten(String first, String then, String bytes) {
    topics.create("hidden", "1");
    topics.fill("hidden", IN_FLIGHT);
    Path file = file("hidden", "1,2");
    killInFlight("execute %s --yes --throttle " + first, file);
    killWhen(
        () -> bytes.equals(topics.own(1).get(LEADER_RATE)),
        "execute %s --yes --throttle " + then,
        file);

    Loans loans = new StateFolder(state(), true).loans(cluster.id);

    assertThat(loans.lastWritten()).containsEntry(SettingKey.of(Setting.LEADER_RATE, 1), bytes);
  }
}
