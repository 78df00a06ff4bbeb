package kafkarf.rollout;

import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.state.Observation;

/**
 * One observation, with all that a run has worked out from it before it judges any partition.
 *
 * @param phase the run's, at the time of the observation
 * @param isLastCheck whether it covers the whole plan, at a time when no read can be stale
 * @param surplus the copies to cancel for now, because they jam a link
 */
record Look(
    Observation seen,
    Phase phase,
    boolean isLastCheck,
    Surroundings around,
    CopyDisks.Room room,
    LastingMinIsrs.Steps minIsrs,
    Set<PartitionId> surplus) {}
