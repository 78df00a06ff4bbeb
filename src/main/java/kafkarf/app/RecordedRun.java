package kafkarf.app;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A run as the state folder has it.
 *
 * @param path that of its plan, as it was last run
 * @param finished whether it got the whole plan to its target, or back
 * @param plan opens the plan; null if that is gone, damaged or has been replaced
 * @param stop asks its runner to stop, and waits a while for that
 */
public record RecordedRun(
    String id,
    String path,
    boolean running,
    boolean finished,
    Supplier<@Nullable PlanStore> plan,
    Runnable stop) {}
