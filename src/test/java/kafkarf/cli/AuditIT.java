package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Wait;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.Test;

class AuditIT extends OnRealBrokers {
  private static final List<String> NAMES = List.of("single", "double", "triple");

  @Test
  void stoppingABrokerAndThenItsRackDoesExactlyWhatWasPredicted() {
    topics.create("single", "1 2 4");
    topics.create("double", "1,4 4,2 2,3 1,3", Map.of("min.insync.replicas", "2"));
    topics.create("triple", "4,1,2 1,2,3 4,3,2", Map.of("min.insync.replicas", "2"));
    JsonNode broker = live("audit --lose-brokers 4 --format json").expect(1).json().get("what_if");
    JsonNode rack = live("audit --lose-racks a --format json").json().get("what_if");
    assertThat(rack.get("offline").toString())
        .isEqualTo("[\"double-0\",\"single-0\",\"single-2\"]");

    cluster.stop(4);
    assertHappened(broker);
    cluster.stop(1);
    assertHappened(rack);
    assertThat(live("audit").expect(1).out())
        .contains("error offline, 3 partitions", "error under-min-isr, 3 partitions");
  }

  private void assertHappened(JsonNode predicted) {
    Set<String> offline = new TreeSet<>();
    Set<String> refusing = new TreeSet<>();
    Map<String, Integer> leaders = new HashMap<>();
    Wait.until(
        "the lost brokers have left every ISR",
        () ->
            NAMES.stream()
                .flatMap(name -> topics.describe(name).stream())
                .flatMap(p -> p.isr().stream())
                .noneMatch(
                    node ->
                        predicted
                            .get("lost_brokers")
                            .valueStream()
                            .anyMatch(lost -> lost.asInt() == node.id())));
    for (String name : NAMES) {
      for (TopicPartitionInfo partition : topics.describe(name)) {
        String id = name + "-" + partition.partition();
        if (partition.leader() == null) {
          offline.add(id);
        } else {
          leaders.put(id, partition.leader().id());
          // A new leader may turn the first write away for another reason.
          Wait.until(
              id + " answers a write",
              () -> topics.acceptsWrite(name, partition.partition()) || refusing.add(id));
        }
      }
    }
    assertThat(predicted.get("offline")).map(JsonNode::asText).containsExactlyElementsOf(offline);
    assertThat(predicted.get("below_min_isr"))
        .map(JsonNode::asText)
        .containsExactlyElementsOf(refusing);
    assertThat(predicted.get("new_leaders").properties())
        .isNotEmpty()
        .allMatch(heir -> leaders.get(heir.getKey()) == heir.getValue().asInt());
  }
}
