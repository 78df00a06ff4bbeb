package kafkarf.app;

import kafkarf.message.Notice;
import kafkarf.run.Runner;

/** Whoever follows a change, and agrees to it. */
public interface Operator extends Runner.Listener {
  void warn(Notice warning);

  void tell(String message);

  /** Shows the preview, and says whether to go ahead. */
  boolean approve(Preview preview);

  /** The command goes ahead, so its journal starts. */
  default void begin(Preview preview) {}
}
