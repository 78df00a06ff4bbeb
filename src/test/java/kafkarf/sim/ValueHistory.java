package kafkarf.sim;

import java.util.TreeMap;

/** A value and its recent past, for serving stale reads. */
final class ValueHistory<T> {
  private static final long KEPT = 2 * Scenario.MOST_LAG;

  private final TreeMap<Long, T> values = new TreeMap<>();

  ValueHistory(T initial) {
    values.put(Long.MIN_VALUE, initial);
  }

  void put(long time, T value) {
    values.put(time, value);
    values.headMap(values.floorKey(time - KEPT)).clear();
  }

  T at(long time) {
    return values.floorEntry(time).getValue();
  }

  T latest() {
    return values.lastEntry().getValue();
  }
}
