package kafkarf.app;

import kafkarf.message.Notice;
import kafkarf.run.Runner;

/** Whoever follows a change, and agrees to it. */
public interface Operator extends Runner.Watcher {
  void warn(Notice warning);

  void note(String note);

  /** Shows the preview, and says whether to go ahead. */
  boolean approve(Preview preview);

  /** The command goes ahead, so its journal starts. */
  default void begin(Preview preview) {}
}
