package kafkarf.plan.placement;

/** The brokers that may take over each free slot. */
interface Swaps {
  boolean canSwap(int slot, int to);

  /** Adds every broker for which {@link #canSwap} holds to a row of bits. */
  void addSwaps(int slot, long[] rows, int row);

  /** Whether another slot that can make the same swap would be a better choice. */
  default boolean isSecondChoice(int slot) {
    return false;
  }
}
