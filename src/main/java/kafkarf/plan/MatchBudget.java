package kafkarf.plan;

/**
 * Limits the work of matching regular expressions against all topic names to a few seconds, so that
 * a runaway pattern cannot hang a command.
 */
final class MatchBudget {
  private long left = 400_000_000;

  /**
   * Counts {@code steps} of pattern matching against the limit, and returns false once the limit is
   * passed.
   */
  boolean spend(int steps) {
    left -= steps;
    return left >= 0;
  }
}
