package kafkarf.cli;

import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import kafkarf.lab.Advised;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the last command of an audit is, for clusters that are given as text. */
class AuditFixTest {
  private static final String RACKS = " --racks 1:a,2:b,3:c,4:a,5:b,6:c";
  private static final String LOOSE = "min.insync.replicas=1";
  private static final String SAFE = "min.insync.replicas=2";

  @TempDir Path folder;

  private CommandResult audit(String describe, String flags) {
    return Tool.run(
            "audit --fail-on never --describe %s " + flags,
            TestFiles.write(folder.resolve("describe.txt"), describe))
        .expect(0);
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static JsonNode planned(String command) {
    String[] words = Advised.words(command + " --dry-run --format json");
    return Tool.runWith("", false, Arrays.copyOfRange(words, 1, words.length)).expect(0).json();
  }

  @Test
  void oneCommandMendsSeveralFindingsAndThoseThatWouldFollow() {
    String describe =
        topic("a", "1 2 3", LOOSE)
            + topic("b", "4,5 5,6", LOOSE)
            + topic("c", "1,4,2 6,5,4", SAFE)
            + topic("wide", "1,2,3,4 6,5,4,3", LOOSE);
    JsonNode json = audit(describe, "--format json" + RACKS).json();
    assertThat(texts(json.at("/fix_details/mends")))
        .contains("rf-1", "rf-2", "min-isr-1", "shared-rack");
    JsonNode plan = planned(json.get("fix").asText());
    assertThat(plan.get("min_isr").findValuesAsText("topic")).containsExactly("a", "b", "wide");
    assertThat(plan.get("topics").findValuesAsText("name")).containsExactly("a", "b", "c");
    assertThat(plan.at("/figures/replicas_to_copy").asInt()).isEqualTo(9);
    assertThat(Advised.in(audit(describe, RACKS).out())).containsExactly(json.get("fix").asText());
  }

  @Test
  void aTopicThatIsAboveTheTargetIsNotLoweredByBeingNamed() {
    String describe =
        topic("a", "1 2 3", LOOSE)
            + topic("w.x", "1,2,3,4 6,5,4,3", LOOSE)
            + topic("w-x", "1,2,3,5", SAFE);
    JsonNode plan = planned(audit(describe, "--format json" + RACKS).json().get("fix").asText());
    assertThat(plan.at("/figures/replicas_to_drop").asInt()).isZero();
    assertThat(plan.get("min_isr").findValuesAsText("topic")).containsExactly("a", "w.x");
  }

  @Test
  void aFindingThatIsIgnoredIsNotMended() {
    JsonNode json =
        audit(topic("a", "1 2 3 4 5 6", LOOSE), "--format json --ignore min-isr-1" + RACKS).json();
    assertThat(planned(json.get("fix").asText()).get("min_isr")).isEmpty();
  }

  @Test
  void aFullDiskIsAFindingAndOnlyTheTopicThatHasNoRoomIsLeftOut() {
    String sizes = "[{\"partition\":\"big-0\",\"size\":930,\"offsetLag\":0,\"isFuture\":false}]";
    String small = sizes.replace("big", "small").replace("930", "1");
    String dirs =
        "{\"broker\":%s,\"logDirs\":[{\"logDir\":\"/d\",\"error\":null,\"partitions\":%s}]}";
    Path logDirs =
        TestFiles.write(
            folder.resolve("dirs.json"),
            "{\"version\":1,\"brokers\":[%s,%s,%s,%s]}"
                .formatted(
                    dirs.formatted(1, sizes),
                    dirs.formatted(2, small),
                    dirs.formatted(3, "[]"),
                    dirs.formatted(4, "[]")));
    JsonNode json =
        audit(
                topic("big", "1", LOOSE) + topic("small", "2", LOOSE),
                "--format json --racks 1:a,2:b,3:c,4:a --disk-capacity 1kB --log-dirs " + logDirs)
            .json();
    assertThat(json.get("findings").findValuesAsText("name")).contains("disk-full");
    assertThat(planned(json.get("fix").asText()).get("topics").findValuesAsText("name"))
        .containsExactly("small");
    assertThat(json.at("/fix_details/left_out/0/name").asText()).isEqualTo("disk");
    assertThat(texts(json.at("/fix_details/left_out/0/topics"))).containsExactly("big");
  }

  @Test
  void underAPolicyTheRaiseAndTheLoweringAreTwoCommandsAndAPlanNamesWhatItLeavesOff() {
    String describe = topic("low", "1 2", LOOSE) + topic("high", "1,2,3 4,5,6", LOOSE);
    String flags =
        " --policy "
            + TestFiles.write(
                folder.resolve("p.yaml"),
                "{version: 1, rules: [{topics: ['.*'], replication-factor: 2}]}")
            + RACKS;
    List<String> commands = Advised.in(audit(describe, flags).out());
    assertThat(commands).hasSize(2);
    assertThat(planned(commands.get(0)).at("/figures/replicas_to_copy").asInt()).isZero();
    assertThat(planned(commands.get(0)).at("/figures/replicas_to_drop").asInt()).isEqualTo(2);
    JsonNode raise = planned(commands.get(1));
    assertThat(raise.at("/figures/replicas_to_drop").asInt()).isZero();
    assertThat(raise.get("off_rule").toString())
        .isEqualTo(
            "[{\"topic\":\"high\",\"setting\":\"replication-factor\",\"reason\":\"above-target\"}]");
  }

  @Test
  void aFindingThatOnlyFollowsFromAnotherIsFoldedInTheTextAndKeptInTheJson() {
    String describe = topic("t", "1,2,3", LOOSE);
    String racks = "--racks 1:/x/1,2:/y/1,3:/z/1";
    assertThat(audit(describe, racks).out())
        .contains("warning min-isr-1", "min-isr-in-one-site")
        .doesNotContain("warning min-isr-in-one-site");
    assertThat(
            audit(describe, racks + " --format json")
                .json()
                .get("findings")
                .findValuesAsText("name"))
        .containsExactly("min-isr-1", "min-isr-in-one-site");
  }
}
