package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import kafkarf.lab.Clusters;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import kafkarf.lab.WriteLoad;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.run.Cluster;
import kafkarf.sim.ClusterContract;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The contract on real brokers, however they were started. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
abstract class RealContract extends ClusterContract {
  private Cluster cluster;
  private WriteLoad load;

  abstract Topics topics();

  @BeforeEach
  void connect() {
    cluster = Connector.connect(new Connection(topics().bootstrap(), Map.of(), 15_000));
  }

  @AfterEach
  void cleanUp() {
    if (load != null) {
      load.close();
    }
    cluster.close();
    startAll();
    topics().clear();
  }

  @Override
  protected Cluster cluster() {
    return cluster;
  }

  @Override
  protected void create(Replicas list, long size) {
    topics().create("t", Clusters.bare(list));
    topics().fill("t", size);
  }

  @Override
  protected void write(long bytesPerSecond) {
    load = new WriteLoad(topics().bootstrap(), "t", bytesPerSecond);
  }

  @Override
  protected boolean acceptsWrite() {
    return topics().acceptsWrite("t", 0);
  }

  @Override
  protected void await(String what, Callable<Boolean> condition) {
    Wait.until(what, condition);
  }

  @Test
  void underMinIsrAnAcks1WriteIsTakenButConsumersDoNotSeeIt() {
    create(Replicas.of(1, 4), 0);
    topics().set(Topics.topic("t"), Setting.MIN_ISR.key(), "2");
    stop(4);
    await("acks=all is refused", () -> !acceptsWrite());
    long offset = topics().writeToLeaderOnly("t", 0);
    assertThat(topics().highWatermark("t", 0)).isLessThanOrEqualTo(offset);
    startAll();
    await("consumers can read it", () -> topics().highWatermark("t", 0) > offset);
  }

  @Test
  void aClusterWideDefaultIsNotTheBrokersOwnAndTheLongestListFits() {
    create(Replicas.of(1), 0);
    SettingKey rate = SettingKey.of(Setting.LEADER_RATE, 1);
    assertThat(cluster.settings(List.of(), List.of(1)).get(rate).own()).isNull();
    topics().set(Topics.broker(""), Setting.LEADER_RATE.key(), "5000000");
    await(
        "the default shows",
        () ->
            cluster
                .settings(List.of(), List.of(1))
                .get(rate)
                .equals(new SettingValue(null, "5000000")));
    String longest = "0:1,".repeat(8191) + "0:2";
    assertThat(longest).hasSize(Setting.MAX_LENGTH);
    assertThat(
            cluster.validate(
                List.of(new SettingChange(new SettingKey(Setting.LEADER_REPLICAS, "t"), longest))))
        .isEmpty();
  }
}
