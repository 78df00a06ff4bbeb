package kafkarf.sim;

import java.util.Set;
import kafkarf.app.Adjusting;
import kafkarf.app.ChangeRequest;
import kafkarf.app.Changing;
import kafkarf.app.Cleaning;
import kafkarf.app.Operator;
import kafkarf.app.PlanStore;
import kafkarf.app.StatusChecking;
import kafkarf.app.StatusResult;
import kafkarf.model.Assignment;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Steering;
import kafkarf.rollout.state.StopReason;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.RunControl;
import kafkarf.run.RunStore;
import kafkarf.run.Signals;

/** A saved plan that nobody else is running, for the use cases to work on. */
record MemoryPlan(Plan savedPlan, RunStore records, Signals signals)
    implements PlanStore, RunControl {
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
  public boolean isHeld() {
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

  Adjusting.Outcome steer(Steering steering, Cluster cluster, Clock clock, Operator operator) {
    return new Adjusting(this, this, () -> cluster, clock, operator).run(steering);
  }

  RunResult change(ChangeRequest request, Cluster cluster, Clock clock, Operator operator) {
    return outcomeOf(request, cluster, clock, operator).result();
  }

  Changing.Outcome outcomeOf(
      ChangeRequest request, Cluster cluster, Clock clock, Operator operator) {
    return new Changing(this, this, () -> cluster, clock, operator).run(request);
  }

  Changing.Outcome cleanUp(Set<Integer> gone, Cluster cluster, Clock clock, Operator operator) {
    return new Cleaning(this, this, () -> cluster, clock, operator).run(gone, Set.of()).run();
  }

  StatusResult status(SimCluster cluster) {
    return new StatusChecking(this, this, () -> cluster, cluster)
        .check(Set.of(Guard.CHANGED_RATES), null);
  }
}
