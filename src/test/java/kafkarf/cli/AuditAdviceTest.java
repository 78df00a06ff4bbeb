package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import kafkarf.lab.Advised;
import kafkarf.lab.Clusters;
import kafkarf.lab.Seeded;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No plan that an audit advises leaves a topic worse off. */
@Seeded
class AuditAdviceTest {
  private static final List<String> SEVERITIES = List.of("info", "warning", "error");

  @TempDir Path folder;

  private String input(String describe, String racks) {
    return " --describe "
        + TestFiles.write(folder.resolve("describe.txt"), describe)
        + (racks.isEmpty() ? "" : " --racks " + racks);
  }

  private static JsonNode audit(String flags) {
    return Tool.run("audit --format json --fail-on never" + flags).expect(0).json();
  }

  private JsonNode after(String command, String input) {
    Path plan = TestFiles.unchecked(() -> Files.createTempDirectory(folder, "plan"));
    String[] words = Advised.words(command + " --out " + plan);
    Tool.runWith("", false, Arrays.copyOfRange(words, 1, words.length)).expect(0);
    return audit(input + " --after " + plan);
  }

  /** Each finding for each of its subjects. */
  private static Set<String> cases(Stream<JsonNode> findings) {
    return findings
        .flatMap(
            f ->
                f.get("subjects")
                    .valueStream()
                    .map(subject -> f.get("name").asText() + " " + subject.asText()))
        .collect(toSet());
  }

  private static int severity(JsonNode finding) {
    return SEVERITIES.indexOf(finding.get("severity").asText());
  }

  @Test
  void eachPlanMendsItsFindingLowersNoFigureAndBringsNothingWorse() {
    Set<String> followed = new TreeSet<>();
    for (int seed = 0; seed < (Seeded.MANY ? 300 : 25); seed++) {
      Random random = new Random(seed);
      ClusterState any =
          Clusters.random(random, 3 + random.nextInt(5), 3, 5)
              .mapTopics(topic -> topic.withMinIsr(1 + random.nextInt(3)));
      ClusterState cluster = seed % 4 == 0 ? Clusters.withSites(any, random) : any;
      String racks =
          cluster.brokers().all().stream()
              .filter(b -> b.rack() != null)
              .map(b -> b.id() + ":" + b.rack())
              .collect(joining(","));
      // Text cannot tell a lagging replica from a move, so most clusters are in sync.
      boolean lags = seed % 5 == 0;
      String input =
          input(
              Clusters.describe(
                  cluster.mapTopics(
                      t -> t.mapPartitions(p -> lags ? p : inSync(p, cluster.brokers())))),
              racks);
      JsonNode before = audit(input);
      for (JsonNode finding : before.get("findings")) {
        Set<String> left = cases(Stream.of(finding));
        List<String> commands =
            finding
                .get("commands")
                .valueStream()
                .map(JsonNode::asText)
                .filter(line -> line.startsWith("kafka-rf plan"))
                .toList();
        for (String command : commands) {
          String context = "seed %d: %s".formatted(seed, command);
          JsonNode after = after(command, input);
          assertNoFigureFalls(before, after, context);
          assertThat(
                  cases(
                      after
                          .get("findings")
                          .valueStream()
                          .filter(f -> severity(f) > severity(finding))))
              .as(context)
              .isSubsetOf(cases(before.get("findings").valueStream()));
          left.retainAll(cases(after.get("findings").valueStream()));
          followed.add(finding.get("name").asText());
        }
        // Some subjects can need the other changes of the fix too, which FixTest covers.
        if (!commands.isEmpty()
            && !finding.get("name").asText().equals("rf-mixed")
            && !hasOffline(before)
            && before.at("/fix_details/left_out").isEmpty()) {
          assertThat(left)
              .as("seed %d: %s", seed, finding)
              .hasSizeLessThan(finding.get("subjects").size());
        }
      }
    }
    assertThat(followed)
        .contains(
            "rf-1",
            "rf-2",
            "rf-mixed",
            "min-isr-at-rf",
            "shared-rack",
            "dead-replica",
            "uneven-brokers");
  }

  private static boolean hasOffline(JsonNode audit) {
    return audit.get("findings").findValuesAsText("name").contains("offline");
  }

  private static Partition inSync(Partition partition, Brokers brokers) {
    Replicas live = brokers.live(partition.replicas());
    return Partition.of(
        partition.index(),
        live.isEmpty() ? Partition.NO_LEADER : live.first(),
        partition.replicas(),
        live);
  }

  /** A higher min ISR stops writes sooner, by design, but never at the first loss. */
  private static void assertNoFigureFalls(JsonNode before, JsonNode after, String context) {
    for (JsonNode topic : before.get("topics")) {
      JsonNode changed =
          after
              .get("topics")
              .valueStream()
              .filter(each -> each.get("name").equals(topic.get("name")))
              .findAny()
              .orElseThrow();
      int enough =
          changed.get("min_isr").asInt() > topic.get("min_isr").asInt() ? 1 : Integer.MAX_VALUE;
      for (String side : List.of("/survives_assigned/", "/survives_in_sync/")) {
        for (String figure : List.of("brokers", "racks", "sites/0/losses", "sites/1/losses")) {
          assertThat(changed.at(side + figure).asInt())
              .as("%s: %s", context, topic)
              .isGreaterThanOrEqualTo(topic.at(side + figure).asInt());
          assertThat(changed.at(side + figure + "_acks_all").asInt())
              .as("%s: %s", context, topic)
              .isGreaterThanOrEqualTo(
                  Math.min(enough, topic.at(side + figure + "_acks_all").asInt()));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,4,2,5,3,6         | 4 | 1:e,2:e,3:e,4:w,5:w,6:w | rack-loss-stops-writes |
          1,2,3,4,5           | 2 |                         | rf-above-4             |
          1,3,2 3,1,4         | 2 | 1:e,2:e,3:w,4:w         | rack-loss-stops-writes | --replication-factor 4
          1,3,2 3,1,4         | 1 | 1:e,2:e,3:w,4:w         | min-isr-1              |
          1,2,3 2,3,1,9/2,3,1 | 2 |                         | dead-replica           | --replication-factor 3
          """)
  void aFindingHasAPlanOnlyWhereThatHelps(
      String layout, int minIsr, String racks, String name, String flags) {
    String input =
        input(topic("t", layout, "min.insync.replicas=" + minIsr), Objects.toString(racks, ""));
    JsonNode commands =
        audit(input)
            .get("findings")
            .valueStream()
            .filter(f -> f.get("name").asText().equals(name))
            .findAny()
            .orElseThrow()
            .get("commands");
    assertThat(commands).hasSize(flags == null ? 0 : 1);
    if (flags != null) {
      assertThat(commands.get(0).asText()).contains(flags);
      assertThat(after(commands.get(0).asText(), input).get("findings")).isEmpty();
    }
  }
}
