package kafkarf.plan.placement;

/**
 * The load of the fullest broker, and a load that no plan can beat.
 *
 * @param shareOfDisk whether they are shares of a disk, from 0 to 1, and not bytes
 */
public record ByteBalance(double fullest, double lowerBound, boolean shareOfDisk) {
  public double percentAboveBound() {
    return lowerBound <= 0 ? 0 : Math.max(0, 100 * (fullest / lowerBound - 1));
  }
}
