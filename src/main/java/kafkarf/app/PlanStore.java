package kafkarf.app;

import java.util.Map;
import kafkarf.model.Assignment;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.run.RunStore;
import org.jspecify.annotations.Nullable;

/**
 * Gives access to the plan that the operator named, and to the records of its runs. That is a saved
 * plan, a bare reassignment file (one passed in place of a plan folder), or such a file with the
 * plan that an earlier run saved for it.
 */
public interface PlanStore {
  /**
   * The plan folder that a reassignment file belongs to, where the operator named a file inside
   * such a folder.
   *
   * @param running whether a process is running that folder's plan
   * @param undoesFile whether the file is one of the folder's rollback files, and the folder's plan
   *     can be rolled back itself
   */
  record Parent(String folder, boolean running, boolean undoesFile) {}

  String name();

  /** Where the plan is saved, or would be. */
  String folder();

  @Nullable Plan savedPlan();

  /**
   * The request that the saved plan was made for; null if the plan comes from a bare reassignment
   * file.
   */
  @Nullable PlanRequest request();

  @Nullable Assignment file();

  @Nullable Parent parent();

  /**
   * Saves the plan made for a bare reassignment file, replacing a saved plan that changes nothing.
   * Returns false if the same plan was there already.
   */
  boolean save(Proposal proposal);

  /** Throws if {@link #save} would have no place to write to. */
  default void requireSavable() {}

  RunStore records();

  /**
   * The plans that have run on the cluster since this plan did, by their paths, the latest first.
   */
  default Map<String, Plan> laterPlans() {
    return Map.of();
  }
}
