package kafkarf.plan.placement;

/**
 * Sets of brokers as rows of bits inside a long array. One array holds many rows, which {@code
 * BitSet} cannot do: the planner has a row for each broker of each topic.
 */
final class BrokerBits {
  private BrokerBits() {}

  static int words(int brokers) {
    return (brokers + 63) >>> 6;
  }

  static boolean has(long[] rows, int row, int broker) {
    return (rows[row + (broker >>> 6)] & (1L << broker)) != 0;
  }

  static void set(long[] rows, int row, int broker) {
    rows[row + (broker >>> 6)] |= 1L << broker;
  }

  static void clear(long[] rows, int row, int broker) {
    rows[row + (broker >>> 6)] &= ~(1L << broker);
  }

  static void or(long[] into, int row, long[] from, int fromRow, int words) {
    for (int w = 0; w < words; w++) {
      into[row + w] |= from[fromRow + w];
    }
  }

  static boolean isEmpty(long[] rows, int row, int words) {
    for (int w = 0; w < words; w++) {
      if (rows[row + w] != 0) {
        return false;
      }
    }
    return true;
  }

  /** The first member at or after {@code start} of a set that fills its array, or -1. */
  static int next(long[] set, int start) {
    long skip = -1L << start;
    for (int w = start >>> 6; w < set.length; w++) {
      if ((set[w] & skip) != 0) {
        return w * 64 + Long.numberOfTrailingZeros(set[w] & skip);
      }
      skip = -1L;
    }
    return -1;
  }

  /** Whether a row has every member of a set that fills its array. */
  static boolean isWithin(long[] set, long[] rows, int row) {
    for (int w = 0; w < set.length; w++) {
      if ((set[w] & ~rows[row + w]) != 0) {
        return false;
      }
    }
    return true;
  }
}
