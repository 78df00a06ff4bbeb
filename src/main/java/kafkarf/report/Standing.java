package kafkarf.report;

import java.util.List;
import kafkarf.rollout.status.Assessment;

/**
 * The current status of a plan, as {@code kafka-rf status} gives it, for inclusion in a report.
 *
 * @param state the plan's state in a few words
 * @param running whether a process is known to be running the plan
 * @param source the name of the cluster or file that was looked at
 * @param lines the details that status prints
 * @param json the JSON output of status
 */
public record Standing(
    Assessment assessment,
    String state,
    boolean running,
    String source,
    List<String> lines,
    Object json) {}
