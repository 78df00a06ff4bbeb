package kafkarf.plan.placement;

/** The brokers that may take over each free slot. */
interface Swaps {
  boolean canSwap(int slot, int to);

  /** Adds every broker for which {@link #canSwap} holds to a row of bits. */
  void addSwaps(int slot, long[] rows, int row);
}
