package kafkarf.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import kafkarf.lab.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sites, rebalancing and who may lead, as an operator meets them. */
class TopologyTest extends OnSimulator {
  private static final List<String> PATHS =
      List.of("/dc1/a", "/dc1/b", "/dc2/a", "/dc2/b", "/dc3/a", "/dc3/b");

  private static SimCluster clusterIn(List<String> racks, String layout) {
    SimCluster other = new SimCluster(true, racks, 0, new Random(1));
    new SimTopics(other).create("t", layout, Map.of(MIN_ISR, "2"));
    new SimTopics(other).fill("t", 1_000_000);
    return other;
  }

  /** Brokers 1 and 2 are the first site, and so on. */
  private static void assertOneInEachSite(SimCluster other) {
    assertThat(new SimTopics(other).lists("t").values())
        .allMatch(list -> list.stream().map(id -> (id - 1) / 2).distinct().count() == 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /dc1/a /dc1/b /dc2/a /dc2/b /dc3/a /dc3/b             | /dc1    |
          /eu/x/a /eu/x/b /eu/y/a /eu/y/b /eu/z/a /eu/z         | eu/x    |
          fra-1 fra-2 ams-1 ams-2 par-1 par-2                   | fra     | --rack-levels (.*)-(.*)
          same same same same same same                         | x       | --racks 1:x/a,2:x/b,3:y/a,4:y/b,5:z/a,6:z/b
          """)
  void aRaiseTakesEverySiteAndSurvivesTheLossOfOne(String racks, String site, String told) {
    SimCluster sites = clusterIn(List.of(racks.split(" ", -1)), "1 2 3 4 5 6 ".repeat(3));
    String flags = " " + Objects.toString(told, "");
    assertThat(on(sites, "audit --fail-on never" + flags).out())
        .contains("3 sites with 6 racks", "site-loss-offline");

    assertThat(
            on(sites, "apply --topic t --rf 3 --yes --out %s" + flags, newFolder()).expect(0).err())
        .contains("the same for racks and sites")
        .containsPattern("Across sites +36.0 MB");
    assertOneInEachSite(sites);
    JsonNode audit =
        on(sites, "audit --format json --fail-on warning --lose-racks " + site + flags)
            .expect(0)
            .json();
    assertThat(audit.at("/what_if/lost_brokers")).hasToString("[1,2]");
    assertThat(audit.at("/what_if/below_min_isr")).isEmpty();
    assertThat(audit.at("/cluster/survives_assigned/sites/0/losses_acks_all").asInt()).isEqualTo(1);
  }

  @Test
  void listsThatShareASiteAreFoundRefusedAndMended() {
    SimCluster sites = clusterIn(PATHS, "1,2,3 1,3,5");
    Path file = file("t", "1,2,3 1,2,5");
    assertThat(on(sites, "check %s", file).expect(1).out()).contains("rack-spread");
    assertThat(on(sites, "execute %s --yes", file).expect(3).err()).contains("from 3 sites");

    String audit = on(sites, "audit").out();
    assertThat(audit)
        .contains(
            "shared-rack, 1 partition: t-0",
            "site-loss-stops-writes",
            "min-isr-in-one-site",
            "kafka-rf apply")
        .doesNotContain("With two sites");
    on(sites, "apply --fix-racks --yes --out %s", newFolder()).expect(0);
    assertOneInEachSite(sites);
  }

  @Test
  void aPlanThatKnewOnlyTheRacksIsRefusedByAClusterWithSites() {
    SimCluster sites = clusterIn(PATHS, "1 1 1 1 1 1");
    Path plan =
        planFromText(
            new SimTool(sites).describe(), "--topic t --rf 3 --racks 1:a,2:b,3:c,4:d,5:e,6:f");
    assertThat(on(sites, "execute %s --yes", plan).expect(3).err())
        .contains("rack-spread", "or its site");
  }

  @Test
  void twoSitesAreToldWhatNoFactorGives() {
    assertThat(on(clusterIn(PATHS.subList(0, 4), "1,2,3,4"), "audit").out())
        .contains("min-isr-in-one-site", "With two sites, no replication factor gives both");
  }

  @Test
  void badLevelsAndPlacesAreRefused() {
    topics.create("t", "1");
    assertThat(live("audit --rack-levels (.*").expect(2).err()).contains("a group for each level");
    assertThat(live("audit --rack-levels (.*)-(.*)").expect(2).err())
        .contains("does not match a, b, c");
    assertThat(live("plan --leader-racks z").expect(2).err()).contains("no rack 'z'");
    assertThat(live("plan --demote-brokers 9").expect(2).err()).contains("no broker 9");
    assertThat(live("audit --racks 9:a").expect(2).err()).contains("no broker 9");
  }

  @Test
  void anEmptyBrokerIsFoundAndFilledWithTheFewestCopiesAndThatCanBeUndone() {
    String layout = "1,2 2,3 3,1 ".repeat(4).strip();
    topics.create("t", layout, Map.of(MIN_ISR, "2"));
    topics.fill("t", 1_000_000);
    String audit = live("audit --ignore rf-2,min-isr-at-rf").out();
    assertThat(audit).contains("uneven-brokers, 1 broker: 4", "0-8 replicas", "copying 6 replicas");
    Path plan = newFolder();
    String planned =
        follow(audit.replace("kafka-rf apply", "kafka-rf plan"), "kafka-rf plan", " --out " + plan)
            .expect(0)
            .out();
    live("check %s --rebalance --fail-on info", plan).expect(0);
    assertThat(live("check %s", plan).expect(1).out()).contains("pass --rebalance");
    assertThat(
            live("check %s --rebalance", file("t", "4,2 2,3 3,4 ".repeat(4).strip()))
                .expect(1)
                .out())
        .contains("needless-copies, 2 copies", "uneven-cluster");

    follow(planned, "kafka-rf execute", " --yes").expect(0);
    assertThat(
            topics.lists("t").values().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(id -> id, Collectors.counting()))
                .values())
        .containsOnly(6L);
    assertThat(live("audit").out()).doesNotContain("uneven-brokers", "not-preferred-leader");
    assertThat(live("apply --rebalance").expect(0).out()).contains("nothing to change");
    live("rollback %s --yes", plan).expect(0);
    assertThat(topics.layout("t")).isEqualTo(layout);
  }

  @Test
  void aLoadThatUnequalRacksForceIsExplainedAndNotCalledUneven() {
    topics.create("t", "1,2,3 4,2,3 ".repeat(20));
    assertThat(live("audit").out())
        .contains("unequal-racks, 2 brokers: 2, 3")
        .doesNotContain("uneven-brokers");
    assertThat(live("plan --rebalance --dry-run").expect(0).err())
        .contains(
            "The racks differ in size",
            "40 replicas on each of brokers 2, 3, and 20 on each other");
  }

  @Test
  void leadershipLeavesADemotedBrokerAndKeepsToTheNamedRacksWithoutACopy() {
    topics.create("t", "1,2,3 1,2,3 2,1,3 3,4,2 1");
    assertThat(live("apply --demote-brokers 1 --yes --out %s", newFolder()).expect(4).err())
        .contains("No replica that is up may lead t-4", " Leaders ")
        .containsPattern("\n  1 .* 3 -> 1 ")
        .doesNotContain("Copies", "Bytes");
    assertThat(topics.layout("t")).isIn("2,3,1 3,2,1 2,3,1 3,4,2 1", "3,2,1 2,3,1 2,3,1 3,4,2 1");
    assertThat(live("audit").out()).as("they were elected").doesNotContain("not-preferred-leader");

    live("apply --leader-racks a --yes --out %s", newFolder()).expect(0);
    assertThat(topics.lists("t").values())
        .extracting(list -> list.get(0))
        .containsExactly(1, 1, 1, 4, 1);
    assertThat(
            Tool.runWith(
                    describe(), false, Tool.words("plan --describe - --demote-brokers 4 --dry-run"))
                .expect(0)
                .err())
        .contains("by itself within five minutes");
  }
}
