package kafkarf.store;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import kafkarf.app.ClusterChecking;
import kafkarf.app.RecordedRun;
import kafkarf.format.stored.PlanManifest;
import kafkarf.message.InputException;
import kafkarf.report.Title;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.state.Direction;
import org.jspecify.annotations.Nullable;

/**
 * Lists the runs that the state folder records for a cluster, and the settings that they have yet
 * to put back. It serves commands that look at a whole cluster and not at one plan.
 *
 * @param open opens a plan by its path
 */
public record RecordedRuns(StateFolder state, RunPlaces.Use use, Function<Path, PlanArgument> open)
    implements ClusterChecking.State {
  /**
   * Reads which settings runs have borrowed from the cluster and must put back. If loans.json is
   * damaged, a command that undoes, such as rollback or cancel, goes on with what each plan's
   * run.json lists.
   */
  @Override
  public Loans loans(@Nullable String clusterId) {
    try {
      return state.loans(clusterId);
    } catch (InputException damaged) {
      if (use != RunPlaces.Use.UNDO) {
        throw damaged;
      }
      return StateFolder.rebuilt(state.of(clusterId));
    }
  }

  @Override
  public List<RecordedRun> runs(@Nullable String clusterId) {
    List<RecordedRun> runs = new ArrayList<>();
    StateFolder.latestFirst(state.of(clusterId))
        .forEach(
            (home, saved) -> {
              String id = String.valueOf(home.getFileName());
              String path = requireNonNullElse(saved.path(), home.toString());

              runs.add(
                  new RecordedRun(
                      id,
                      path,
                      StateFolder.isRunning(home),
                      saved.record().goal(),
                      saved.at(),
                      () -> titleAt(path, id),
                      () -> planAt(path, id),
                      () -> stop(home)));
            });
    return runs;
  }

  private @Nullable PlanArgument planAt(String path, String id) {
    try {
      PlanArgument plan = open.apply(Path.of(path));
      return plan.id().equals(id) ? plan : null;
    } catch (InputException goneOrDamaged) {
      return null;
    }
  }

  /**
   * Returns the title of the plan at a path, or null if the plan with this id is no longer there.
   * Only plan.json is read, since a plan can be large.
   */
  private static @Nullable String titleAt(String path, String id) {
    try {
      PlanManifest manifest = PlanFolder.manifest(PlanArgument.folderOf(Path.of(path)));
      if (!manifest.id().equals(id)) {
        return null;
      }
      return manifest.request() == null ? "A reassignment file" : Title.of(manifest.request());
    } catch (InputException goneOrDamaged) {
      return null;
    }
  }

  private static void stop(Path home) {
    try (RunLock lock = new RunLock(home)) {
      lock.takeOver(Direction.Goal.CANCEL);
    }
  }
}
