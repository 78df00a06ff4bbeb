package kafkarf.plan.placement;

/**
 * Operations on sets of brokers that are stored as rows of bits in a long array. A {@code row}
 * argument is the offset of the row's first word. One array holds many rows, which {@code BitSet}
 * cannot do: the planner has a row for each broker of each topic.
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

  /**
   * Returns the first broker at or after {@code start} in the set, or -1. The array must hold just
   * this one set.
   */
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

  /**
   * Whether every broker of {@code set}, an array that holds just one set, is also in the given
   * row.
   */
  static boolean isWithin(long[] set, long[] rows, int row) {
    for (int w = 0; w < set.length; w++) {
      if ((set[w] & ~rows[row + w]) != 0) {
        return false;
      }
    }
    return true;
  }
}
