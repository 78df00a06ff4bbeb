package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.lab.Intercepted;
import kafkarf.model.LogDirs;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.state.Failure;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the cluster forbids or hides is found before anything changes. */
class PermissionsTest extends OnSimulator {
  private Path plan;

  @BeforeEach
  void planARaiseThatHoldsMinIsr() {
    topics.create("t", "1", Map.of(MIN_ISR, "2"));
    plan = plan("--topic t --replication-factor 2");
  }

  private String refusal(String call, Intercepted answer) {
    var before = topics.settings();
    String error = answeredBy(call, answer, "execute %s --yes", plan).expect(1).err();
    assertThat(topics.layout("t")).isEqualTo("1");
    assertThat(topics.settings()).isEqualTo(before);
    assertThat(plan.resolve("run.json")).doesNotExist();
    return error;
  }

  private static Intercepted denying(SettingKey key, boolean lacksAcl) {
    return (args, real) -> Map.of(key, new Failure(Failure.Kind.DENIED, "no.", lacksAcl));
  }

  @Test
  void eachMissingAclIsNamed() {
    assertThat(refusal("mayReassign", (args, real) -> false))
        .contains("Grant it Alter on the cluster");
    assertThat(refusal("validate", denying(SettingKey.of(Setting.LEADER_RATE, 1), true)))
        .contains("AlterConfigs on the cluster", "--throttle none");
    assertThat(refusal("validate", denying(new SettingKey(Setting.MIN_ISR, "t"), true)))
        .contains("AlterConfigs on the topic")
        .doesNotContain("--throttle none");
  }

  @ParameterizedTest
  @CsvSource({"LEADER_RATE, --throttle none", "MIN_ISR, --no-hold-min-isr --allow write-outage"})
  void aPolicyIsNotCalledAMissingAclAndItsCureWorks(Setting setting, String cure) {
    cluster.forbidden.add(setting);
    assertThat(live("execute %s --yes", plan).expect(1).err().replaceAll("\\s+", " "))
        .contains("no ACL will help")
        .contains(cure.split(" (?=--)", -1))
        .doesNotContain("Grant");
    live("execute %s --yes " + cure, plan).expect(0);
  }

  @Test
  void aRateThatTheBrokerHidesIsNotOverwritten() {
    Intercepted hiding =
        (args, real) -> new Cluster.Defaults(Map.of(), List.of(), true, false, Set.of(1));
    assertThat(refusal("defaults", hiding))
        .contains("broker 1", "could not be put back", "--throttle none");
    answeredBy("defaults", hiding, "execute %s --yes --throttle none", plan).expect(0);
  }

  @Test
  void whatCannotBeReadIsOnlyAWarningWhenPlanning() {
    String planning = "plan --topic t --replication-factor 2 --out -";
    Intercepted forbidden =
        (args, real) -> {
          throw ClusterException.lasting("not authorized.", "");
        };
    assertThat(answeredBy("reassignments", forbidden, planning).expect(0).err())
        .contains("Moves in flight cannot be listed");
    assertThat(
            answeredBy("logDirs", (args, real) -> new LogDirs(Map.of()), planning).expect(0).err())
        .contains("No sizes came from");
    cluster.withoutConfigAcl.add("t");
    assertThat(live(planning).expect(0).err()).contains("DescribeConfigs on the topic");
  }
}
