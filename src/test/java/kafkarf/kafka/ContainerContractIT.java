package kafkarf.kafka;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Network;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * mvn verify -Pcontainers [-Dkafka.image=IMAGE]. The image must start as apache/kafka does. Broker
 * 1 is also the controller.
 */
@Tag("containers")
class ContainerContractIT extends RealContract {
  private static final Map<Integer, KafkaContainer> RUNNING = new TreeMap<>();
  private static Network network;
  private static Topics topics;

  @BeforeAll
  static void start() {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      throw new AssertionError(
          "The containers profile needs a Docker engine, and none answers. Start one, or run plain"
              + " 'mvn verify', which needs none.");
    }
    network = Network.newNetwork();
    IntStream.rangeClosed(1, 4).forEach(ContainerContractIT::startBroker);
    String bootstrap = RUNNING.get(1).getBootstrapServers();
    topics =
        new Topics(
            Admin.create(Map.<String, Object>of("bootstrap.servers", bootstrap)),
            bootstrap,
            () -> {});
    awaitBrokers();
  }

  @AfterAll
  static void close() {
    if (topics != null) {
      topics.admin().close(Duration.ZERO);
    }
    RUNNING.values().forEach(KafkaContainer::stop);
    if (network != null) {
      network.close();
    }
  }

  private static void startBroker(int id) {
    KafkaContainer broker =
        new KafkaContainer(
                DockerImageName.parse(System.getProperty("kafka.image", "apache/kafka:4.4.0"))
                    .asCompatibleSubstituteFor("apache/kafka"))
            .withNetwork(network)
            .withNetworkAliases("broker-" + id)
            .withStartupTimeout(Duration.ofMinutes(2))
            .withCreateContainerCmdModifier(
                command ->
                    command
                        .withHostName("broker-" + id)
                        .getHostConfig()
                        .withPortBindings(
                            new PortBinding(
                                Ports.Binding.bindIp("127.0.0.1"), ExposedPort.tcp(9092))))
            .withEnv(
                Map.of(
                    "KAFKA_NODE_ID",
                    "" + id,
                    "KAFKA_BROKER_RACK",
                    LocalCluster.FOUR_IN_THREE_RACKS.get(id - 1),
                    "KAFKA_CONTROLLER_QUORUM_VOTERS",
                    "1@broker-1:9094",
                    "KAFKA_AUTO_CREATE_TOPICS_ENABLE",
                    "false"))
            .withEnv(
                id == 1
                    ? Map.of()
                    : Map.of(
                        "KAFKA_PROCESS_ROLES",
                        "broker",
                        "KAFKA_LISTENERS",
                        "PLAINTEXT://0.0.0.0:9092,BROKER://0.0.0.0:9093"));
    LocalCluster.IMPATIENT.forEach(
        (key, value) ->
            broker.addEnv("KAFKA_" + key.toUpperCase(Locale.ROOT).replace('.', '_'), value));
    RUNNING.put(id, broker);
    broker.start();
  }

  private static void awaitBrokers() {
    Wait.until(
        "the running brokers are up",
        () -> topics.admin().describeCluster().nodes().get().size() == RUNNING.size());
  }

  @Override
  Topics topics() {
    return topics;
  }

  @Override
  protected boolean modern() {
    // A feature that came with Kafka 4.0.
    return Wait.on(topics.admin().describeFeatures().featureMetadata())
        .supportedFeatures()
        .containsKey("eligible.leader.replicas.version");
  }

  @Override
  protected void stop(int broker) {
    crash(broker);
    awaitBrokers();
  }

  @Override
  protected void crash(int broker) {
    RUNNING.remove(broker).stop();
  }

  /** A stopped broker comes back as a new container, with an empty disk. */
  @Override
  protected void startAll() {
    IntStream.rangeClosed(1, 4)
        .filter(id -> !RUNNING.containsKey(id))
        .forEach(ContainerContractIT::startBroker);
    awaitBrokers();
  }
}
