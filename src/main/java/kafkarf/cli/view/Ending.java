package kafkarf.cli.view;

import kafkarf.rollout.state.ExitCause;
import org.jspecify.annotations.Nullable;

/**
 * How a command ends.
 *
 * @param cause null if it is done, or has failed
 */
public record Ending(int exitCode, @Nullable ExitCause cause) {}
