package kafkarf.plan.placement;

import java.util.Arrays;

/**
 * Evens out the brokers' counts of replicas or leaderships within a range of partitions. Each step
 * is one swap, which gives one replica or leadership to another broker.
 */
final class SwapLeveller extends LoadLeveller {

  /**
   * How many more replicas are searched for a better one to move, after finding one that could move
   * but had better stay ({@link Slots#isSecondChoice}).
   */
  private static final int LOOK_AHEAD = 2_000;

  private final Slots slots;
  private final Swaps swaps;
  private int firstSlot;
  private int endSlot;
  private int cursor;

  SwapLeveller(Slots slots, Swaps swaps) {
    super(slots.brokers.size());
    this.slots = slots;
    this.swaps = swaps;
  }

  /**
   * Limits the levelling to the partitions from {@code first} up to {@code end}, and works out
   * afresh which brokers can hand one of their replicas or leaderships to which others.
   */
  void open(int first, int end) {
    for (int b = BrokerBits.next(sources, 0); b >= 0; b = BrokerBits.next(sources, b + 1)) {
      clearRow(b);
    }
    Arrays.fill(sources, 0);
    firstSlot = slots.start[first];
    endSlot = slots.start[end];
    cursor = firstSlot;
    for (int p = first; p < end; p++) {
      addEdges(p);
    }
  }

  private void addEdges(int p) {
    for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
      BrokerBits.set(sources, 0, slots.broker[s]);
      swaps.addSwaps(s, edges, slots.broker[s] * words);
    }
  }

  @Override
  int find(int from, int to) {
    int found = NO_STEP;
    // Going on from the last find keeps a long run of steps from rereading the same slots.
    for (int left = endSlot - firstSlot; left > 0; left--) {
      cursor = cursor + 1 == endSlot ? firstSlot : cursor + 1;
      if (slots.broker[cursor] == from && slots.isFree(cursor) && swaps.canSwap(cursor, to)) {
        if (!slots.isSecondChoice(cursor)) {
          return cursor;
        }
        found = cursor;
        left = Math.min(left, LOOK_AHEAD);
      }
    }
    if (found != NO_STEP) {
      return found;
    }
    clearRow(from);
    for (int s = firstSlot; s < endSlot; s++) {
      if (slots.broker[s] == from && slots.isFree(s)) {
        swaps.addSwaps(s, edges, from * words);
      }
    }
    return NO_STEP;
  }

  @Override
  void take(int slot, int from, int to) {
    slots.broker[slot] = to;
    addEdges(slots.partitionOf[slot]);
  }
}
