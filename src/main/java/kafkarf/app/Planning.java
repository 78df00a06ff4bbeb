package kafkarf.app;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.plan.PlanWarnings;
import kafkarf.plan.Planner;
import kafkarf.plan.Proposal;
import kafkarf.plan.Staging;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.rollout.traffic.TrafficMeter;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;

/**
 * Makes the plan for a bare reassignment file, and forecasts how long a plan's copies will take.
 */
public final class Planning {
  private Planning() {}

  /** Makes a plan, with stages and warnings, from the moves in a bare reassignment file. */
  static Proposal ofMoves(ClusterState cluster, List<Move> moves) {
    Proposal proposal =
        Planner.ofMoves(
            cluster, moves, PlacementRules.DEFAULT, Staging.DEFAULT.stages(cluster, moves));
    return proposal.withWarnings(new PlanWarnings(cluster, proposal).ofChange().all());
  }

  /**
   * Measures the producers' writes on the live cluster, and forecasts how long a plan's copies
   * would take at the given throttle.
   */
  public static Forecast forecast(Plan plan, long throttle, Cluster cluster, Clock clock) {
    Limits limits = new Steering(false, throttle, null, null, null).over(Limits.DEFAULT);
    TrafficMeter traffic = new TrafficMeter();
    RunOptions options = RunOptions.toTheEnd(Direction.FORWARD, limits, Set.of(), 0);
    Function<Observation, Preflight> preflight =
        seen -> new Preflight(plan, Records.NONE, options, seen, traffic);
    return preflight
        .apply(
            new ClusterReader(cluster, clock)
                .measure(
                    plan, Records.NONE, traffic, first -> preflight.apply(first).needsWriteRates()))
        .forecast();
  }
}
