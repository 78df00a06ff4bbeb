package kafkarf.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kafkarf.format.input.ClusterTextTest.RESOURCES;
import static kafkarf.format.input.ClusterTextTest.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.message.InputException;
import kafkarf.model.Broker;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RacksAndSizesTest {
  private static List<Broker> racks(String text) {
    return RackReader.read(Input.of("racks", text.getBytes(UTF_8))).brokers();
  }

  static Stream<String> saved() {
    return names("racks");
  }

  @ParameterizedTest
  @MethodSource("saved")
  void aSavedRackListMeansTheSameAsTheInlineOne(String name) {
    Path saved = RESOURCES.resolve("racks").resolve(name);
    assertThat(RackReader.read(Input.read(saved.resolve("input"))).brokers())
        .isEqualTo(
            RackReader.readInline(
                CommandResult.parse(TestFiles.read(saved.resolve("expected.json")))
                    .get("racks")
                    .asText()));
  }

  static Stream<String> captured() {
    return names("captured")
        .filter(name -> name.contains("api-versions") || name.contains("endpoints"));
  }

  @ParameterizedTest
  @MethodSource("captured")
  void kafkasOwnListsOfBrokersAreRead(String name) {
    List<Broker> expected = new ArrayList<>(RackReader.readInline("1:a,2:b,3:c"));
    if (!name.contains("dead") || name.contains("fenced")) {
      expected.add(Broker.of(4, "a", !name.contains("dead")));
    }
    assertThat(RackReader.read(Input.read(RESOURCES.resolve("captured").resolve(name))).brokers())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,hall a\n2,b",
        "\ufeffBroker ID;Rack\r\n1;hall a\r\n2;b\r\n;\r\n",
        "sep=;\nid;rack\n1;hall a\n2;b",
        "Our racks\n\n\"id\",\"rack\"\n\"1\",\"hall a\"\n\"2\",\"b\"",
        "rack\thost\tbroker.id\nhall a\tk1\t1\nb\tk2\t2",
        ",id,rack,\n,1.0, hall a ,\n,2.0,b,",
        "| id | rack |\n|---|---|\n| 1 | hall a |\n| 2 | b |",
        "1: hall a\n2: b # spare",
        "1=hall a\n2=b\n1=hall a"
      })
  void racksAreReadAsPeopleTypeAndSaveThem(String text) {
    assertThat(racks(text)).isEqualTo(RackReader.readInline("1:hall a,2:b"));
  }

  @Test
  void aRackOfNullIsNoRackAndAQuotedOneMayHoldTheSeparator() {
    assertThat(racks("k:9092 (id: 1 rack: null isFenced: true) -> (\n)"))
        .containsExactly(Broker.of(1, null, false));
    assertThat(racks("id,rack\n1,\"a, left\"")).containsExactly(Broker.of(1, "a, left", true));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1,a\n1,b",
        "1,a\nx2,b",
        "1,k1,a\n2,k2,b",
        "id,rack\n1,a\n2",
        "id,rack\n1,a,b",
        "id;rack\n1.000;a",
        "a,1\nb,2",
        "k:9092 (id: 1 rack: a) -> (\n)\nk:9093 (id: 2 ra"
      })
  void anAmbiguousRackListIsRefused(String text) {
    assertThatThrownBy(() -> racks(text)).isInstanceOf(InputException.class);
  }

  static Stream<String> logDirs() {
    return names("captured").filter(name -> name.contains("log-dirs"));
  }

  @ParameterizedTest
  @MethodSource("logDirs")
  void aPartitionHasItsLeadersSize(String name) {
    LogDirs logs = LogDirsReader.read(Input.read(RESOURCES.resolve("captured").resolve(name)));
    assertThat(
            logs.sizeOf(
                new PartitionId("clicks", 0),
                Partition.of(0, 1, Replicas.of(2, 1), Replicas.of(1))))
        .isEqualTo(20_034_200);
    assertThat(logs.brokers().containsKey(4)).isEqualTo(!name.contains("dead"));
  }

  @Test
  void futureReplicasDoNotCount() {
    String json =
        "{\"brokers\":[{\"broker\":1,\"logDirs\":[{\"partitions\":[{\"partition\":\"a-b-0\",\"size\":5,\"isFuture\":false},{\"partition\":\"a-b-0\",\"size\":9,\"isFuture\":true}]}]}]}";
    assertThat(
            LogDirsReader.read(Input.of("in", json.getBytes(UTF_8)))
                .brokers()
                .get(1)
                .dirs()
                .get(0)
                .sizes())
        .isEqualTo(Map.of(new PartitionId("a-b", 0), 5L));
  }
}
