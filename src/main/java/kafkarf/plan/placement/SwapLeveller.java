package kafkarf.plan.placement;

import java.util.Arrays;

/** Evens out a range of partitions. Each step is one swap: a new replica goes to another broker. */
final class SwapLeveller extends LoadLeveller {
  /** Keeps the load that is being levelled. */
  interface LoadKeeper {
    void move(int from, int to);
  }

  private final ReplicaSlots slots;
  private final LoadKeeper loads;
  private boolean changed;
  private int firstSlot;
  private int endSlot;
  private int cursor;

  SwapLeveller(ReplicaSlots slots, LoadKeeper loads) {
    super(slots.brokers.size());
    this.slots = slots;
    this.loads = loads;
  }

  /** Whether a swap has been made since {@link #open}. */
  boolean changed() {
    return changed;
  }

  /** Turns to the partitions from {@code first} up to {@code end}, with exact edges. */
  void open(int first, int end) {
    for (int b = BrokerBits.next(sources, 0); b >= 0; b = BrokerBits.next(sources, b + 1)) {
      clearRow(b);
    }
    Arrays.fill(sources, 0);
    firstSlot = slots.start[first];
    endSlot = slots.start[end];
    cursor = firstSlot;
    changed = false;
    for (int p = first; p < end; p++) {
      addEdges(p);
    }
  }

  private void addEdges(int p) {
    for (int s = slots.firstFree[p]; s < slots.start[p + 1]; s++) {
      BrokerBits.set(sources, 0, slots.broker[s]);
      slots.addSwaps(s, edges, slots.broker[s] * words);
    }
  }

  @Override
  int find(int from, int to) {
    // Going on from the last find keeps a long run of steps from rereading the same slots.
    for (int left = endSlot - firstSlot; left > 0; left--) {
      cursor = cursor + 1 == endSlot ? firstSlot : cursor + 1;
      if (slots.broker[cursor] == from && slots.isFree(cursor) && slots.canSwap(cursor, to)) {
        return cursor;
      }
    }
    clearRow(from);
    for (int s = firstSlot; s < endSlot; s++) {
      if (slots.broker[s] == from && slots.isFree(s)) {
        slots.addSwaps(s, edges, from * words);
      }
    }
    return NO_STEP;
  }

  @Override
  void take(int slot, int from, int to) {
    slots.broker[slot] = to;
    loads.move(from, to);
    changed = true;
    addEdges(slots.partitionOf[slot]);
  }
}
