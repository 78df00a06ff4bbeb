package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;

class StockToolIT extends OnRealBrokers {
  @Test
  void kafkasOwnToolRunsAPlanMadeFromItsDescribeOutputAndThenItsRollback() {
    topics.create("orders", "1 2 3 4 1 2");
    topics.create("payments.v2", "2,1 4,3 1,4");
    topics.fill("orders", 200_000);
    var original = topics.lists("orders", "payments.v2");
    Path describe =
        TestFiles.write(folder.resolve("describe.txt"), stock("kafka-topics.sh --describe"));
    Path logDirs =
        TestFiles.write(folder.resolve("log-dirs.txt"), stock("kafka-log-dirs.sh --describe"));
    Path plan = folder.resolve("plan");

    JsonNode result =
        Tool.run(
                "plan --describe %s --log-dirs %s --racks 1:a,2:b,3:c,4:a --all-topics"
                    + " --replication-factor 3 --format json --out %s",
                describe, logDirs, plan)
            .expect(0)
            .json();
    assertThat(result.at("/figures/bytes_to_copy").asLong()).isBetween(2_400_000L, 2_500_000L);

    stock(
        "kafka-reassign-partitions.sh --execute --reassignment-json-file %s",
        plan.resolve("reassignment.json"));
    topics.awaitFile(plan.resolve("reassignment.json"));
    assertThat(Tool.lists(plan.resolve("reassignment.json")).values())
        .hasSize(9)
        .allMatch(list -> list.size() == 3);

    stock(
        "kafka-reassign-partitions.sh --execute --reassignment-json-file %s",
        plan.resolve("rollback.json"));
    topics.awaitFile(plan.resolve("rollback.json"));
    assertThat(Tool.lists(plan.resolve("rollback.json"))).isEqualTo(original);
  }
}
