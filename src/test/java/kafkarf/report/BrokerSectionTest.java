package kafkarf.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import kafkarf.lab.Clusters;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerSectionTest {
  @TempDir Path root;

  /** The rows of the report's tables, of a plan for this describe text. */
  private List<String> rows(String describe, String flags) {
    Path plan = root.resolve("plan");
    Tool.runWith(
            describe, false, Tool.words("plan --describe - --all-topics --out %s " + flags, plan))
        .expect(0);
    return Tool.run("report %s", plan)
        .expect(0)
        .out()
        .lines()
        .filter(line -> line.startsWith("| "))
        .toList();
  }

  @Test
  void aSiteShowsWhatItGainsAndLosesBesideItsTotal() {
    List<String> rows =
        rows(
            Clusters.topic("t", "1,3 1,3 1,3 1,3"),
            "--rebalance --racks 1:/x/a,2:/x/a,3:/y/b,4:/y/b");

    assertThat(rows).contains("| /x | 2 | 4 \u2192 4 (+2, \u22122) | 4 \u2192 2 (+1, \u22123) |");
  }

  @Test
  void amongManyBrokersOnlyThoseWithTheSameFateShareARow() {
    String layout =
        IntStream.range(0, 600).mapToObj(p -> Integer.toString(1 + p % 20)).collect(joining(" "));
    String racks = IntStream.rangeClosed(1, 30).mapToObj(id -> id + ":a").collect(joining(","));

    assertThat(rows(Clusters.topic("t", layout), "--rebalance --racks " + racks))
        .contains(
            "| Rack a | each of 10 brokers, filling from empty | 0 \u2192 20 | 0 \u2192 20 |",
            "| Rack a | each of 20 brokers, draining | 30 \u2192 20 | 30 \u2192 20 |");
  }

  @Test
  void aDeadBrokerThatKeepsOfflinePartitionsIsNotShownAsEmpty() {
    Path sizes =
        TestFiles.write(
            root.resolve("sizes.json"),
"""
{"version":1,"brokers":[{"broker":1,"logDirs":[{"logDir":"/d","error":null,"partitions":[
{"partition":"t-0","size":5000000,"offsetLag":0,"isFuture":false}]}]}]}
""");

    assertThat(
            rows(
                Clusters.topic("t", "1,2/1 2/"),
                "--replace-brokers 2 --racks 1:a,2:b,3:c --log-dirs " + sizes))
        .anyMatch(
            row ->
                row.contains("broker 2 (down)")
                    && row.endsWith("5.0 MB \u2192 0 B, and 1 replica of unknown size |"));
  }
}
