package kafkarf.kafka;

import static java.util.stream.Collectors.toSet;
import static kafkarf.lab.Topics.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import kafkarf.lab.Jvm;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.Slow;
import kafkarf.lab.StockTools;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/**
 * The fault in Kafka's controller that docs/safety.md describes under "Changing min ISR", and the
 * ways out that it gives. The tests damage a cluster, so they have one to themselves.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
@Slow
class StaleElrIndexIT {
  private static final String MIN_ISR = "min.insync.replicas";
  private static final String SYMPTOM = "existed in isrMembers, but not in the topics map";

  private final LocalCluster cluster =
      new LocalCluster(
          new LocalCluster.Spec(
              List.of("a", "b", "c"), Jvm.OWN_CLASS_PATH, false, LocalCluster.IMPATIENT));
  private final Topics topics = Topics.of(cluster);

  @AfterAll
  void stopCluster() {
    cluster.close();
  }

  /** Leaves a broker in the ELR of a partition that it is no longer a replica of. */
  private void dropIntoElr(String name, int broker) {
    topics.create(name, "1," + broker, Map.of(MIN_ISR, "2"));
    topics.reassign(name, 0, "1");
    topics.awaitElr(name, "" + broker);
  }

  private void assertCannotRegisterAfterACrash(int broker) {
    cluster.kill(broker);
    assertCannotRegister(broker);
  }

  private void assertCannotRegister(int broker) {
    int before = cluster.logOf(LocalCluster.CONTROLLER).length();
    cluster.start(broker);
    Wait.until(
        "the controller fails",
        () -> cluster.logOf(LocalCluster.CONTROLLER).substring(before).contains(SYMPTOM));
    cluster.crash(broker);
  }

  /** It comes last, because it turns ELR off. */
  @Order(Integer.MAX_VALUE)
  @Test
  void anyElrMemberIsHitWhenMinIsrChangesAndTurningElrOffLetsItStart() {
    int before = cluster.logOf(LocalCluster.CONTROLLER).length();
    dropIntoElr("unchanged", 2);
    dropIntoElr("resubmitted", 2);
    topics.reassign("resubmitted", 0, "1");
    topics.awaitElr("resubmitted", "-");
    topics.set(topic("resubmitted"), MIN_ISR, "1");
    topics.delete("unchanged");
    topics.delete("resubmitted");
    cluster.kill(2);
    cluster.startAll();
    assertThat(cluster.logOf(LocalCluster.CONTROLLER).substring(before)).doesNotContain(SYMPTOM);

    topics.create("t", "1,3", Map.of(MIN_ISR, "2"));
    cluster.stop(3);
    topics.awaitElr("t", "3");
    topics.set(topic("t"), MIN_ISR, "1");
    topics.awaitElr("t", "-");
    cluster.startAll();
    topics.awaitInSync("t");
    topics.delete("t");
    assertCannotRegisterAfterACrash(3);

    StockTools.run(
        cluster.bootstrap(),
        "kafka-features.sh downgrade --feature eligible.leader.replicas.version=0");
    cluster.startAll();
  }

  @Test
  void aControllerForgetsTheStaleEntryOnlyByStartingFromALaterSnapshot() {
    dropIntoElr("dropped", 2);
    topics.set(topic("dropped"), MIN_ISR, "1");
    topics.delete("dropped");
    assertCannotRegisterAfterACrash(2);

    cluster.configure(LocalCluster.CONTROLLER, "metadata.log.max.snapshot.interval.ms", "5000");
    cluster.configure(LocalCluster.CONTROLLER, "metadata.max.idle.interval.ms", "500");
    restartController();
    assertCannotRegister(2);

    Set<String> earlier = snapshots();
    Wait.until("the controller takes a snapshot", () -> !earlier.containsAll(snapshots()));
    restartController();
    cluster.startAll();
  }

  private void restartController() {
    cluster.stop(LocalCluster.CONTROLLER);
    cluster.start(LocalCluster.CONTROLLER);
    Wait.until("the controller answers", () -> topics.moving().isEmpty());
  }

  private Set<String> snapshots() {
    Path log =
        cluster.folder().resolve("data-" + LocalCluster.CONTROLLER + "/__cluster_metadata-0");
    return Stream.of(log.toFile().list())
        .filter(name -> name.endsWith(".checkpoint"))
        .collect(toSet());
  }
}
