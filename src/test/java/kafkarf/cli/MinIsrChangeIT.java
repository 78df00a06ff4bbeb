package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.Topics;
import org.junit.jupiter.api.Test;

/** The tool never changes min ISR beside an ELR; {@code StaleElrIndexIT} shows what that does. */
@Slow
class MinIsrChangeIT extends OnRealBrokers {
  private static final Map<String, String> MIN_ISR_2 = Map.of("min.insync.replicas", "2");

  @Test
  void aHoldFirstTakesReplicasThatSomebodyElseDroppedOutOfTheElr() {
    topics.create("t", "1 4", MIN_ISR_2);
    topics.reassign("t", 0, "1,2");
    topics.awaitLayout("t", "1,2 4");
    topics.reassign("t", 0, "1");
    topics.awaitElr("t", "2 -");
    assertThat(live("audit").out()).contains("dropped-replica-in-elr");
    assertThat(live("execute %s --hold-min-isr" + UNATTENDED, file("t", "1 4,3")).expect(0).err())
        .containsSubsequence("t-0: submitting the same list again", "holding min.insync.replicas");
    assertThat(topics.layout("t")).isEqualTo("1 4,3");
    assertThat(topics.own(Topics.topic("t"))).isEqualTo(MIN_ISR_2);

    topics.delete("t");
    cluster.kill(2);
    cluster.startAll();
    assertThat(cluster.logOf(LocalCluster.CONTROLLER)).doesNotContain("existed in isrMembers");
    // So that the clean-up removes the setting that t was deleted with; see Topics.clear.
    topics.create("t", "1", MIN_ISR_2);
  }
}
