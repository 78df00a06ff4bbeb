package kafkarf.sim;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.message.Words;
import kafkarf.model.Replicas;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each sample is what a release left on disk when it was killed with both copies in flight. */
class ReleasedRunTest extends OnSimulator {
  private static final Path FORMATS = Path.of("src/test/resources/formats");

  @ParameterizedTest
  @CsvSource({
    "v1/killed, , true",
    "v1/killed, , false",
    "v2/killed/plan, v2/killed/state, true",
    "v2/killed/plan, v2/killed/state, false",
    "v2/killed-apply/plan, v2/killed-apply/state, true",
    "v2/killed-apply/plan, v2/killed-apply/state, false"
  })
  void aKilledRunResumesAndRollsBack(String planSample, String stateSample, boolean resume) {
    Path plan = TestFiles.copy(FORMATS.resolve(planSample), newFolder());
    if (stateSample != null) {
      TestFiles.copy(FORMATS.resolve(stateSample), state());
    }
    JsonNode record = CommandResult.parse(TestFiles.read(plan.resolve("run.json")));
    cluster.id = record.get("cluster_id").asText();
    JsonNode planned = CommandResult.parse(TestFiles.read(plan.resolve("plan.json")));
    cluster.create(
        "t",
        (record.get("topics").isEmpty() ? planned : record).at("/topics/0/id").asText(),
        List.of(Replicas.of(1), Replicas.of(2)),
        () -> IN_FLIGHT);
    topics.set("t", MIN_ISR, "2");
    topics.set(1, LEADER_RATE, "77000000");
    var before = topics.settings();
    for (JsonNode loan : record.get("settings")) {
      topics.set(
          loan.get("owner").asText(),
          loan.get("setting").asText(),
          loan.get("ours").valueStream().map(JsonNode::asText).collect(joining(",")));
    }
    var target = Tool.lists(plan.resolve("reassignment.json"));
    target.forEach(
        (id, list) -> topics.reassign("t", Integer.parseInt(id.substring(2)), Words.ids(list)));

    assertThat(live("status %s", plan).expect(4).out()).contains("2 moving", "Still borrowed");
    if (resume) {
      assertThat(live("execute %s --yes --throttle 50MB", plan).expect(0).out())
          .contains("No setting is left borrowed");
      assertThat(topics.lists("t")).isEqualTo(target);
      assertThat(topics.own(1)).isEqualTo(before.get("broker 1"));
    }
    live("rollback %s --yes", plan).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1 2");
    assertThat(topics.settings()).isEqualTo(before);
  }
}
