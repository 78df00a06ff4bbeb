package kafkarf.app;

import kafkarf.message.Notice;
import kafkarf.run.Runner;

/**
 * The person or script that runs a command: approves the change, and is told of its warnings and
 * progress.
 */
public interface Operator extends Runner.Listener {
  void warn(Notice warning);

  void tell(String message);

  /** Shows the preview, and says whether to go ahead. */
  boolean approve(Preview preview);

  /** Called once the command has been approved, so that its journal can start. */
  default void begin(Preview preview) {}
}
