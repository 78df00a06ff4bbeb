package kafkarf.rollout;

import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.state.Observation;

/**
 * One observation of the cluster, with all that a run works out from it before judging any
 * partition.
 *
 * @param phase the run's phase at the time of the observation
 * @param isLastCheck whether the observation is the check of the whole plan that a run ends on,
 *     made once its writes have had time to show
 * @param surplus the copies to cancel for now, so that other copies which share a broker's throttle
 *     can catch up
 */
record Look(
    Observation seen,
    Phase phase,
    boolean isLastCheck,
    Surroundings around,
    CopyDisks.Room room,
    LastingMinIsrs.Steps minIsrs,
    Set<PartitionId> surplus) {}
