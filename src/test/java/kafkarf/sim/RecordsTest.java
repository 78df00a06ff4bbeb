package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import org.junit.jupiter.api.Test;

/** What a run writes down, and what it does when that is damaged. */
class RecordsTest extends OnSimulator {
  @Test
  void aTopicThatIsUndoneStaysSoAndTheJournalTellsTheStory() {
    Path plan = raiseOfTwoTopics();
    live("execute %s --command-property ssl.key.password=hunter2 --yes", plan).expect(0);
    assertThat(live("rollback %s --topic c --yes", plan).expect(2).err())
        .contains("no topic matches");
    assertThat(live("rollback %s --topic a --yes", plan).expect(0).out())
        .contains("2 partitions of a");
    assertThat(topics.layout("a")).isEqualTo("1 2");
    assertThat(topics.lists("b").values()).allMatch(list -> list.size() == 2);

    assertThat(live("status %s --detailed-exit-codes", plan).expect(8).out())
        .contains("Rolled back")
        .doesNotContain("Next:");
    String ended = live("execute %s --yes", plan).expect(4).out();
    assertThat(topics.layout("a")).isEqualTo("1 2");
    follow(ended, "kafka-rf execute", " --yes").expect(0);
    live("status %s", plan).expect(0);

    String text = TestFiles.read(plan.resolve("journal.jsonl"));
    assertThat(text).contains("ssl.key.password=...").doesNotContain("hunter2");
    assertThat(TestFiles.contents(stateOfCluster())).containsValue(text);
    CommandResult journal = new CommandResult(0, text, "");
    assertThat(text.lines().map(CommandResult::parse)).allMatch(line -> line.hasNonNull("time"));
    assertThat(journal.events("start"))
        .allMatch(line -> line.get("user").asText().equals(System.getProperty("user.name")))
        .map(line -> line.get("command").asText())
        .containsExactly("execute", "rollback", "execute", "execute");
    assertThat(journal.events("end"))
        .map(line -> line.get("exit_code") + " " + line.get("cause").asText())
        .containsExactly("0 null", "0 null", "4 rolled-back", "0 null");
    assertThat(journal.events("borrowed"))
        .anyMatch(
            line ->
                line.get("broker").asInt() == 1
                    && line.get("value").asText().equals("50000000")
                    && line.get("prior").isNull());
    assertThat(journal.events("returned")).anyMatch(line -> line.get("topic").asText().equals("a"));
  }

  @Test
  void damagedRecordsStopAnExecuteButNoRollbackAndAreLeftAsTheyAre() {
    Path plan = raiseOfTwoTopics();
    live("execute %s --yes", plan).expect(0);
    List<Path> damaged = List.of(stateOfCluster().resolve("loans.json"), plan.resolve("run.json"));
    for (Path file : damaged) {
      TestFiles.write(file, "{\"form\0\0");
      assertThat(live("execute %s --yes", plan).expect(2).err())
          .contains(file.toString(), "left as it is");
    }
    assertThat(live("rollback %s --yes", plan).expect(4).all())
        .contains("a record is damaged", "Going on without it")
        .doesNotContain("No setting is left");
    assertInForce(plan.resolve("rollback.json"));
    assertThat(live("status %s", plan).expect(2).err()).contains("left as it is");
    assertThat(damaged).allMatch(file -> TestFiles.read(file).equals("{\"form\0\0"));

    damaged.forEach(TestFiles::delete);
    live("rollback %s --yes", plan).expect(0);
  }

  private Path raiseOfTwoTopics() {
    topics.create("a", "1 2");
    topics.create("b", "3 4");
    return plan("--all-topics --replication-factor 2");
  }
}
