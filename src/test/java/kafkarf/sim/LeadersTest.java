package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Intercepted;
import kafkarf.lab.Tool;
import kafkarf.model.PartitionId;
import kafkarf.rollout.state.Failure;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A change of leaders is done only once the brokers that were asked for really lead. */
class LeadersTest extends OnSimulator {
  private final List<String> names = List.of("t", "u");

  @BeforeEach
  void createTopics() {
    names.forEach(name -> topics.create(name, "1,2,3 2,3,4 3,4,2 4,2,3 2,1,3 3,1,2 1,3,2 4,3,2"));
  }

  private long led(int broker) {
    return cluster.partitions().stream().filter(p -> p.leader == broker).count();
  }

  private CommandResult apply(String flags) {
    return live("apply --yes --out %s " + flags, newFolder());
  }

  private void restart(int broker) {
    cluster.stop(broker);
    cluster.sleep(15_000);
    startAll();
  }

  @Test
  void aDemotionAlsoTakesWhatTheBrokerLeadsInAnothersPlace() {
    restart(2);
    Path plan = newFolder();
    live("apply --demote-brokers 1 --yes --out %s", plan).expect(0);
    assertThat(led(1)).isZero();
    assertThat(topics.lists("t").values())
        .allMatch(list -> list.indexOf(1) == -1 || list.indexOf(1) == 2);
    live("status %s", plan).expect(0);

    SimPartition untouched = cluster.partition(new PartitionId("t", 0));
    untouched.leader = 1;
    cluster.touch(untouched);
    String status = live("status %s", plan).expect(4).out();
    assertThat(status).contains("t-0");
    follow(status, "kafka-rf execute", " --yes").expect(0);
    assertThat(led(1)).isZero();
  }

  @Test
  void whereOnlyAnElectionIsMissingPlanSaysSoAndApplyAsksAndHoldsIt() {
    restart(2);
    assertThat(live("plan --balance-leaders --dry-run").expect(0).err())
        .contains("election", "t-1");
    live("apply --balance-leaders --dry-run").expect(0);
    answering(Tool.answer("n", () -> {}), "apply --balance-leaders").expect(4);
    assertThat(led(2)).isZero();
    apply("--balance-leaders").expect(0);
    assertThat(led(2)).isEqualTo(4);
    assertThat(apply("--balance-leaders").expect(0).out()).contains("nothing to change");
  }

  @Test
  void aPreferredLeaderThatIsDownGivesWayToOneThatCanLead() {
    cluster.stop(2);
    cluster.sleep(15_000);
    assertThat(led(1)).isGreaterThan(4);
    apply("--demote-brokers 1 --max-wait 5s");
    assertThat(led(1)).isZero();
  }

  @Test
  void aLaggingReplicaIsNotPutFirstBesideOneInSync() {
    SimPartition partition = cluster.partition(new PartitionId("t", 0));
    cluster.fallBehind(partition, 2);
    await(() -> !partition.isr.contains(2));
    assertThat(Tool.lists(plan("--demote-brokers 1").resolve("reassignment.json")))
        .containsEntry("t-0", List.of(3, 2, 1));
  }

  @Test
  void whatABarredBrokerStillLeadsIsNamedEachTimeAndStatusAgrees() {
    topics.create("alone", "1");
    Path plan = newFolder();
    String demote = "apply --demote-brokers 1 --yes --format json --out " + plan;
    for (int time = 0; time < 2; time++) {
      assertThat(live(demote).expect(4).events("end"))
          .singleElement()
          .satisfies(
              end -> {
                assertThat(end.get("reason_name").asText()).isEqualTo("wrong-leaders");
                assertThat(end.get("wrong_leaders").findValuesAsText("partition"))
                    .containsExactly("alone-0");
              });
    }
    assertThat(live("status %s", plan).expect(4).out()).contains("alone-0");
    assertThat(led(1)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"2,0", "100,4"})
  void aFailedElectionIsTriedAgain(int failures, int exit) {
    AtomicInteger left = new AtomicInteger(failures);
    Intercepted failing =
        (args, real) ->
            left.getAndDecrement() > 0
                ? Map.of(new PartitionId("t", 0), new Failure(Failure.Kind.UNKNOWN, "timed out"))
                : real.call();
    answeredBy(
            "electPreferredLeaders",
            failing,
            "apply --demote-brokers 1 --yes --out %s",
            newFolder())
        .expect(exit);
    assertThat(led(1) == 0).isEqualTo(exit == 0);
  }

  @Test
  void aFailoverStaysInTheLeadersRacks() {
    topics.create("wide", "1,2,4 2,1,4");
    apply("--topic wide --leader-racks a").expect(0);
    cluster.stop(1);
    cluster.sleep(15_000);
    assertThat(cluster.topics.get("wide").partitions()).allMatch(p -> p.leader == 4);
  }

  @Test
  void aSecondDemotionKeepsTheFirstAndAuditGivesTheShareBack() {
    apply("--demote-brokers 2").expect(0);
    apply("--demote-brokers 4").expect(0);
    assertThat(led(2) + led(4)).isZero();
    String audit = live("audit").out();
    assertThat(audit).contains("leads-nothing");
    assertThat(
            follow(audit, "kafka-rf apply", " --yes --format json --out " + newFolder())
                .expect(0)
                .notice("demotion-ended"))
        .contains("brokers 2, 4");
    assertThat(List.of(led(1), led(2), led(3), led(4))).containsOnly(4L);
  }

  @Test
  void checkPassesOurOwnDemotionGivenItsFlag() {
    Path plan = plan("--demote-brokers 1");
    assertThat(live("check %s", plan).expect(1).out()).contains("preferred-leader-changed");
    live("check %s --demote-brokers 1", plan).expect(0);
  }

  @Test
  void theCommandsThatGoOnKeepTheElections() {
    topics.fill("t", IN_FLIGHT);
    Path plan = plan("--replace-brokers 1");
    assertThat(
            live("execute %s --elect-leaders --stop-after 1s --yes" + CRAWL, plan).expect(4).out())
        .containsPattern("kafka-rf execute .*--elect-leaders");
    assertThat(live("status %s", plan).expect(4).out())
        .containsPattern("kafka-rf execute .*--elect-leaders");
    assertThat(live("report %s", plan).out()).containsPattern("kafka-rf execute .*--elect-leaders");
  }

  @Test
  void aCancelSaysThatKafkaHasReorderedAListWhichARollbackRestores() {
    topics.create("r", "4,2");
    topics.fill("r", IN_FLIGHT);
    Path plan = plan("--topic r --replace-brokers 4");
    killInFlight("execute %s --yes" + CRAWL, plan);
    String cancelled = live("cancel %s --yes", plan).expect(0).out();
    assertThat(topics.layout("r")).isEqualTo("2,4");
    assertThat(cancelled).contains("r-0", "order");
    follow(cancelled, "kafka-rf rollback", " --yes").expect(0);
    assertThat(topics.layout("r")).isEqualTo("4,2");
  }

  @Test
  void anEmptiedBrokerIsKeptEmptyAsAdvisedAndAPlanThatFillsItSaysSo() {
    assertThat(apply("--topic t --replace-brokers 1").expect(0).out())
        .doesNotContain("--exclude-brokers");
    assertThat(apply("--replace-brokers 1").expect(0).out()).contains("--exclude-brokers 1");
    assertThat(live("plan --rebalance --dry-run").expect(0).err()).contains("replicas to broker 1");
    assertThat(apply("--rebalance --exclude-brokers 1").expect(0).err())
        .doesNotContain("replicas to broker 1");
    assertThat(topics.lists("t", "u").values()).noneMatch(list -> list.contains(1));
  }

  @Test
  void aTopicWhoseListsAreRightIsElectedAndJudgedToo() {
    topics.create("right", "2,1");
    SimPartition right = cluster.partition(new PartitionId("right", 0));
    Runnable failover =
        () -> {
          right.leader = 1;
          cluster.touch(right);
        };
    failover.run();
    Path plan = plan("--demote-brokers 1");
    live("execute %s --elect-leaders --yes", plan).expect(0);
    assertThat(led(1)).isZero();
    failover.run();
    assertThat(live("status %s", plan).expect(4).out()).contains("right-0");
  }
}
