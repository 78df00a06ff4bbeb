package kafkarf.plan;

/**
 * The steps that matching some patterns against every topic may take in all: a few seconds' worth.
 */
final class MatchBudget {
  private long left = 400_000_000;

  /** False once it is used up. */
  boolean spend(int steps) {
    left -= steps;
    return left >= 0;
  }
}
