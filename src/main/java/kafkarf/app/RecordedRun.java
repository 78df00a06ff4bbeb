package kafkarf.app;

import java.util.function.Supplier;
import kafkarf.rollout.records.PlanGoal;
import org.jspecify.annotations.Nullable;

/**
 * One plan's run, as it is recorded in the state folder.
 *
 * @param path the path by which the plan was last run
 * @param savedAt when the record was last saved, in milliseconds since 1970; 0 if that is unknown
 * @param title gives the title of the change; null if the plan is gone, damaged or has been
 *     replaced
 * @param plan opens the plan; null in the same cases
 * @param stop asks the process that is running the plan to stop, and waits a while for it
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
