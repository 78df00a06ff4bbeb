package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.ClusterState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
  private static final String RACKS = "--racks 1:a,2:b,3:c,4:a,5:b";

  @TempDir Path folder;

  private CommandResult check(String describe, String json, String flags) {
    return Tool.runWith(
        describe,
        false,
        Tool.words(
            "check %s --describe - --format json " + flags,
            TestFiles.write(folder.resolve("file.json"), json)));
  }

  private static String entry(int partition, String rest) {
    return "{\"topic\":\"t\",\"partition\":" + partition + ",\"replicas\":" + rest + "}";
  }

  private static List<String> errors(CommandResult outcome) {
    List<String> names = new ArrayList<>();
    outcome
        .json()
        .get("findings")
        .forEach(
            finding ->
                names.addAll(
                    finding.get("severity").asText().equals("error")
                        ? List.of(finding.get("name").asText())
                        : List.of()));
    assertThat(outcome.exit()).isEqualTo(names.isEmpty() ? 0 : 1);
    return names;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1,2; 1; [1,2,3]; ",
        "1,2; 1; [1,5,3]; needless-copies",
        "1,2; 1; [1,2,4]; rack-spread",
        "1,2; 1; [2,1,3]; preferred-leader-changed",
        "1,4; 1; [1,2]; ",
        "1,2; 1; [1,2]; ",
        "1,2; 2; [1]; below-min-isr",
        "1; 2; [1,2]; write-outage",
        "1,2/1 2; 1; [2]; no-in-sync-replica drops-in-sync-replica preferred-leader-changed",
        "1,2,3/1,2 3; 1; [1,3]; rf-mixed drops-in-sync-replica",
        "1,2/1; 1; [1,3]; ",
        "1,2/1; 1; [1,2,3]; broker-down",
        "1; 1; [1,9]; unknown-broker",
        "1; 1; [1,1]; invalid-file",
        "1; 1; [1,2,]; invalid-file",
        "1; 1; [1,2.0]; invalid-file",
        "1; 1; []; invalid-file",
        "1; 1; [1,2],\"log_dirs\":[\"any\"]; invalid-file",
        "1; 1; [1,2; invalid-file"
      })
  void eachFaultIsNamedAndFailsTheCheck(
      String layout, int minIsr, String replicas, String expected) {
    CommandResult outcome =
        check(
            topic("t", layout, "min.insync.replicas=" + minIsr),
            "{\"version\":1,\"partitions\":[" + entry(0, replicas) + "]}",
            RACKS);
    assertThat(String.join(" ", errors(outcome)))
        .isEqualTo(Objects.requireNonNullElse(expected, ""));
  }

  @Test
  void whatTheStockToolRejectsIsAFault() {
    String good = entry(0, "[1,2]");
    for (String file :
        List.of(
            "{\"partitions\":[]}",
            "\ufeff{\"partitions\":[" + good + "]}",
            "{\"partitions\":[" + good + "," + good + "]}",
            "here:\n{\"partitions\":[" + good + "]}")) {
      assertThat(errors(check(topic("t", "1"), file, RACKS))).containsExactly("invalid-file");
    }
    assertThat(errors(check(topic("t", "1"), "{\"partitions\":[" + entry(5, "[1]") + "]}", RACKS)))
        .containsExactly("unknown-partition");
  }

  @Test
  void anUnevenFileIsMeasuredAgainstTheBestPlanAndFailsOnlyOnRequest() {
    String file =
        "{\"partitions\":["
            + IntStream.range(0, 4).mapToObj(p -> entry(p, "[1,2]")).collect(joining(","))
            + "]}";
    JsonNode excess =
        check(topic("t", "1 1 1 1"), file, "--racks 1:a,2:b,3:c").expect(0).json().get("excess");
    assertThat(excess.get("misplaced_replicas").asInt()).isEqualTo(2);
    assertThat(excess.get("uneven_topics").asInt()).isEqualTo(1);
    check(topic("t", "1 1 1 1"), file, "--racks 1:a,2:b,3:c --fail-on warning").expect(1);
    check(
            topic("t", "1 1 1 1"),
            file,
            "--racks 1:a,2:b,3:c --fail-on warning --ignore uneven-topic,uneven-cluster")
        .expect(0);
  }

  @Test
  void thePlannersOwnPlansPass() {
    for (int seed = 0; seed < 60; seed++) {
      ClusterState cluster = Clusters.random(new Random(seed), 7, 4, 6);
      String racks =
          "--racks "
              + cluster.brokers().all().stream()
                  .map(b -> b.id() + ":r" + b.id() % 3)
                  .collect(joining(","));
      boolean fixRacks = seed % 3 == 0;
      String plan =
          Tool.runWith(
                  Clusters.describe(cluster),
                  false,
                  Tool.words(
                      "plan --describe - --all-topics --lower --out - --replication-factor "
                          + (2 + seed % 2)
                          + " "
                          + racks
                          + (fixRacks ? " --fix-racks" : "")))
              .expect(0)
              .out();
      CommandResult outcome =
          check(
              Clusters.describe(cluster),
              plan,
              racks + " --ignore broker-down" + (fixRacks ? "" : " --fail-on warning"));
      assertThat(outcome.exit()).as("seed %d: %s", seed, outcome.json().get("findings")).isZero();
    }
  }
}
