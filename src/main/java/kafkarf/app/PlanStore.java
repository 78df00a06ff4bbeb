package kafkarf.app;

import java.util.Map;
import kafkarf.model.Assignment;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.run.RunStore;
import org.jspecify.annotations.Nullable;

/**
 * A plan as the operator named it: a saved one, a bare reassignment file, or a file and its plan.
 */
public interface PlanStore {
  /**
   * The plan that a bare file was written as part of.
   *
   * @param undoesFile whether the file is one of its rollback files, and it can be rolled back
   *     itself
   */
  record Parent(String folder, boolean running, boolean undoesFile) {}

  String name();

  /** Where the plan is saved, or would be. */
  String folder();

  @Nullable Plan savedPlan();

  /** What the saved plan was asked to do; null for that of a bare file. */
  @Nullable PlanRequest request();

  @Nullable Assignment file();

  @Nullable Parent parent();

  /**
   * Saves a bare file's plan, in place of one that changes nothing. False if it was there already.
   */
  boolean save(Proposal proposal);

  /** Throws if {@link #save} would have no place to write to. */
  default void requireSavable() {}

  RunStore records();

  /**
   * The plans that have run on the cluster since this one did, by their paths, the latest first.
   */
  default Map<String, Plan> laterPlans() {
    return Map.of();
  }
}
