package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kafkarf.cli.view.PlanWording;
import kafkarf.format.input.AssignmentReader;
import kafkarf.format.input.Input;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredLoans;
import kafkarf.format.stored.StoredRun;
import kafkarf.format.stored.StoredSnapshot;
import kafkarf.lab.Clusters;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.RackRules;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.Saved;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The samples under formats/ were written by released versions. Never regenerate one: add a folder
 * for the next version.
 */
class StoredFormatsTest {
  private static final Path V1 = Path.of("src/test/resources/formats/v1");

  @TempDir Path folder;

  private static Saved<RunRecord> runIn(Path plan) {
    return StoredFormat.RUN.read(plan.resolve("run.json"));
  }

  @Test
  void aVersion1NoteOpensWhole() {
    Set<String> list = ThrottleList.parse(TestFiles.read(V1.resolve("note.txt")).strip());
    Note note = Note.in(list);
    assertThat(note.minIsr()).isEqualTo(new Note.MinIsr(1, 2, true));
    assertThat(note.lowestHold()).isEqualTo(1);
    assertThat(note.unclean()).isEqualTo(Note.UncleanWas.OWN);
    assertThat(note.lists().get(Setting.LEADER_REPLICAS))
        .isEqualTo(Note.Entries.of(List.of("0:1"), null));
    assertThat(
            note.lists()
                .get(Setting.FOLLOWER_REPLICAS)
                .in(list.stream().filter(entry -> !Note.isPair(entry)).toList()))
        .containsExactly("0:6", "0:5");
    assertThat(note.rates().written()).containsExactly("1000000");
    assertThat(note.rates().earlier())
        .hasSize(12)
        .containsEntry(SettingKey.of(Setting.LEADER_RATE, 2), Optional.of("7000000"))
        .containsEntry(SettingKey.of(Setting.LEADER_RATE, 5), Optional.empty());
  }

  @Test
  void aVersion1PlanFolderOpensWhole() {
    Plan plan = PlanFolder.load(V1.resolve("plan"));
    assertThat(plan.clusterId()).isEqualTo("kQ3xVd0sRmO1h7cLw2Ya9g");
    assertThat(plan.topics())
        .isEqualTo(Map.of("orders", new Plan.TopicStamp("bW9yZGVycy10b3BpYy1pZA", 2)));
    assertThat(plan.moves())
        .map(Move::toString)
        .containsExactly("orders-0 [1] -> [1,3,2]", "orders-1 [2] -> [2,3,1]");
    assertThat(plan.stages())
        .map(stage -> stage.round() + " " + stage.moves().get(0))
        .containsExactly("1 orders-0 [1] -> [1,3]", "2 orders-0 [1,3] -> [1,3,2]");
  }

  @Test
  void aVersion2PlanFolderOpensWholeAndItsIdCoversItsMinIsrs() {
    Path sample = TestFiles.copy(V1.resolveSibling("v2/plan"), folder);
    Plan plan = PlanFolder.load(sample);
    assertThat(plan.minIsrTargets()).isEqualTo(Map.of("orders", 2));
    assertThat(plan.moves()).map(Move::toString).containsExactly("orders-0 [1] -> [1,2,3]");
    assertThat(PlanFolder.manifest(sample).request().target())
        .isEqualTo(new PlanRequest.Target(3, 2));
    Path manifest = sample.resolve("plan.json");
    TestFiles.write(manifest, TestFiles.read(manifest).replaceAll("(\"orders\": ?)2", "$13"));
    assertThat(Tool.run("status %s", sample).expect(2).err()).contains("does not match its id");
  }

  /** The moves are added up from the stages, so the two files that hold them are not parsed. */
  @ParameterizedTest
  @ValueSource(strings = {"--step", "--stage-partitions 2", "--step --stage-partitions 3"})
  void theMovesOfAFolderAreThoseOfItsReassignmentAndRollback(String staging) {
    Path out = folder.resolve("plan");
    Tool.run(
            "plan --describe samples/describe.txt --racks samples/racks.csv --all-topics"
                + " --replication-factor 4 --out %s "
                + staging,
            out)
        .expect(0);
    Map<PartitionId, Replicas> from =
        AssignmentReader.read(Input.read(out.resolve("rollback.json"))).targets();
    Plan plan = PlanFolder.load(out);
    assertThat(plan.stages()).hasSizeGreaterThan(1);
    assertThat(plan.moves())
        .containsExactlyElementsOf(
            AssignmentReader.read(Input.read(out.resolve("reassignment.json")))
                .targets()
                .entrySet()
                .stream()
                .map(to -> new Move(to.getKey(), from.get(to.getKey()), to.getValue()))
                .toList());
  }

  @Test
  void aVersion1RunRecordOpensWhole() {
    assertThat(runIn(V1.resolve("plan")).record())
        .isEqualTo(
            new RunRecord(
                PlanGoal.NOT_STARTED.after(new PlanGoal.Started(false, true)),
                new Limits(2_000_000, 10, 4, 90, MinIsrHold.ALWAYS),
                "kQ3xVd0sRmO1h7cLw2Ya9g",
                Map.of("orders", new Plan.TopicStamp("bW9yZGVycy10b3BpYy1pZA", 3)),
                Map.of(
                    SettingKey.of(Setting.LEADER_RATE, 1),
                    new SettingRecord("77000000", Set.of("2000000")),
                    SettingKey.of(Setting.FOLLOWER_RATE, 3),
                    new SettingRecord("5", Set.of()),
                    new SettingKey(Setting.FOLLOWER_REPLICAS, "orders"),
                    new SettingRecord(null, Set.of("0:3", "1:1")),
                    new SettingKey(Setting.MIN_ISR, "orders"),
                    new SettingRecord("3", Set.of("1"))),
                Set.of()));
  }

  @Test
  void aVersion1SnapshotOpensWhole() {
    ClusterState cluster = StoredFormat.SNAPSHOT.read(Input.read(V1.resolve("snapshot.json")));
    assertThat(cluster.brokers().all())
        .contains(
            new Broker(1, "a", true, new Disk(1_000_000_000, 250_000_000), true, false, List.of()),
            Broker.of(4, null, false));
    assertThat(cluster.topic("moving").partition(0))
        .isEqualTo(
            new Partition(
                0,
                1,
                Replicas.of(1, 2, 4),
                Replicas.of(1),
                Replicas.of(2),
                Replicas.of(4),
                Replicas.of(4),
                7));
    assertThat(
            StoredFormat.SNAPSHOT.read(
                Input.of(
                    "again",
                    StoredFormat.SNAPSHOT.write(StoredSnapshot.of(cluster)).getBytes(UTF_8))))
        .isEqualTo(cluster);
  }

  @Test
  void aVersion2RunRecordOpensWholeAndIsStillWrittenSo() {
    Path v2 = V1.resolveSibling("v2");
    RunRecord record = runIn(v2).record();
    assertThat(record.goal().undone()).containsExactly("orders");

    assertThat(StoredFormat.RUN.write(StoredRun.of(record, runIn(v2).at(), runIn(v2).path())))
        .as("but for a mark that nothing goes by any more")
        .isEqualTo(
            TestFiles.read(v2.resolve("run.json"))
                .replace("  \"after_unrecorded_run\": true,\n", ""));
  }

  @Test
  void aVersion1LedgerOpensWholeAndIsStillWrittenSo() {
    Path file = V1.resolve("state/loans.json");
    Loans ledger = StoredFormat.LOANS.read(file).record();
    SettingKey hold = new SettingKey(Setting.MIN_ISR, "orders");
    assertThat(ledger.settings())
        .containsEntry(
            hold,
            new SettingRecord(
                "3", Set.of("1"), "bW9yZGVycy10b3BpYy1pZA", 1_798_000_062_000L, null));
    assertThat(ledger.plans().values())
        .singleElement()
        .satisfies(
            claim -> assertThat(claim.moves()).containsExactly(new PartitionId("orders", 1)));
    assertThat(StoredFormat.LOANS.write(StoredLoans.of(ledger, 0))).isEqualTo(TestFiles.read(file));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "plan.json | \"version\": 1 | \"version\": 3 | newer kafka-rf",
        "run.json | \"version\": 1 | \"version\": 3 | newer kafka-rf",
        "plan.json | kQ3x | kQ4x | Restore it from a copy",
        "plan.json | \"files\" | files | damaged",
        "run.json | \"settings\" | \"setings\" | restore it from a copy",
        "run.json | \"max_partitions\": 10 | \"max_partitions\": 0 | damaged",
        "run.json | \"ours\":[] | \"ours\":null | damaged",
        "rollback.json | [2] | [3] | pass it to execute itself",
        "stages/002.json | [1,3,2] | [1,2,3] | has changed since"
      })
  void aDamagedOrNewerFileIsRefusedAndLeftAsItIs(
      String name, String from, String to, String message) {
    Path file = TestFiles.copy(V1.resolve("plan"), folder).resolve(name);
    TestFiles.write(file, TestFiles.read(file).replace(from, to));
    var before = TestFiles.contents(folder);
    // A rollback or a cancel only warns of a damaged record, and here ends for lack of a cluster.
    for (String command : List.of("execute", "rollback", "cancel", "status", "cleanup")) {
      boolean warns =
          name.equals("run.json")
              && !message.contains("newer")
              && command.matches("rollback|cancel");
      assertThat(Tool.run(command + " %s", folder).expect(2).err())
          .contains(name, warns ? "Going on without it" : message);
    }
    assertThat(TestFiles.contents(folder)).isEqualTo(before);
  }

  @Test
  void aTickedOffRunbookAndWindowsLineEndsAreNoDamage() {
    TestFiles.contents(V1.resolve("plan"))
        .forEach(
            (name, text) ->
                TestFiles.write(
                    folder.resolve(name),
                    text.replace("\n", "\r\n") + (name.endsWith(".md") ? "done" : "")));
    assertThat(PlanFolder.load(folder)).isEqualTo(PlanFolder.load(V1.resolve("plan")));
  }

  @Test
  void aSnapshotIsStillWrittenAsItWasReleased() {
    Path snapshot = V1.resolve("snapshot.json");
    assertThat(
            StoredFormat.SNAPSHOT.write(
                StoredSnapshot.of(StoredFormat.SNAPSHOT.read(Input.read(snapshot)))))
        .isEqualTo(TestFiles.read(snapshot));
  }

  @Test
  void aVersion1PlanKeepsItsRequest() {
    PlanRequest request = PlanFolder.manifest(V1.resolve("plan")).request();
    assertThat(request)
        .isEqualTo(
            new PlanRequest(
                new Selection(false, List.of("orders"), List.of(), List.of(), false, 0),
                new PlanRequest.Target(3),
                null,
                false,
                PlacementRules.DEFAULT,
                RackRules.NONE,
                new Staging(true, 1000, Staging.ANY_SIZE),
                Set.of(Guard.OTHER_REASSIGNMENTS),
                null));
  }

  @Test
  void aBareFileIsStillMatchedWithItsVersion1PlanUntilItChanges() {
    Path file = TestFiles.copy(V1, folder).resolve("move.json");
    assertThat(
            PlanArgument.open(
                    file,
                    PlanWording::of,
                    new StateFolder(folder, true),
                    RunPlaces.Use.READ,
                    warning -> {})
                .savedPlan()
                .moves())
        .map(Move::toString)
        .containsExactly("u-0 [1] -> [1,3]", "u-1 [2] -> [2,4]");
    TestFiles.write(file, TestFiles.read(file).replace("1,3", "3,1"));
    assertThat(Tool.run("status %s", file).expect(2).err()).contains("has changed since");
  }

  @Test
  void theSameInputStillGivesTheIdOfItsVersion1Plan() {
    Path plan = TestFiles.copy(V1.resolve("killed"), folder.resolve("plan"));
    Path text =
        TestFiles.write(
            folder.resolve("describe.txt"), Clusters.topic("t", "1 2", "min.insync.replicas=2"));
    assertThat(
            Tool.run(
                    "plan --describe %s --racks 1:a,2:b,3:c,4:a --all-topics --replication-factor 3"
                        + " --out %s",
                    text, plan)
                .expect(0)
                .out())
        .contains("already in");
  }
}
