package kafkarf.plan.placement;

/**
 * Says which brokers may take over a free slot, that is, a replica or leadership whose broker is
 * still to be chosen.
 */
interface Swaps {
  boolean canSwap(int slot, int to);

  /**
   * Adds every broker that may take over this replica or leadership ({@link #canSwap}) to the bit
   * set that starts at {@code rows[row]}.
   */
  void addSwaps(int slot, long[] rows, int row);
}
