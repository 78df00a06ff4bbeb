package kafkarf.kafka;

import kafkarf.lab.LocalCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** Keeps the simulator's 3.9 manner true. */
@Tag("versions")
class Kafka39ContractIT extends LocalContractIT {
  private static LocalCluster brokers;

  @BeforeAll
  static void start() {
    brokers = Releases.start("3.9.1");
  }

  @AfterAll
  static void close() {
    brokers.close();
  }

  @Override
  LocalCluster brokers() {
    return brokers;
  }

  @Override
  protected boolean modern() {
    return false;
  }
}
