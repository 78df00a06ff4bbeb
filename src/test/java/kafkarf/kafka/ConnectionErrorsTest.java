package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import kafkarf.cli.view.Wording;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Tool;
import kafkarf.run.ClusterException;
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
  void brokersWithoutTheReassignmentApiArePointedToTheRunbook() {
    ClusterException error =
        new AdminCalls(new Connection("localhost:1", Map.of(), 1000))
            .explain(
                new org.apache.kafka.common.errors.UnsupportedVersionException(""),
                "list reassignments");
    assertThat(Wording.of(error.problem().and(error.cure()))).contains("2.4", "RUNBOOK.md");
    assertThat(error.passing()).isFalse();
  }
}
