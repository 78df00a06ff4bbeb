package kafkarf.message;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong, or worth knowing. Warnings, findings and the risks in a runbook are all
 * made of these.
 *
 * @param name stable, for scripts; {@link Problem} has the names
 * @param fact what is so. It names no flag, so that it also suits somebody who only approves
 * @param cure what the operator can do about it; null if there is nothing to do
 */
public record Notice(String name, Weight weight, String fact, @Nullable String cure) {
  /** Who needs to read a warning, and how prominently. */
  public enum Weight {
    /** It is about what was typed, or about this machine. A runbook leaves it out. */
    LOCAL,
    /** A runbook lists it, and a preview gives it one line. */
    ROUTINE,
    /** It bears on data or on writes. A preview prints all of it, next to the question. */
    GRAVE
  }

  public boolean is(Problem problem) {
    return name.equals(problem.id());
  }

  /** The fact and then the cure. */
  public String text() {
    return Words.and(fact, cure);
  }

  public static List<String> texts(Collection<Notice> notices) {
    return notices.stream().map(Notice::text).toList();
  }

  /** The same notice, with the topics or brokers that it is about in front. */
  public Notice about(Collection<?> subjects) {
    return new Notice(name, weight, Words.some(subjects) + ": " + fact, cure);
  }
}
