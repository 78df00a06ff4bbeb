package kafkarf.app;

import java.util.function.Supplier;
import kafkarf.rollout.records.PlanGoal;
import org.jspecify.annotations.Nullable;

/**
 * A run as the state folder has it.
 *
 * @param path that of its plan, as it was last run
 * @param plan opens the plan; null if that is gone, damaged or has been replaced
 * @param stop asks its runner to stop, and waits a while for that
 */
public record RecordedRun(
    String id,
    String path,
    boolean running,
    PlanGoal goal,
    Supplier<@Nullable PlanStore> plan,
    Runnable stop) {}
