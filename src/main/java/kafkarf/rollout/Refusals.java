package kafkarf.rollout;

import java.util.Map;
import java.util.Set;
import kafkarf.plan.guard.Violation;

/**
 * What the cluster has said that it will not let a run change, and that the run does without.
 *
 * @param unclean the topics that it will not turn unclean elections off for
 * @param lists the topics whose throttled-replicas lists, and so whose notes, cannot be written
 */
public record Refusals(Map<String, Violation> unclean, Set<String> lists) {}
