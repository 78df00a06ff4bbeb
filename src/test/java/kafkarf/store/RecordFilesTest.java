package kafkarf.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.cli.view.PlanWording;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredLoans;
import kafkarf.lab.CommandResult;
import kafkarf.lab.TestFiles;
import kafkarf.message.InputException;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.run.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where records are found, which copy counts, and what is kept. */
class RecordFilesTest {
  private static final Path SAMPLE = Path.of("src/test/resources/formats/v1/plan");
  private static final String CLUSTER = "kQ3xVd0sRmO1h7cLw2Ya9g";
  private static final SettingKey HOLD = new SettingKey(Setting.MIN_ISR, "orders");

  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();

  private StateFolder state() {
    return new StateFolder(folder.resolve("state"), true);
  }

  private PlanArgument open(Path plan, StateFolder state, String cluster) {
    PlanArgument opened =
        PlanArgument.open(
            plan, PlanWording::of, state, RunPlaces.Use.RUN, w -> warnings.add(w.text()));
    opened.records().attach(cluster);
    return opened;
  }

  private Path copy(String name) {
    return TestFiles.copy(SAMPLE, folder.resolve(name));
  }

  /** Saves as a run that has put everything back. */
  private void finish(PlanArgument plan) {
    try (RunLocks locks = new RunLocks(plan.places(), Clock.SYSTEM)) {
      assertThat(locks.acquire()).isTrue();
      assertThat(plan.records().load().borrowed()).containsKey(HOLD);
      plan.records()
          .save(
              new RunRecord(
                  PlanGoal.NOT_STARTED.after(new PlanGoal.Started(true, true)),
                  Limits.DEFAULT,
                  CLUSTER,
                  Map.of(),
                  Map.of(),
                  Set.of()),
              Loans.EMPTY);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/flag, /own, /xdg, /flag",
    ", /own, /xdg, /own",
    ", '', /xdg, /xdg/kafka-rf",
    ", '', relative, /home/u/.local/state/kafka-rf",
    ", '', '', /home/u/.local/state/kafka-rf"
  })
  void theStateFolderIsTheFirstThatIsNamed(Path flag, String own, String xdg, Path expected) {
    assertThat(
            StateFolder.of(
                    flag,
                    Map.of("KAFKA_RF_STATE_DIR", own, "XDG_STATE_HOME", xdg, "HOME", "/home/u"))
                .path()
                .toString())
        .isEqualTo(expected.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "../x", "/etc", "a\nb", ""})
  void aClusterIdCannotLeaveIt(String id) {
    assertThat(state().of(id).normalize().getParent().toString())
        .isEqualTo(state().path().toString());
  }

  @Test
  void aStaleCopyOfAFolderBringsNoLoanBack() {
    Path stale = copy("stale");
    finish(open(copy("live"), state(), CLUSTER));
    Records records = open(stale, state(), CLUSTER).records().load();
    assertThat(records.borrowed()).isEmpty();
    assertThat(records.goal().whole().back()).isTrue();
  }

  @Test
  void theLoansOfAnotherClusterAreNotTakenIn() {
    Records records = open(copy("plan"), state(), "other").records().load();
    assertThat(records.borrowed()).isEmpty();
    assertThat(records.run().clusterId()).isEqualTo(CLUSTER);
  }

  @Test
  void ofTwoLoansThatDidNotKnowOfEachOtherTheEarlierValueIsPutBack() {
    Loans later = new Loans(Map.of(HOLD, new SettingRecord("1", Set.of("1"))), Map.of(), Map.of());
    TestFiles.write(
        state().of(CLUSTER).resolve("loans.json"),
        StoredFormat.LOANS.write(StoredLoans.of(later, 1)));
    assertThat(
            open(copy("plan"), state(), CLUSTER).records().load().borrowed().get(HOLD).original())
        .isEqualTo("3");
  }

  @Test
  void aDefaultStateFolderThatCannotBeWrittenIsOnlyWarnedOf() {
    Path blocked = TestFiles.write(folder.resolve("file"), "").resolve("state");
    Path plan = copy("plan");
    finish(open(plan, new StateFolder(blocked, false), CLUSTER));
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("Cannot write to the state folder " + blocked);
    assertThat(TestFiles.read(plan.resolve("run.json"))).contains("rollback");
    assertThatThrownBy(() -> open(plan, new StateFolder(blocked, true), CLUSTER))
        .isInstanceOf(InputException.class);
    Path zip = TestFiles.zip(plan, "", folder.resolve("plan.zip"));
    assertThatThrownBy(() -> open(zip, new StateFolder(blocked, false), CLUSTER))
        .as("with no place for a record at all")
        .hasMessageContaining("cannot write to the state folder");
  }

  @Test
  void onlyOldAndFinishedRecordsArePruned() throws IOException {
    Path cluster = state().of(CLUSTER);
    String finished = TestFiles.read(SAMPLE.resolve("run.json"));
    Map<String, String> records =
        Map.of(
            "old",
            finished,
            "recent",
            finished,
            "claimed",
            finished,
            "damaged",
            "{",
            "undone",
            TestFiles.read(SAMPLE.resolve("../../v2/run.json")));
    Instant now = Instant.now();
    for (var each : records.entrySet()) {
      Path file =
          TestFiles.write(cluster.resolve(idOf(each.getKey()) + "/run.json"), each.getValue());
      TestFiles.write(file.resolveSibling("journal.jsonl"), "");
      Files.setLastModifiedTime(
          file,
          FileTime.from(now.minus(Duration.ofDays(each.getKey().equals("recent") ? 89 : 91))));
    }
    StateFolder.prune(cluster, idOf("claimed")::equals, now);
    assertThat(cluster.toFile().list())
        .containsExactlyInAnyOrder(
            idOf("recent"), idOf("claimed"), idOf("damaged"), idOf("undone"));
  }

  private static String idOf(String name) {
    return "%064x".formatted(name.hashCode());
  }

  @Test
  void aLedgerThatIsLostIsRebuiltFromEveryPlansRecord() {
    TestFiles.write(
        state().of(CLUSTER).resolve(idOf("other") + "/run.json"),
        TestFiles.read(SAMPLE.resolve("../../v2/run.json")));
    Path plan = copy("plan");
    TestFiles.delete(plan.resolve("run.json"));
    assertThat(open(plan, state(), CLUSTER).records().load().borrowed()).containsKey(HOLD);
    PlanNeeds other = state().loans(CLUSTER).plans().get(idOf("other"));
    assertThat(other.name()).isEqualTo("/plans/rf3");
    assertThat(other.moves())
        .containsExactlyInAnyOrder(new PartitionId("orders", 0), new PartitionId("orders", 1));
  }

  @Test
  void aFreshCopyOfTheFirstReleasesRecordRedoesNoTopicAndAZipKeepsItsTopicIds() {
    Path plan = copy("plan");
    Path home = state().of(CLUSTER).resolve(PlanFolder.manifest(plan).id());
    TestFiles.write(
        home.resolve("run.json"),
        TestFiles.read(SAMPLE.resolve("../../v2/run.json")).replace("1798000000000", "1"));
    assertThat(open(plan, state(), CLUSTER).records().load().undone()).containsExactly("orders");

    TestFiles.delete(plan.resolve("run.json"));
    Path zip = TestFiles.zip(plan, "", folder.resolve("plan.zip"));
    assertThat(open(zip, state(), CLUSTER).records().load().run().topics().get("orders").id())
        .isNotNull();
    assertThat(open(plan, state(), CLUSTER).records().load().run().topics().get("orders").id())
        .isNull();
  }

  @Test
  void aJournalThatWasCutShortGoesOnInANewLine() {
    Path plan = copy("plan");
    TestFiles.write(plan.resolve("journal.jsonl"), "{\"time\":\"20");
    Journal journal = new Journal(open(plan, state(), CLUSTER).places(), Clock.SYSTEM);
    journal.append("start", new SettingRecord(null, Set.of()));
    List<String> lines = TestFiles.read(plan.resolve("journal.jsonl")).lines().toList();
    assertThat(lines).hasSize(2).startsWith("{\"time\":\"20");
    assertThat(CommandResult.parse(lines.get(1)).get("event").asText()).isEqualTo("start");
  }

  @Test
  void aJournalThatCannotBeWrittenIsWarnedOfOnce() throws IOException {
    Path plan = copy("plan");
    Journal journal = new Journal(open(plan, state(), CLUSTER).places(), Clock.SYSTEM);
    Files.createDirectory(plan.resolve("journal.jsonl"));
    journal.append("start", new SettingRecord(null, Set.of()));
    journal.append("end", new SettingRecord(null, Set.of()));
    assertThat(warnings).hasSize(1);
  }
}
