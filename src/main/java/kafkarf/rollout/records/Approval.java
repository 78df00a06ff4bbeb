package kafkarf.rollout.records;

/**
 * What a plan was made with, and so what its runs are held to.
 *
 * @param limits those of its first run, unless the operator gives others
 */
public record Approval(Limits limits) {
  /** A bare reassignment file was made with nothing. */
  public static final Approval OF_A_FILE = new Approval(Limits.DEFAULT);
}
