package kafkarf.rollout.records;

import kafkarf.plan.guard.RackGuard;

/**
 * What a plan was made with, and so what its runs are held to.
 *
 * @param limits those of its first run, unless the operator gives others
 */
public record Approval(Limits limits, RackGuard racks) {
  public static final Approval NONE = new Approval(Limits.DEFAULT, RackGuard.OFF);
  public static final Approval OF_A_FILE = new Approval(Limits.DEFAULT, RackGuard.FOR_A_FILE);
}
