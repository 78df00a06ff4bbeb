package kafkarf.sim;

import java.util.Set;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Operator;
import kafkarf.app.Outcome;
import kafkarf.app.PlanStatus;
import kafkarf.app.PlanStore;
import kafkarf.app.Session;
import kafkarf.app.StatusChecking;
import kafkarf.model.Assignment;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.MemoryStore;
import kafkarf.run.RunControl;
import kafkarf.run.RunStore;
import kafkarf.run.Signals;

/** A saved plan that nobody else is running, for the use cases to work on. */
public record MemoryPlan(Plan savedPlan, RunStore records, Signals signals)
    implements PlanStore, RunControl {
  /** Executes a plan with the default limits, and no records. */
  public static RunResult execute(Plan plan, Cluster cluster, Clock clock, Operator operator) {
    return new MemoryPlan(plan, new MemoryStore(Records.NONE), Signals.NONE)
        .change(
            ChangeRequest.toTheEnd(Direction.FORWARD, last -> last, Set.of(), 600_000),
            cluster,
            clock,
            operator);
  }

  @Override
  public String name() {
    return "plan";
  }

  @Override
  public String folder() {
    return "plan";
  }

  @Override
  public PlanRequest request() {
    return null;
  }

  @Override
  public Assignment file() {
    return null;
  }

  @Override
  public Parent parent() {
    return null;
  }

  @Override
  public boolean save(Proposal proposal) {
    throw new UnsupportedOperationException("it is saved already");
  }

  @Override
  public boolean isLocked() {
    return false;
  }

  @Override
  public boolean acquire() {
    return true;
  }

  @Override
  public boolean takeOver(Direction.Goal goal) {
    return true;
  }

  @Override
  public StopReason stopRequest() {
    return signals.stopRequest();
  }

  @Override
  public Steering steering() {
    return signals.steering();
  }

  @Override
  public boolean steer(Steering steering) {
    throw new UnsupportedOperationException("there is no other runner");
  }

  Outcome perform(Session.Job job, Cluster cluster, Clock clock, Operator operator) {
    return Session.perform(job, this, this, () -> cluster, clock, operator);
  }

  RunResult change(ChangeRequest request, Cluster cluster, Clock clock, Operator operator) {
    return perform(new Changing(request), cluster, clock, operator).run();
  }

  PlanStatus status(SimCluster cluster) {
    return status(cluster, Set.of(Guard.CHANGED_RATES));
  }

  PlanStatus status(SimCluster cluster, Set<Guard> accepted) {
    return new StatusChecking(this, this::isLocked, cluster).check(() -> cluster, accepted, null);
  }
}
