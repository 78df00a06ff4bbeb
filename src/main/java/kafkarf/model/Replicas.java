package kafkarf.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered list of distinct broker ids: a replica list, an ISR, or part of one. */
public final class Replicas {
  public static final Replicas NONE = new Replicas(new int[0]);

  /**
   * The most brokers that a list may have, far above any real replication factor. The limit bounds
   * the work that is done for each pair of brokers in a list.
   */
  public static final int MAX_SIZE = 1000;

  private final int[] ids;

  private Replicas(int[] ids) {
    this.ids = ids;
  }

  public static Replicas of(int... ids) {
    return firstOf(ids, ids.length);
  }

  public static Replicas of(Collection<Integer> ids) {
    return of(ids.stream().mapToInt(Integer::intValue).toArray());
  }

  /** Creates a list from a copy of the first {@code size} ids of a buffer. */
  public static Replicas firstOf(int[] buffer, int size) {
    if (size > MAX_SIZE) {
      throw new IllegalArgumentException("a list has more than " + MAX_SIZE + " brokers");
    }
    for (int i = 0; i < size; i++) {
      if (buffer[i] < 0) {
        throw new IllegalArgumentException("broker id " + buffer[i] + " is negative");
      }
      for (int j = 0; j < i; j++) {
        if (buffer[i] == buffer[j]) {
          throw new IllegalArgumentException("broker " + buffer[i] + " is listed twice");
        }
      }
    }
    return size == 0 ? NONE : new Replicas(Arrays.copyOf(buffer, size));
  }

  public int size() {
    return ids.length;
  }

  public boolean isEmpty() {
    return ids.length == 0;
  }

  public int get(int position) {
    return ids[position];
  }

  /** The preferred leader, when this is a replica list. */
  public int first() {
    return ids[0];
  }

  public boolean contains(int broker) {
    for (int id : ids) {
      if (id == broker) {
        return true;
      }
    }
    return false;
  }

  /** How many of these brokers are also in {@code other}. */
  public int countIn(Replicas other) {
    int shared = 0;
    for (int id : ids) {
      shared += other.contains(id) ? 1 : 0;
    }
    return shared;
  }

  public boolean containsAll(Replicas other) {
    return other.countIn(this) == other.size();
  }

  public boolean sameBrokers(Replicas other) {
    return size() == other.size() && containsAll(other);
  }

  public boolean startsWith(Replicas head) {
    return head.size() <= size() && Arrays.equals(ids, 0, head.size(), head.ids, 0, head.size());
  }

  public Replicas filter(IntPredicate keep) {
    int[] kept = new int[ids.length];
    int size = 0;
    for (int id : ids) {
      if (keep.test(id)) {
        kept[size++] = id;
      }
    }
    return size == ids.length ? this : firstOf(kept, size);
  }

  public Replicas minus(Replicas other) {
    return select(other, false);
  }

  public Replicas within(Replicas other) {
    return select(other, true);
  }

  /**
   * Keeps the brokers that are in {@code other} if {@code shared} is true, and otherwise the
   * brokers that are not. This runs for every partition and mostly keeps all or none, so those two
   * cases allocate nothing.
   */
  private Replicas select(Replicas other, boolean shared) {
    int kept = shared ? countIn(other) : size() - countIn(other);
    if (kept == size()) {
      return this;
    }
    return kept == 0 ? NONE : filter(id -> other.contains(id) == shared);
  }

  /** This list, followed by the brokers of {@code other} that it lacks. */
  public Replicas plus(Replicas other) {
    Replicas extra = other.minus(this);
    int[] all = Arrays.copyOf(ids, size() + extra.size());
    System.arraycopy(extra.ids, 0, all, size(), extra.size());
    return new Replicas(all);
  }

  public IntStream stream() {
    return Arrays.stream(ids);
  }

  public void addTo(Collection<Integer> brokers) {
    for (int id : ids) {
      brokers.add(id);
    }
  }

  public List<Integer> toList() {
    Integer[] boxed = new Integer[ids.length];
    for (int i = 0; i < ids.length; i++) {
      boxed[i] = ids[i];
    }
    return List.of(boxed);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Replicas replicas && Arrays.equals(ids, replicas.ids);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(ids);
  }

  @Override
  public String toString() {
    return Arrays.toString(ids).replace(" ", "");
  }
}
