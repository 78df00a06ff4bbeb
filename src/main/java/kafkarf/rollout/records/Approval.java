package kafkarf.rollout.records;

import kafkarf.model.RackRules;
import kafkarf.plan.guard.RackGuard;

/**
 * What a plan was made with, and so what its runs are held to.
 *
 * @param limits those of its first run, unless the operator gives others
 * @param told what the operator said of the brokers' racks
 */
public record Approval(Limits limits, RackGuard racks, RackRules told) {
  public static final Approval NONE = new Approval(Limits.DEFAULT, RackGuard.OFF, RackRules.NONE);
  public static final Approval OF_A_FILE =
      new Approval(Limits.DEFAULT, RackGuard.FOR_A_FILE, RackRules.NONE);
}
