package kafkarf.message;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message to the operator about something that is wrong or worth knowing. Warnings, audit
 * findings and the risks in a runbook are all notices.
 *
 * @param name a stable name for scripts; {@link Problem} has the names
 * @param fact what is the case. It names no flag, so that it also suits somebody who only approves
 *     the change
 * @param cure what the operator can do about it; null if there is nothing to do
 */
public record Notice(String name, Weight weight, String fact, @Nullable String cure) {
  /** Who needs to read a warning, and how prominently. */
  public enum Weight {
    /** The warning is about the command line or this machine. A runbook leaves it out. */
    LOCAL,
    /** An ordinary warning. A runbook lists it, and the preview before a run gives it one line. */
    ROUTINE,
    /**
     * The warning is about a risk to data or to writes. The preview before a run prints it in full,
     * next to the request for confirmation.
     */
    GRAVE
  }

  public boolean is(Problem problem) {
    return name.equals(problem.id());
  }

  /** Returns the notice as it is printed: the fact, followed by the cure if there is one. */
  public String text() {
    return Words.and(fact, cure);
  }

  public static List<String> texts(Collection<Notice> notices) {
    return notices.stream().map(Notice::text).toList();
  }

  /**
   * Returns a copy whose fact starts with the topics or brokers that it is about, as in "orders,
   * logs: ...".
   */
  public Notice about(Collection<?> subjects) {
    return new Notice(name, weight, Words.some(subjects) + ": " + fact, cure);
  }
}
