package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Collectors;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.model.Replicas;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The sample is the folder that version 0.1.0 left when it was killed with both copies in flight.
 */
class ReleasedRunIT extends OnRealBrokers {
  private static final Path SAMPLE = Path.of("src/test/resources/formats/v1/killed");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKilledRunOfVersion1ResumesAndRollsBack(boolean resume) {
    topics.create("t", "1 2", Map.of("min.insync.replicas", "2"));
    topics.fill("t", IN_FLIGHT, IN_FLIGHT);
    topics.set(Topics.broker(1), "leader.replication.throttled.rate", "77000000");
    var before = topics.settings("t");
    Path plan = TestFiles.copy(SAMPLE, folder);
    leaveClusterAsTheKillDid(plan);
    assertThat(live("status %s", plan).expect(4).out()).contains("2 moving", "Still borrowed");

    if (resume) {
      live("execute %s --yes --throttle 50MB", plan).expect(0);
      assertThat(topics.lists("t")).isEqualTo(Tool.lists(plan.resolve("reassignment.json")));
      assertThat(topics.settings("t")).isEqualTo(before);
    }
    live("rollback %s --yes", plan).expect(0);
    assertThat(topics.layout("t")).isEqualTo("1 2");
    assertThat(topics.settings("t")).isEqualTo(before);
  }

  /** Version 0.1.0 knows of one lock: the first byte of the folder's .lock. */
  @Test
  void version1AndThisOneNeverRunAFolderAtOnce() throws IOException {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    Path plan = plan("--topic t --replication-factor 2");
    try (FileChannel file =
        FileChannel.open(
            plan.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      try (FileLock held = file.lock(0, 1, false);
          ChildProcess run = spawn("execute %s" + UNATTENDED, plan)) {
        assertThat(run.await().expect(3).err()).contains("already-running");
        assertThat(held.isValid()).isTrue();
      }
      try (ChildProcess run = spawn("execute %s" + CRAWL + UNATTENDED, plan)) {
        run.awaitOutput("started ");
        assertThat(file.tryLock(0, 1, false)).isNull();
      }
    }
  }

  /** Only the ids of the cluster and the topic are changed in the record. */
  private void leaveClusterAsTheKillDid(Path plan) {
    String text = TestFiles.read(plan.resolve("run.json"));
    JsonNode record = CommandResult.parse(text);
    JsonNode now = live("snapshot --out -").expect(0).json();
    TestFiles.write(
        plan.resolve("run.json"),
        text.replace(record.get("cluster_id").asText(), now.get("cluster_id").asText())
            .replace(
                record.at("/topics/0/id").asText(),
                now.get("topics")
                    .valueStream()
                    .filter(topic -> topic.get("name").asText().equals("t"))
                    .findAny()
                    .orElseThrow()
                    .get("id")
                    .asText()));
    for (JsonNode loan : record.get("settings")) {
      String owner = loan.get("owner").asText();
      topics.set(
          owner.equals("t") ? Topics.topic(owner) : Topics.broker(owner),
          loan.get("setting").asText(),
          loan.get("ours").valueStream().map(JsonNode::asText).collect(Collectors.joining(",")));
    }
    Tool.lists(plan.resolve("reassignment.json"))
        .forEach(
            (name, list) ->
                topics.reassign(
                    "t", Integer.parseInt(name.substring(2)), Clusters.bare(Replicas.of(list))));
    Wait.until("both copies", () -> topics.moving().size() == 2);
  }
}
