package kafkarf.rollout.records;

import kafkarf.model.RackRules;
import kafkarf.plan.guard.RackGuard;

/**
 * The limits and rack rules that a plan was made with, and that its runs have to keep to.
 *
 * @param limits the limits for the plan's first run, unless the operator gives others
 * @param racks checks the plan's moves against the live brokers' racks before a run
 * @param told what the operator said about the brokers' racks
 */
public record Approval(Limits limits, RackGuard racks, RackRules told) {
  public static final Approval NONE = new Approval(Limits.DEFAULT, RackGuard.OFF, RackRules.NONE);

  /** The defaults for a plain reassignment file, which carries no limits or rack rules. */
  public static final Approval OF_A_FILE =
      new Approval(Limits.DEFAULT, RackGuard.FOR_A_FILE, RackRules.NONE);
}
