package kafkarf.report;

import java.util.List;
import kafkarf.rollout.status.Assessment;

/**
 * What status says of a plan.
 *
 * @param state in a few words
 * @param running whether a process is known to be running it
 * @param source what was looked at
 * @param json the same as {@code lines}, as data
 */
public record Standing(
    Assessment assessment,
    String state,
    boolean running,
    String source,
    List<String> lines,
    Object json) {}
