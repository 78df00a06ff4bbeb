package kafkarf.plan.placement;

/**
 * How well a plan balances bytes: the load of the fullest broker, and a lower bound on that load
 * which no plan can beat.
 *
 * @param shareOfDisk whether both loads are shares of a disk, from 0 to 1, and not bytes
 */
public record ByteBalance(double fullest, double lowerBound, boolean shareOfDisk) {
  public double percentAboveBound() {
    return lowerBound <= 0 ? 0 : Math.max(0, 100 * (fullest / lowerBound - 1));
  }
}
