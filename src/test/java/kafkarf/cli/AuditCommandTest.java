package kafkarf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafkarf.audit.Audit;
import kafkarf.audit.AuditScope;
import kafkarf.audit.PartitionAdvice;
import kafkarf.audit.WhatIf;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.ClusterState;
import kafkarf.model.Racks;
import kafkarf.model.Survival;
import kafkarf.plan.PlanInput;
import kafkarf.plan.Selection;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditCommandTest {
  private static CommandResult audit(String describe, String flags) {
    return Tool.runWith(describe, false, Tool.words("audit --describe - " + flags));
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static List<JsonNode> findings(String describe, String flags, String name) {
    return audit(describe, "--format json " + flags)
        .json()
        .get("findings")
        .valueStream()
        .filter(finding -> finding.get("name").asText().equals(name))
        .toList();
  }

  @Test
  void losingOneBrokerLeavesBothPartitionsAndLosingTwoTakesOneOffline() {
    String describe = topic("Topic-A", "101,102 102,103");
    JsonNode one =
        audit(describe, "--lose-brokers 102 --format json").expect(0).json().get("what_if");
    assertThat(one.get("offline")).isEmpty();
    assertThat(one.get("below_min_isr")).isEmpty();
    assertThat(one.get("new_leaders").toString()).isEqualTo("{\"Topic-A-1\":103}");
    assertThat(
            texts(
                audit(describe, "--lose-brokers 102,101 --format json")
                    .json()
                    .at("/what_if/offline")))
        .containsExactly("Topic-A-0");
  }

  @Test
  void theSurvivalFiguresAreExactlyWhatTryingEveryLossGives() {
    for (int seed = 0; seed < 150; seed++) {
      int minIsr = 1 + seed % 3;
      ClusterState cluster =
          Clusters.random(new Random(seed), 6, 1, 4).mapTopics(topic -> topic.withMinIsr(minIsr));
      cluster = seed % 2 == 0 ? cluster : Clusters.withSites(cluster, new Random(seed));
      assertSurvival(cluster);
    }
  }

  private static void assertSurvival(ClusterState cluster) {
    Survival claimed =
        Audit.of(
                PlanInput.of(cluster),
                cluster.topics(),
                List.of(),
                new AuditScope(Selection.ALL, null, new Audit.Options(false, 0), Set.of()))
            .whole()
            .today();
    List<Integer> ids = cluster.brokers().ids(broker -> true);
    Racks racks = cluster.brokers().racks();
    assertThat(claimed.losses(Survival.BROKERS, false))
        .isEqualTo(
            survived(ids, lost -> WhatIf.of(cluster, cluster.topics(), lost, List.of()), false));
    assertThat(claimed.losses(Survival.BROKERS, true))
        .isEqualTo(
            survived(ids, lost -> WhatIf.of(cluster, cluster.topics(), lost, List.of()), true));
    for (int level = 0; level < racks.levels() && !racks.names().isEmpty(); level++) {
      int at = level;
      List<List<Integer>> domains =
          List.copyOf(
              ids.stream()
                  .collect(
                      Collectors.groupingBy(
                          id -> racks.domainAt(at, cluster.brokers().indexOf(id))))
                  .values());
      for (boolean acksAll : List.of(false, true)) {
        assertThat(claimed.losses(racks.levels() - level, acksAll))
            .isEqualTo(
                survived(
                    domains,
                    lost ->
                        WhatIf.of(
                            cluster,
                            cluster.topics(),
                            lost.stream().flatMap(List::stream).toList(),
                            List.of()),
                    acksAll));
      }
    }
  }

  private static <T> int survived(List<T> all, Function<List<T>, WhatIf> lose, boolean acksAll) {
    return IntStream.range(0, 1 << all.size())
            .filter(
                mask -> {
                  WhatIf result =
                      lose.apply(
                          IntStream.range(0, all.size())
                              .filter(i -> (mask >> i & 1) == 1)
                              .mapToObj(all::get)
                              .toList());
                  return !result.offline().isEmpty()
                      || (acksAll && !result.belowMinIsr().isEmpty());
                })
            .map(Integer::bitCount)
            .min()
            .orElseThrow()
        - 1;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "rf-1; error; t; 1 2; min.insync.replicas=1; --replication-factor 3",
        "rf-2; warning; t; 1,2; ; --replication-factor 3",
        "rf-above-4; info; t; 1,2,3,4,5; ; ",
        "rf-mixed; warning; t; 1,2 1,2,3; ; --replication-factor 3",
        "internal-rf; warning; __consumer_offsets; 1,2; ; --topic __consumer_offsets",
        "min-isr-at-rf; warning; t; 1,2,3; min.insync.replicas=3; --topic t --set-min-isr 2",
        "min-isr-at-rf; warning; t; 1,2; min.insync.replicas=2; --replication-factor 3",
        "min-isr-1; warning; t; 1,2,3; min.insync.replicas=1; --topic t --set-min-isr 2",
        "min-isr-unknown; info; t; 1,2,3; ; ",
        "offline; error; t; 1,2,3/; ; ",
        "under-min-isr; error; t; 1,2,3/1; min.insync.replicas=2; ",
        "under-replicated; warning; t; 1,2,3/1,2; ; ",
        "not-preferred-leader; info; t; 1,2,3/2,1,3; ; kafka-leader-election.sh",
        "throttle-left-behind; warning; t; 1,2,3; leader.replication.throttled.replicas=0:1;"
            + " --delete-config",
        "shared-rack; warning; t; 1,4,2; ; --fix-racks",
      })
  void eachFindingHasItsSeverityAndItsCommand(
      String name, String severity, String topic, String layout, String configs, String command) {
    String healthy = topic("healthy", "1,2,3 4,5,3", "min.insync.replicas=2");
    String racks = "--racks 1:a,2:b,3:c,4:a,5:b";
    assertThat(audit(healthy, racks + " --fail-on info").expect(0).out()).contains("No findings.");
    JsonNode finding =
        findings(
                healthy + topic(topic, layout, Objects.requireNonNullElse(configs, "")),
                racks,
                name)
            .get(0);
    assertThat(finding.get("severity").asText()).isEqualTo(severity);
    assertThat(texts(finding.get("subjects"))).allMatch(subject -> subject.startsWith(topic));
    assertThat(String.join("\n", texts(finding.get("commands"))))
        .matches(command == null ? "" : ".*" + Pattern.quote(command) + ".*");
  }

  @Test
  void theCommandOfAFindingMendsItAndAfterShowsThatBesideToday(@TempDir Path folder) {
    Path describe =
        TestFiles.write(
            folder.resolve("describe.txt"),
            IntStream.range(0, 12).mapToObj(t -> topic("t" + t, "1 2 3")).collect(joining()));
    String command =
        Tool.run("audit --describe %s --format json", describe)
            .expect(1)
            .json()
            .at("/findings/0/commands/0")
            .asText();
    Tool.run(command.substring("kafka-rf ".length()) + " --out %s", folder.resolve("plan"))
        .expect(0);
    JsonNode after =
        Tool.run(
                "audit --describe %s --after %s --lose-brokers 1 --format json",
                describe, folder.resolve("plan"))
            .expect(0)
            .json();
    assertThat(after.at("/cluster/survives_assigned/brokers").asInt()).isEqualTo(2);
    assertThat(after.at("/what_if/offline")).isEmpty();
    assertThat(after.at("/today/what_if/offline")).hasSize(12);
  }

  @Test
  void neverMoreReplicasThanBrokersAreAdvised() {
    assertThat(
            audit(topic("a", "1 2") + topic("__b", "1,2", "min.insync.replicas=2"), "")
                .expect(1)
                .out())
        .contains("--replication-factor 2", "add brokers")
        .doesNotContain("--replication-factor 3", "3 is recommended");
  }

  @Test
  void failOnMovesTheLine() {
    audit(topic("t", "1,2 2,3"), "").expect(0);
    audit(topic("t", "1,2 2,3"), "--fail-on warning").expect(1);
    audit(topic("t", "1"), "--fail-on never").expect(0);
    assertThat(audit(topic("t", "1"), "--lose-racks x").expect(2).err()).contains("no rack 'x'");
  }

  @Test
  void tenThousandTopicsFitTwoScreensAndOldGuidanceIsLabelled() {
    String describe =
        IntStream.range(0, 10_000)
            .mapToObj(t -> topic("t" + t, t % 3 == 0 ? "1" : t % 3 == 1 ? "1,2" : "1,2,3"))
            .collect(joining());
    assertThat(audit(describe, "").out().lines())
        .hasSizeLessThan(60)
        .anyMatch(line -> line.contains("ZooKeeper-era"));
    assertThat(
            Tool.runWith(
                    describe,
                    false,
                    Tool.words("plan --describe - --all-topics --replication-factor 3 --out -"))
                .err())
        .contains("broker 3 past 4,000 replicas");
  }

  @Test
  void partitionCountsAreAdvisedOnlyOnRequest() {
    String describe = topic("t", "1,2,3 ".repeat(6)) + topic("huge", "1,2,3 ".repeat(1000));
    assertThat(findings(describe, "", "few-partitions")).isEmpty();
    assertThat(
            findings(describe, "--advise-partitions", "few-partitions").get(0).get("why").asText())
        .contains("9 partitions, 3 times", "from 6 to 9 moves 67% of keys");
    assertThat(
            findings(describe, "--advise-partitions --consumers 12", "few-partitions")
                .get(0)
                .toString())
        .contains("--partitions 12", "50% of keys");
    assertThat(findings(describe, "--advise-partitions", "many-partitions")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"1,2", "6,12", "6,9", "7,8", "12,18", "50,64"})
  void theShareOfKeysThatMoveMatchesKafkasOwnPartitioner(int from, int to) {
    int keys = 200_000;
    long moved =
        IntStream.range(0, keys)
            .map(key -> Utils.toPositive(Utils.murmur2(("key-" + key).getBytes(UTF_8))))
            .filter(hash -> hash % from != hash % to)
            .count();
    assertThat((double) moved / keys)
        .isCloseTo(PartitionAdvice.movedKeys(from, to), org.assertj.core.data.Offset.offset(0.005));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Leader: 1  Replicas: 1,2,3  Isr: 1,2,3  Elr:   | true",
        "Leader: none  Replicas: 1,2,3  Isr:   Elr: 1,2,3 | false",
        "Leader: 1  Replicas: 1,2,3  Isr: 1,2  Elr: 3 | false",
        "Leader: 1  Replicas: 1,2,3  Isr: 1,2 | false",
        "Leader: 1  Replicas: 1,2  Isr: 1,2  Elr: 3 | false"
      })
  void aChangeOfMinIsrIsAdvisedOnlyWhileNoPartitionOfTheTopicCanHaveAnElr(
      String row, boolean advised) {
    String describe =
        "Topic: t  PartitionCount: 2  ReplicationFactor: 3  Configs: min.insync.replicas=3\n"
            + "Topic: t  Partition: 0  Leader: 1  Replicas: 1,2,3  Isr: 1,2,3\n"
            + "Topic: t  Partition: 1  "
            + row
            + "\n";
    assertThat(findings(describe, "--current-rf 3", "min-isr-at-rf"))
        .singleElement()
        .satisfies(finding -> assertThat(finding.get("commands")).hasSize(advised ? 1 : 0));
  }
}
