package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.BrokerDefault;
import kafkarf.run.Cluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an audit says that needs a live cluster. */
class LiveAuditTest extends OnSimulator {
  @BeforeEach
  void createTopic() {
    topics.create("t", "1,2 2,3");
  }

  private String auditWith(int factor, Integer... minIsrs) {
    var defaults =
        new Cluster.Defaults(
            Map.of(
                BrokerDefault.ANY_TOPIC,
                factor,
                BrokerDefault.OFFSETS,
                factor,
                BrokerDefault.MIN_ISR,
                minIsrs[0]),
            List.of(minIsrs),
            true,
            false,
            Set.of());
    return answeredBy("defaults", (args, real) -> defaults, "audit --fail-on never")
        .expect(0)
        .all()
        .replaceAll("\\s+", " ");
  }

  @Test
  void aBrokersDefaultIsAFindingOnlyIfItIsWeakAndATopicCanStillGetIt() {
    assertThat(auditWith(1, 1, 2))
        .contains(
            "default.replication.factor=1",
            "offsets.topic.replication.factor=1",
            "warning default-min-isr",
            "different defaults for min.insync.replicas");
    assertThat(auditWith(3, 2))
        .doesNotContain("default-rf", "default-min-isr", "different defaults");
    topics.create("__consumer_offsets", "1,2,3");
    assertThat(auditWith(1, 2)).contains("default-rf").doesNotContain("offsets.topic");
  }

  @Test
  void theHoldOfARunThatIsGoingOnIsNoError() {
    topics.create("held", "1", Map.of(MIN_ISR, "2"));
    topics.fill("held", IN_FLIGHT);
    meanwhile(
            this::copying,
            () ->
                assertThat(live("audit").out())
                    .contains("info min-isr-held")
                    .doesNotContain("error min-isr-held"),
            "execute %s --yes --throttle 1MB",
            plan("--topic held --replication-factor 3"))
        .expect(0);
  }

  @Test
  void aPlanIsAuditedWithoutWhatHasDriftedAndOnlyOnItsOwnCluster() {
    Path plan = plan("--topic t --replication-factor 3");
    topics.reassign("t", 1, "4");
    awaitLayout("t", "1,2 4");
    assertThat(live("audit --fail-on never --after %s", plan).expect(0).err())
        .contains("The plan no longer fits t-1");
    cluster.id = "another";
    assertThat(live("audit --after %s", plan).expect(2).err())
        .contains("is a plan for cluster simulated, not another");
  }
}
