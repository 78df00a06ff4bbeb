package kafkarf.kafka;

import kafkarf.lab.LocalCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("versions")
class ZooKeeperAnyMachineIT extends AnyMachineIT {
  private static LocalCluster brokers;

  @BeforeAll
  static void start() {
    brokers = Releases.start("2.8.2");
  }

  @AfterAll
  static void close() {
    brokers.close();
  }

  @Override
  LocalCluster cluster() {
    return brokers;
  }

  /** Before Kafka 4, one replica is too few for more, so there is nothing to hold. */
  @Override
  String minIsr() {
    return "1";
  }
}
