package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Disk;
import kafkarf.model.LogDir;
import kafkarf.model.PartitionId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Disks, as plan and audit see them in text. */
class DisksCommandTest {
  private static final String EMPTY = "{\"logDir\":\"/a\",\"error\":null,\"partitions\":[]}";

  @TempDir Path folder;

  /** Topic t has 800 MB on broker 1, and broker 2 has these directories. */
  private CommandResult run(String line, String configs, String dirs) {
    Path logs =
        TestFiles.write(
            folder.resolve("log-dirs.txt"),
            """
            {"brokers":[{"broker":1,"logDirs":[{"logDir":"/a","partitions":[{"partition":"t-0","size":800000000}]}]},
            {"broker":2,"logDirs":[%s]}]}\
            """
                .formatted(dirs));
    return Tool.runWith(
        Clusters.topic("t", "1", configs),
        false,
        Tool.words(line + " --describe - --log-dirs %s", logs));
  }

  private CommandResult plan(String flags, String dirs) {
    return run("plan --all-topics --replication-factor 2 --out - " + flags, "", dirs);
  }

  private static String dir(String path, long total, long usable, long held) {
    return "{\"logDir\":\"%s\",\"totalBytes\":%s,\"usableBytes\":%s,\"partitions\":[{\"partition\":\"other-0\",\"size\":%s}]}"
        .formatted(path, total * 1_000_000, usable * 1_000_000, held * 1_000_000);
  }

  @Test
  void withoutACapacityTheGuardSaysThatItWasSkippedAndAFlagOrAColumnGivesOne() {
    assertThat(plan("--racks 1:a,2:b", EMPTY).expect(0).err())
        .contains("disk guard was skipped for broker 2");
    assertThat(plan("--racks 1:a,2:b --disk-capacity 1GB", EMPTY).expect(0).err())
        .doesNotContain("skipped");
    assertThat(plan("--racks 1:a,2:b --disk-capacity 1GB,2:900MB", EMPTY).expect(3).err())
        .contains("\n  broker 2 would be 88.9% full");
    assertThat(plan("--racks 1:a,2:b --disk-capacity 500", EMPTY).expect(2).err())
        .contains("with its unit");
    Function<String, String> table =
        cell ->
            "--racks "
                + TestFiles.write(
                    folder.resolve("racks.csv"), "id,rack,capacity\n1,a,2TB\n2,b," + cell);
    plan(table.apply("900 MB"), EMPTY).expect(3);
    assertThat(plan(table.apply("900"), EMPTY).expect(0).err()).contains("skipped for broker 2");
  }

  @Test
  void aCopyHasToFitOneVolume() {
    plan("--racks 1:a,2:b", dir("/a", 600, 600, 0) + "," + dir("/b", 700, 700, 0)).expect(3);
    assertThat(
            plan("--racks 1:a,2:b", dir("/a", 60, 60, 0) + "," + dir("/b", 2000, 2000, 0))
                .expect(0)
                .err())
        .contains("One of the volumes of broker 2");
  }

  @Test
  void directoriesAreOneVolumeUnlessTheyHoldMoreThanItHasInUse() {
    IntFunction<LogDir> holding =
        bytes ->
            new LogDir(
                "/" + bytes,
                Map.of(new PartitionId("t", bytes), (long) bytes),
                Map.of(),
                1000,
                600,
                false,
                false);
    assertThat(Disk.under(List.of(holding.apply(150), holding.apply(250))).totalBytes())
        .isEqualTo(1000);
    assertThat(Disk.under(List.of(holding.apply(399), holding.apply(400))).totalBytes())
        .isEqualTo(2000);
    assertThat(
            Disk.under(
                    List.of(
                        holding.apply(1),
                        new LogDir("/c", Map.of(), Map.of(), 5000, 5000, false, true)))
                .totalBytes())
        .isEqualTo(1000);
  }

  @Test
  void aFailedDirectoryAndATieredTopicAreNamed() {
    String dirs =
        EMPTY + ",{\"logDir\":\"/b\",\"error\":\"KafkaStorageException\",\"partitions\":[]}";
    assertThat(
            run(
                    "plan --all-topics --replication-factor 2 --dry-run --format json --racks"
                        + " 1:a,2:b",
                    "remote.storage.enable=true",
                    dirs)
                .expect(0)
                .notices())
        .contains("log-dir-failed", "tiered-storage");
    assertThat(run("audit --racks 1:a,2:b", "", dirs).out())
        .contains("log-dir-failed, 1 broker: 2");
  }

  @Test
  void noStageOverflowsTheStockToolsThrottleListInEitherDirection() {
    Path out = folder.resolve("plan");
    for (String factor : List.of("3", "5")) {
      TestFiles.delete(out);
      Tool.runWith(
              Clusters.topic("t", "1001,1002,1003,1004 ".repeat(2000)),
              false,
              Tool.words(
                  "plan --describe - --broker-list 1001,1002,1003,1004,1005 --topic t --out %s"
                      + " --replication-factor "
                      + factor,
                  out))
          .expect(0);
      IntSummaryStatistics lengths =
          TestFiles.contents(out.resolve("stages")).keySet().stream()
              .map(
                  name ->
                      Tool.lists(out.resolve("stages").resolve(name)).entrySet().stream()
                          .flatMap(
                              each ->
                                  each.getValue().stream()
                                      .map(broker -> each.getKey().substring(2) + ":" + broker))
                          .collect(joining(",")))
              .mapToInt(String::length)
              .summaryStatistics();
      assertThat(lengths.getMax()).isBetween(32_700, 32_767);
    }
  }

  @Test
  void aReplicaThatIsMovingBetweenDisksCountsInFullOnBoth() {
    PartitionId id = new PartitionId("t", 0);
    Disk disk =
        Disk.under(
            List.of(
                new LogDir("/from", Map.of(id, 500L), Map.of(), 1000, 500, false, false),
                new LogDir("/to", Map.of(), Map.of(id, 100L), 2000, 1900, false, false)));
    assertThat(disk.volumes()).extracting(Disk::usedBytes).containsExactly(500L, 500L);
  }
}
