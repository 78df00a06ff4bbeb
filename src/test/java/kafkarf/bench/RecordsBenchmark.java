package kafkarf.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.cli.view.PlanWording;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredRun;
import kafkarf.lab.TestFiles;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.run.Clock;
import kafkarf.store.PlanArgument;
import kafkarf.store.RunLocks;
import kafkarf.store.RunPlaces;
import kafkarf.store.StateFolder;

/**
 * What the records of finished plans add to a run: the time for its first step to load, prune and
 * save.
 */
final class RecordsBenchmark {
  private static final Path SAMPLE =
      Path.of(System.getProperty("project.root"), "src/test/resources/formats/v1/plan");
  private static final String CLUSTER = "kQ3xVd0sRmO1h7cLw2Ya9g";

  private RecordsBenchmark() {}

  static void run() {
    Benchmark.header("finished plans in the state folder", "a run's first load and save, ms");
    String finished =
        StoredFormat.RUN.write(
            StoredRun.of(
                new RunRecord(
                    PlanGoal.NOT_STARTED.after(new PlanGoal.Reached(Set.of())),
                    Limits.DEFAULT,
                    CLUSTER,
                    Map.of(),
                    Map.of(),
                    Set.of()),
                1L,
                "plan"));
    for (int plans : List.of(0, 1000)) {
      Path folder = TestFiles.temporaryFolder();
      Path plan = TestFiles.copy(SAMPLE, folder.resolve("plan"));
      for (int i = 0; i < plans; i++) {
        TestFiles.write(folder.resolve("%s/%064x/run.json".formatted(CLUSTER, i)), finished);
      }
      Benchmark.row(plans, 1000 * Benchmark.median(21, () -> firstStep(plan, folder)));
      TestFiles.delete(folder);
    }
  }

  private static double firstStep(Path folder, Path state) {
    PlanArgument plan =
        PlanArgument.open(
            folder,
            PlanWording::of,
            new StateFolder(state, true),
            RunPlaces.Use.RUN,
            warning -> {});
    try (RunLocks locks = new RunLocks(plan.places(), Clock.SYSTEM)) {
      return Benchmark.seconds(
          () -> {
            plan.records().attach(CLUSTER);
            assertThat(locks.acquire()).isTrue();
            Records records = plan.records().load();
            plan.records().save(records.run(), records.loans());
          });
    }
  }
}
