package kafkarf.report;

import static java.util.stream.Collectors.joining;
import static kafkarf.lab.Clusters.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunbookTest {
  private static final String APPENDIX = "## Every topic that changes";

  @TempDir Path root;

  private String runbook(String describe, String flags) {
    Path plan = root.resolve("plan" + flags.hashCode());
    Tool.runWith(
            describe, false, Tool.words("plan --describe - --all-topics --out %s " + flags, plan))
        .expect(0);
    return TestFiles.read(plan.resolve("RUNBOOK.md"));
  }

  /** Each replica of t-0 has 6 GB, and of u-0 1 GB. */
  private String sizes(String... partitionsOfEachBroker) {
    String brokers =
        IntStream.range(0, partitionsOfEachBroker.length)
            .mapToObj(
                b ->
                    "{'broker':%s,'logDirs':[{'logDir':'/d','error':null,'partitions':[%s]}]}"
                        .formatted(
                            b + 1,
                            Stream.of(partitionsOfEachBroker[b].split(" "))
                                .filter(id -> !id.isEmpty())
                                .map(
                                    id ->
                                        "{'partition':'%s','size':%s000000000,'offsetLag':0,'isFuture':false}"
                                            .formatted(id, id.equals("u-0") ? 1 : 6))
                                .collect(joining(","))))
            .collect(joining(","));
    return " --log-dirs "
        + TestFiles.write(
            root.resolve("sizes.json"),
            ("{'version':1,'brokers':[" + brokers + "]}").replace('\'', '"'));
  }

  @Test
  void aRaiseHasItsBytesItsTimeAtTheGivenThrottleAndItsFullestDisk() {
    String page =
        runbook(
            topic("u", "3") + topic("t", "1"),
            "--replication-factor 3 --racks 1:a,2:a,3:b --throttle 10MB --disk-capacity"
                + " 1:100GB,2:10GB,3:100GB"
                + sizes("t-0", "", "u-0"));
    assertThat(page)
        .containsSubsequence("| t | 1 | 1 to 3 | 2 (12.0 GB) |", "| u | 1 | 1 to 3 | 2 (2.0 GB) |")
        .contains(
            "losing 1 broker can take a partition offline. After it, 3 would have to be lost",
            "14.0 GB, of which 8.0 GB cross racks",
            "about 20m 0s at a throttle of 10.0 MB/s",
            "broker 2, 0% full before and 70% at the peak",
            "**Rolling back:** copies nothing",
            "It has run for 46m 0s",
            "--throttle 10MB");
  }

  @Test
  void aLoweringSaysHowLongItsRollbackTakes() {
    String page =
        runbook(
            topic("t", "1,2,3"),
            "--replication-factor 1 --lower --throttle 20MB" + sizes("t-0", "t-0", "t-0"));
    assertThat(page)
        .contains(
            "survives no loss of a broker", "Nothing is copied", "(12.0 GB) again", "about 10m 0s");
  }

  @Test
  void itIsOnePageAtAnySizeAndItsRisksNameNoFlag() {
    String describe =
        IntStream.range(0, 300)
            .mapToObj(
                i ->
                    topic(
                        "t" + i,
                        (1 + i % 99) + " 100,1/1",
                        i % 2 == 0 ? "" : "min.insync.replicas=" + (2 + i % 5)))
            .collect(joining());
    String excluded =
        IntStream.range(0, 60).mapToObj(i -> " --exclude-topic x" + i + "*").collect(joining());
    String flags =
        "--replication-factor 3 --set-min-isr 2 --lower --allow below-min-isr --stage-partitions 2";
    assertThat(
            runbook(describe, flags + excluded).lines().takeWhile(line -> !line.equals(APPENDIX)))
        .hasSizeLessThanOrEqualTo(100)
        .anyMatch(line -> line.contains("more. kafka-rf report"));
    String page = runbook(describe, flags);
    assertThat(page.substring(0, page.indexOf("## Commands")))
        .contains("295 more topics", "No racks are known")
        .doesNotContain("--replace", " --", "docs/");
  }

  @Test
  void everyTopicIsListedAtTheEndUpToFiveHundred() {
    String describe =
        IntStream.range(1000, 1510)
            .mapToObj(i -> topic("t" + i, i % 2 == 0 ? "1" : "1,2,3"))
            .collect(joining());
    String page = runbook(describe, "--replication-factor 3 --set-min-isr 2");

    List<String> listed =
        page.substring(page.indexOf(APPENDIX))
            .lines()
            .filter(line -> line.startsWith("| t1"))
            .toList();
    assertThat(listed)
        .hasSize(500)
        .startsWith(
            "| t1000 | 1 | 1 to 3 | 2 | none | to 2 |",
            "| t1001 | none | unchanged | none | none | to 2 |");
    assertThat(page).endsWith("other 10.\n");
    assertThat(runbook(topic("t", "1 2"), "--replication-factor 2")).doesNotContain(APPENDIX);
  }

  @Test
  void aHigherMinIsrIsATradeAndNoWeakening() {
    assertThat(
            runbook(
                topic("t", "1,2 2,3") + topic("u", "1,2,3"),
                "--replication-factor 3 --set-min-isr 2"))
        .contains("at least 2 copies", "has lost 2 replicas")
        .doesNotContain("weaker");
    assertThat(runbook(topic("t", "1,2 2,3"), "--replication-factor 2 --set-min-isr 2"))
        .contains("weaker", "has lost 1 replica");
  }

  @Test
  void aMixedPlanShowsWhatItsLoweredPartitionsLoseAndItsNetSpace() {
    assertThat(
            runbook(
                topic("t", "1,2,3") + topic("u", "3"),
                "--replication-factor 2 --lower" + sizes("t-0", "t-0", "t-0 u-0")))
        .contains(
            "| Brokers that can be lost, staying online | 0 | 1 |",
            "| Brokers that can be lost, 1 lowered partition staying online | 2 | 1 |",
            "frees 5.0 GB");
  }

  @Test
  void itNamesTheRoundsThatARunWaitsForAndNotTheStages() {
    String describe = topic("t", "1 2 3 ".repeat(20));
    assertThat(runbook(describe, "--replication-factor 3 --stage-partitions 10"))
        .contains("first moves 5 partitions", "no further wait")
        .doesNotContain("7 stages", "rounds");
    assertThat(runbook(describe, "--replication-factor 3 --step")).contains("in 2 rounds");
  }
}
