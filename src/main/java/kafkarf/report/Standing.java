package kafkarf.report;

import java.util.List;
import kafkarf.rollout.status.Assessment;
import org.jspecify.annotations.Nullable;

/**
 * What status says of a plan.
 *
 * @param untouched whether every partition and min ISR is as it was before the plan
 * @param state in a word or two
 * @param running whether a process is known to be running it
 * @param superseded whether a later plan has moved its partitions
 * @param next the command that status advises
 * @param source what was looked at
 * @param json the same as data
 */
public record Standing(
    Assessment assessment,
    boolean untouched,
    String state,
    boolean running,
    boolean superseded,
    @Nullable String next,
    String source,
    List<String> lines,
    Object json) {
  boolean inForce() {
    return !assessment.direction().isBack()
        && (assessment.isOnlyDegraded()
            || (assessment.isSettled() && assessment.shortfalls().isEmpty()));
  }
}
