package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Seeded;
import kafkarf.lab.TestFiles;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The verdict on describe text or a snapshot is that on the cluster which it was saved from. */
@Seeded
class SavedStatusTest {
  private static final List<String> CHANGES =
      List.of(
          "--replication-factor 3",
          "--replication-factor 3 --set-min-isr 2",
          "--replication-factor 4 --set-min-isr 3 --step",
          "--replication-factor 1 --set-min-isr 1 --lower",
          "--replace-brokers 1");

  @TempDir Path root;

  @Test
  void atAnyMomentOfARunOrItsRollback() {
    Set<String> verdicts = new TreeSet<>();
    for (int seed = 0; seed < (Seeded.MANY ? 30 : 10); seed++) {
      Random random = new Random(seed);
      SimCluster cluster =
          new SimCluster(seed % 2 == 0, List.of("a", "b", "c", "a", "b"), 0, random);
      for (String name : List.of("t", "u")) {
        cluster.create(
            name,
            IntStream.range(0, 5)
                .mapToObj(
                    p ->
                        name.equals("t") ? Replicas.of(p + 1) : Replicas.of(p + 1, (p + 1) % 5 + 1))
                .toList(),
            () -> 3_000_000);
        if (random.nextBoolean()) {
          cluster.set(new SettingKey(Setting.MIN_ISR, name), "2");
        }
      }
      cluster.sleep(5_000);
      SimTool tool = new SimTool(cluster);
      Path folder = root.resolve("seed" + seed);
      Path plan = folder.resolve("plan");
      Path text = TestFiles.write(folder.resolve("describe.txt"), tool.describe());
      String state = " --state-dir " + folder.resolve("state");
      String live = " --bootstrap-server sim:9092" + state;
      tool.run(
              "kafka-rf plan --all-topics --allow below-min-isr --out "
                  + plan
                  + " "
                  + CHANGES.get(seed % CHANGES.size())
                  + (seed % 3 == 0 ? " --racks 1:a,2:b,3:c,4:a,5:b --describe " + text : live))
          .expect(0);
      Path untouched = TestFiles.copy(plan, folder.resolve("copy"));

      for (String command : List.of("execute", "execute", "rollback", "rollback")) {
        String line =
            "kafka-rf "
                + command
                + " "
                + plan
                + live
                + " --yes --throttle 1MB --hold-min-isr --allow below-min-isr";
        tool.runAndKill(line, random.nextInt(3) == 0 ? 600_000 : random.nextInt(20_000));
        cluster.sleep(random.nextInt(3) == 0 ? 120_000 : 3_000);
        int stopped = random.nextInt(5) == 0 ? 1 + random.nextInt(5) : 0;
        if (stopped > 0) {
          cluster.stop(stopped);
          cluster.sleep(3_000);
        }
        TestFiles.write(text, tool.describe());
        Path snapshot = folder.resolve("snapshot.json");
        tool.run("kafka-rf snapshot --out " + snapshot + live).expect(0);
        String status = "kafka-rf status --format json --detailed-exit-codes ";
        List<String> inputs = List.of(" --describe " + text, " --snapshot " + snapshot);
        List<String> saved =
            inputs.stream().map(input -> verdict(tool.run(status + plan + input + state))).toList();
        List<Integer> elsewhere =
            inputs.stream()
                .map(
                    input ->
                        tool.run(
                                status
                                    + untouched
                                    + input
                                    + " --state-dir "
                                    + folder.resolve("none"))
                            .exit())
                .toList();
        // A live look takes seconds, in which the copies would go on.
        CommandResult truth = tool.runFrozen(status + plan + live);
        verdicts.add(verdict(truth));
        assertThat(saved)
            .as("seed %s, after %s: %s", seed, command, truth.out())
            .containsOnly(verdict(truth));
        // Only the record knows of a rollback that was killed before it changed anything.
        JsonNode shown = truth.json();
        boolean onlyBegun =
            shown.get("direction").asText().equals("rollback")
                && shown.get("borrowed").isEmpty()
                && shown.get("done").asInt() == 0;
        assertThat(elsewhere)
            .as("seed %s, after %s, with no record", seed, command)
            .allMatch(exit -> onlyBegun || (exit == 0) == (truth.exit() == 0));
        if (stopped > 0) {
          cluster.start(stopped);
          cluster.sleep(30_000);
        }
      }
    }
    assertThat(verdicts)
        .contains("done 0", "moving 7", "partly-done 6", "partly-done 7", "rolled-back 8");
  }

  private static String verdict(CommandResult status) {
    assertThat(status.exit()).as(status.all()).isNotIn(1, 2, 3);
    return status.json().get("state").asText() + " " + status.exit();
  }
}
