package kafkarf.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Tool;
import kafkarf.rollout.state.Failure;
import kafkarf.run.ClusterException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionErrorsTest {
  @Test
  void aClosedPortAndASilentOneAreEachOneSentenceThatNamesThem() throws IOException {
    String address;
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + silent.getLocalPort();
      assertThat(Tool.run("audit --timeout 1s --bootstrap-server %s", address).expect(1).err())
          .startsWith("error: cannot reach " + address + ": no answer within 1s.\n")
          .hasLineCount(2);
    }
    assertThat(Tool.run("audit --timeout 1s --bootstrap-server %s", address).expect(1).err())
        .startsWith("error: cannot reach " + address + ": the connection was refused.\n")
        .hasLineCount(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--bootstrap-server localhost",
        "--bootstrap-server localhost:99999",
        "--bootstrap-server me:hunter2@localhost:1",
        "--comand-property sasl.jaas.config=hunter2",
        "--bootstrap-server localhost:1 --command-property hunter2",
        "--bootstrap-server localhost:1 --command-property password=x hunter2",
        "--bootstrap-server localhost:1 --command-config absent.properties"
      })
  void aMistypedConnectionIsBadInputAndIsNotEchoed(String flags) {
    assertThat(Tool.run("audit --verbose " + flags).expect(2).all()).doesNotContain("hunter2");
  }

  @Test
  void aJaasConfigThatCannotBeParsedIsNotEchoed() {
    String jaas =
        "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required"
            + " username=me password=x hunter2;";
    CommandResult outcome =
        Tool.run(
                "audit --verbose --bootstrap-server localhost:1 --command-property"
                    + " security.protocol=SASL_PLAINTEXT --command-property %s",
                jaas)
            .expect(2);
    assertThat(outcome.all())
        .contains("sasl.jaas.config cannot be parsed")
        .doesNotContain("hunter2");
  }

  @Test
  void brokersWithoutTheReassignmentApiArePointedToTheirOwnScripts() {
    ClusterException error =
        new AdminCalls(new Connection("localhost:1", Map.of(), 1000), true)
            .explain(
                new org.apache.kafka.common.errors.UnsupportedVersionException(""),
                "list reassignments");
    assertThat(error.problem() + error.cure()).contains("2.4", "--zookeeper");
    assertThat(error.passing()).isFalse();
  }

  @Test
  void whatAnswersOurPlainProbeOddlyIsNotRuledOutForAClientThatUsesTls() throws IOException {
    try (ServerSocket proxy = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      new Thread(
              () -> {
                while (!proxy.isClosed()) {
                  try (Socket client = proxy.accept()) {
                    client.getOutputStream().write("HTTP/1.1 400".getBytes(UTF_8));
                    client.getInputStream().readAllBytes();
                  } catch (IOException closed) {
                    // The probe has hung up, or the test is over.
                  }
                }
              })
          .start();
      String address = "127.0.0.1:" + proxy.getLocalPort();
      assertThat(
              PortProbe.diagnose(new Connection(address, Map.of("security.protocol", "SSL"), 1000)))
          .isNull();
      assertThat(PortProbe.diagnose(new Connection(address, Map.of(), 1000)))
          .hasMessageContaining("not Kafka");
    }
  }

  @Test
  void aVendorsOwnRefusalOfAReassignmentEndsTheRunWithItsCure() {
    AdminCalls calls = new AdminCalls(new Connection("localhost:1", Map.of(), 1000), true);
    Failure redpanda =
        calls.withVendorsCure(
            calls.failure(
                new InvalidReplicationFactorException(
                    "Number of replicas does not match the topic replication factor")));
    assertThat(redpanda.kind()).isEqualTo(Failure.Kind.DENIED);
    assertThat(redpanda.message()).contains("rpk topic alter-config");
    Failure refusal = calls.failure(new PolicyViolationException("not allowed"));
    assertThat(calls.withVendorsCure(refusal)).isEqualTo(refusal);
    assertThat(
            new AdminCalls(new Connection("b-1.example.amazonaws.com:9098", Map.of(), 1000), true)
                .withVendorsCure(refusal)
                .message())
        .contains("intelligent rebalancing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"absent.Provider", "org.apache.kafka.common.config.provider.Absent"})
  void aConfigProviderThatIsMissingIsAMatterOfTheClassPath(String provider) {
    String flags =
        "audit --command-property config.providers=v --command-property config.providers.v.class="
            + provider;
    for (String address :
        List.of(
            " --bootstrap-server localhost:1", " --command-property bootstrap.servers=${v:a}")) {
      assertThat(Tool.run(flags + address).expect(2).err()).contains(provider, "CLASSPATH");
    }
  }
}
