package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import kafkarf.cli.command.Backend;
import kafkarf.kafka.Connection;
import kafkarf.lab.Advised;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.run.ClusterException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Naming the cluster once, and what people type in place of what the manual says. */
class TypingTest extends OnSimulator {
  private static final String ADDRESS = "KAFKA_RF_BOOTSTRAP_SERVER";
  private static final String CONFIG = "KAFKA_RF_COMMAND_CONFIG";

  private final List<Connection> connections = new ArrayList<>();

  @BeforeEach
  void createTopics() {
    topics.create("a", "1");
    topics.create("b", "2");
    topics.create("aa", "3");
  }

  private CommandResult in(Map<String, String> environment, String line, Object... values) {
    Map<String, String> all = new HashMap<>(environment);
    all.put("KAFKA_RF_STATE_DIR", state().toString());
    connections.clear();
    return Tool.runOn(
        new Backend(
            connection -> {
              connections.add(connection);
              return cluster;
            },
            cluster,
            all),
        Tool.words(line, values));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # flag | file | variable | its file | reached | warned
          f:1  |       | v:1      |          | f:1     | false
          f:1  | c:1   |          |          | f:1     | true
          c:2  | c:1, c:2 |       |          | c:2     | false
               | c:1, c:2, |      |          | c:1,c:2 | false
               | c:1   | v:1      | e:1      | c:1     | true
               |       | v:1      | e:1      | v:1     | true
               |       |          | e:1      | e:1     | false
               |       | v:1      |          | v:1     | false
          """)
  void aFlagWinsAndAnotherAddressIsPointedOut(
      String flag, String file, String variable, String itsFile, String reached, boolean warned) {
    Function<String, String> config =
        servers ->
            TestFiles.write(
                    folder.resolve(servers.charAt(0) + ".properties"),
                    "bootstrap.servers=" + servers + "\nclient.id=" + servers.charAt(0))
                .toString();
    Map<String, String> environment =
        Map.of(
            ADDRESS,
            Objects.toString(variable, ""),
            CONFIG,
            itsFile == null ? "" : config.apply(itsFile));
    String flags =
        (flag == null ? "" : " --bootstrap-server " + flag)
            + (file == null ? "" : " --command-config " + config.apply(file));

    CommandResult result =
        in(environment, "apply --topic a --rf 2 --yes --out %s" + flags, newFolder()).expect(0);
    assertThat(connections).extracting(Connection::bootstrap).containsOnly(reached);
    assertThat(result.err()).contains(" at " + reached);
    assertThat(result.err().contains("Connecting to " + reached)).isEqualTo(warned);

    Connection first = connections.get(0);
    String printed = Advised.in(result.out()).get(0);
    assertThat(printed).doesNotContain("v:1", "e.properties");
    in(environment, printed.substring("kafka-rf ".length()) + " --yes").expect(0);
    assertThat(connections).as("what was printed reaches the same cluster").containsOnly(first);
  }

  @Test
  void aSavedClusterIgnoresTheVariables() {
    Map<String, String> environment = Map.of(ADDRESS, "v:1", CONFIG, "missing.properties");
    in(
            environment,
            "audit --fail-on never --describe %s",
            TestFiles.write(folder.resolve("d.txt"), describe()))
        .expect(0);
    assertThat(connections).isEmpty();
    assertThat(in(environment, "audit").expect(2).err()).contains("missing.properties", CONFIG);
    assertThat(in(Map.of(), "status").expect(2).err()).contains(ADDRESS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"a,b; a b", "a{1,2}; a aa", "a{2,3},b; aa b", "[a,b],; a b"})
  void aCommaPartsTopicsUnlessItIsInAPattern(String typed, String topics) {
    assertThat(
            live("plan --rf 2 --dry-run --format json --topic %s", typed)
                .expect(0)
                .json()
                .get("topics")
                .findValuesAsText("name"))
        .containsExactly(topics.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({"50mb, 0", "50MB/s, 0", "50mb/s, 0", "50Mb/s, 2", "50Mbps, 2"})
  void aRateIsInBytes(String rate, int exit) {
    CommandResult result =
        live("apply --topic a --rf 2 --dry-run --format json --throttle " + rate).expect(exit);
    assertThat(result.all()).contains(exit == 0 ? "\"throttle\":50000000" : "not a size in bytes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          status --zookeeper zk:2181                         | --bootstrap-server
          plan --topic a --rf 2 --execute                    | kafka-rf apply
          --reassignment-json-file a.json --execute          | kafka-rf execute FILE
          execute a.json --verify                            | kafka-rf status FILE
          --cancel-all                                       | kafka-rf cancel --all
          --generate --topic a                               | kafka-rf plan
          apply --topic a --rf 3 --min-isr 2                 | --set-min-isr
          --list --command-property ssl.key.password=hunter2 | kafka-rf status
          apply --topic a --rf 3 --throtle 1MB               | --throttle
          apply --topic a 10 --yes                           | --help
          """)
  void aMistakeIsAnsweredWithOurNameForItAndNeverWithAGuessedCommand(String typed, String named) {
    CommandResult result = in(Map.of(), typed + " --format JSON").expect(2);
    assertThat(result.json().at("/error/cure").asText()).contains(named);
    assertThat(result.all()).doesNotContain("hunter2", "--rf 3");
  }

  @Test
  void helpLeadsWithWhatToType() {
    assertThat(Tool.run("help plan").expect(0).out()).isEqualTo(Tool.run("plan --help").out());
    assertThat(Tool.runWith("", false).err())
        .containsSubsequence("kafka-rf audit", "kafka-rf apply", "kafka-rf rollback", "Commands:");
  }

  @Test
  void anAuditInAPipelineTellsFindingsFromFailureAndOneClusterFromAnother() {
    Path metrics = folder.resolve("audit.prom");
    live("audit").expect(1);
    live("audit --detailed-exit-codes --metrics-file %s", metrics).expect(9);
    assertThat(TestFiles.read(metrics).lines().filter(line -> !line.startsWith("#")))
        .isNotEmpty()
        .allMatch(line -> line.contains("cluster=\"" + cluster.id + "\""));
    live("check %s --detailed-exit-codes", file("a", "9")).expect(9);

    Backend unreachable =
        new Backend(
            connection -> {
              throw ClusterException.lasting("no answer.", "Look.");
            },
            cluster);
    Tool.runOn(
            unreachable,
            Tool.words(
                "audit --detailed-exit-codes --bootstrap-server gone:1 --metrics-file %s", metrics))
        .expect(1);
    assertThat(TestFiles.read(metrics))
        .contains("kafka_rf_exit_code{command=\"audit\",cluster=\"gone:1\"} 1");
  }

  @Test
  void anAddressThatAConfigProviderSuppliesIsResolvedByKafkasClient() {
    Path source = TestFiles.write(folder.resolve("brokers.properties"), "brokers=provided:9092");
    String variable = "bootstrap.servers=${file:" + source + ":brokers}\n";
    Path config =
        TestFiles.write(
            folder.resolve("client.properties"),
            variable
                + "config.providers=file\n"
                + "config.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider");
    Path withoutProvider = TestFiles.write(folder.resolve("bare.properties"), variable);
    List<String> reached = new ArrayList<>();
    Function<String, CommandResult> status =
        flags ->
            Tool.runOn(
                new Backend(
                    connection -> {
                      reached.add(connection.bootstrap());
                      return cluster;
                    },
                    cluster,
                    Map.of()),
                Tool.words("status --state-dir %s --command-config " + flags, state()));

    status.apply(config.toString()).expect(0);
    assertThat(status.apply(config + " --bootstrap-server flag:1").expect(0).err())
        .contains("provided:9092");
    status.apply(withoutProvider + " --bootstrap-server flag:2").expect(0);
    assertThat(status.apply(withoutProvider.toString()).expect(2).err())
        .contains("config.providers");

    assertThat(reached).containsExactly("provided:9092", "flag:1", "flag:2");
  }
}
