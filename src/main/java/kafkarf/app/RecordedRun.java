package kafkarf.app;

import java.util.function.Supplier;
import kafkarf.rollout.records.PlanGoal;
import org.jspecify.annotations.Nullable;

/**
 * A run as the state folder has it.
 *
 * @param path that of its plan, as it was last run
 * @param savedAt when its record was last saved, in milliseconds since 1970; 0 if that is unknown
 * @param title names its change; null if its plan is gone, damaged or has been replaced
 * @param plan opens the plan; null if that is gone, damaged or has been replaced
 * @param stop asks its runner to stop, and waits a while for that
 */
public record RecordedRun(
    String id,
    String path,
    boolean running,
    PlanGoal goal,
    long savedAt,
    Supplier<@Nullable String> title,
    Supplier<@Nullable PlanStore> plan,
    Runnable stop) {}
