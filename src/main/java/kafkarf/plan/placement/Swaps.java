package kafkarf.plan.placement;

/**
 * Says which brokers may take over a free slot, that is, a replica or leadership whose broker is
 * still to be chosen.
 */
interface Swaps {
  boolean canSwap(int slot, int to);

  /** Adds every broker for which {@link #canSwap} holds to a row of bits. */
  void addSwaps(int slot, long[] rows, int row);
}
