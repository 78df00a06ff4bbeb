package kafkarf.rollout;

import java.util.Map;
import java.util.Set;
import kafkarf.plan.guard.Violation;

/**
 * The topic settings that the cluster has refused to let a run change, and that the run does
 * without.
 *
 * @param unclean the topics whose unclean elections cannot be turned off
 * @param lists the topics whose throttled-replicas lists, which also carry a run's note of original
 *     settings, cannot be written
 */
public record Refusals(Map<String, Violation> unclean, Set<String> lists) {}
