package kafkarf.rollout;

import java.util.Set;
import kafkarf.model.Plan;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.status.Assessment;

/**
 * Works out how a run changes the plan's stored {@link PlanGoal}, when the run starts and after its
 * last check.
 */
final class GoalSteps {
  private GoalSteps() {}

  /**
   * Works out the goal to store as a run starts: whether the plan is now being executed, rolled
   * back or cancelled, and for which topics. {@code found} is the state in which the run finds the
   * plan.
   */
  static PlanGoal atStart(Plan plan, Assessment found) {
    Direction direction = found.direction();
    if (found.options().steers() || direction.goal() == Direction.Goal.CLEANUP) {
      return found.records().goal();
    }
    PlanGoal goal = Direction.goalAsSeen(plan, found.records(), found.seen());
    if (!direction.submitsMoves()) {
      return goal.after(new PlanGoal.Cancelled());
    }
    if (direction.topics().isEmpty()) {
      return goal.after(new PlanGoal.Started(direction.isBack(), found.hasChangesLeft()));
    }
    return goal.after(
        new PlanGoal.StartedPart(direction.isBack(), direction.topics(), plan.topics().keySet()));
  }

  static PlanGoal atEnd(Plan plan, Assessment lastCheck) {
    PlanGoal goal = lastCheck.records().goal();
    Direction direction = lastCheck.direction();
    if (lastCheck.options().steers() || !direction.submitsMoves() || !lastCheck.hasArrived()) {
      return goal;
    }
    goal = goal.after(new PlanGoal.Reached(direction.topics()));
    if (direction.topics().isEmpty()) {
      return goal;
    }
    // The named topics may have been the last ones that the whole plan was waiting for.
    boolean wholeArrived = lastCheck.ofWhole(plan, goal).hasArrived();
    return wholeArrived ? goal.after(new PlanGoal.Reached(Set.of())) : goal;
  }
}
