package kafkarf.plan;

/**
 * Limits the work of matching regular expressions against all topic names to a few seconds, so that
 * a runaway pattern cannot hang a command.
 */
final class MatchBudget {
  private long left = 400_000_000;

  /** Takes steps from the budget, and returns false once the budget is used up. */
  boolean spend(int steps) {
    left -= steps;
    return left >= 0;
  }
}
