package kafkarf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import kafkarf.lab.OnRealBrokers;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.junit.jupiter.api.Test;

@Slow
class UnregisteredBrokerIT extends OnRealBrokers {
  private static final String LEADER_RATE = "leader.replication.throttled.rate";

  @Test
  void whatWasBorrowedFromABrokerThatIsGoneForGoodIsWrittenOff() {
    topics.create("t", "1");
    topics.fill("t", IN_FLIGHT);
    Path plan = plan("--topic t --replication-factor 2 --broker-list 1,4");
    killInFlight("execute %s" + CRAWL + UNATTENDED, plan);
    assertThat(live("cancel %s --dry-run", plan).expect(0).out()).contains("Put back");
    cluster.stop(4);
    String ended = live("cancel %s --yes", plan).expect(4).out();
    Path copy = TestFiles.copy(plan, folder.resolve("copy"));
    Path otherState = folder.resolve("state");
    live("cleanup %s --forget-brokers 1 --yes", plan).expect(2);

    follow(ended, "kafka-rf cleanup", " --yes").expect(0);
    live("cancel %s --yes", plan).expect(0);

    live("cancel %s --yes --state-dir %s", copy, otherState).expect(4);
    Wait.on(cluster.admin().unregisterBroker(4).all());
    assertThat(live("cancel %s --yes --state-dir %s", copy, otherState).expect(0).err())
        .contains("writing off");
    cluster.startAll();
    assertThat(topics.own(Topics.broker(4)))
        .as("a broker that gets the id again gets its rates too")
        .containsEntry(LEADER_RATE, "50000");
  }
}
