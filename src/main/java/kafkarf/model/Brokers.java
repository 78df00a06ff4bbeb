package kafkarf.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's brokers in id order. Brokers and racks also get dense numbers from zero, so that
 * arrays can stand in for maps however large the ids are.
 */
public final class Brokers {
  /** Far above any real cluster. The planner keeps a table of brokers by brokers. */
  public static final int MAX_SIZE = 10_000;

  private final List<Broker> all;
  private final List<String> rackNames;
  private final int[] rackNumbers;
  private final int[] ids;
  private final boolean anyDown;

  /** An open-addressed table of index + 1: this look-up runs several times for every replica. */
  private final int[] table;

  public Brokers(Collection<Broker> brokers) {
    if (brokers.size() > MAX_SIZE) {
      throw new InputException(
          "the input names " + brokers.size() + " brokers; the limit is " + MAX_SIZE + ".",
          "Check that it describes one Kafka cluster.");
    }
    SortedMap<Integer, Broker> byId = new TreeMap<>();
    SortedSet<String> racks = new TreeSet<>();
    for (Broker broker : brokers) {
      if (byId.put(broker.id(), broker) != null) {
        throw new IllegalArgumentException("broker " + broker.id() + " is listed twice");
      }
      if (broker.rack() != null) {
        racks.add(broker.rack());
      }
    }
    all = List.copyOf(byId.values());
    anyDown = !all.stream().allMatch(Broker::up);
    rackNames = List.copyOf(racks);
    ids = new int[all.size()];
    rackNumbers = new int[all.size()];
    table = new int[Integer.highestOneBit(all.size() + 1) * 8];
    int unnamed = rackNames.size();
    for (int i = 0; i < ids.length; i++) {
      String rack = all.get(i).rack();
      ids[i] = all.get(i).id();
      if (!racks.isEmpty()) {
        rackNumbers[i] = rack == null ? unnamed++ : Collections.binarySearch(rackNames, rack);
      }
      table[slotOf(ids[i])] = i + 1;
    }
  }

  private int slotOf(int id) {
    int slot = ((id * 0x9E3779B1) >>> 12) & (table.length - 1);
    while (table[slot] != 0 && ids[table[slot] - 1] != id) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }

  public List<Broker> all() {
    return all;
  }

  public int size() {
    return ids.length;
  }

  /** The broker's dense number, or -1 if there is no such broker. */
  public int indexOf(int id) {
    return table[slotOf(id)] - 1;
  }

  public int idAt(int index) {
    return ids[index];
  }

  public Broker at(int index) {
    return all.get(index);
  }

  public boolean contains(int id) {
    return indexOf(id) >= 0;
  }

  /** Those that are down. Unlike {@link #allUp}, it takes any list: an unknown broker is down. */
  public Replicas down(Replicas list) {
    for (int i = 0; i < list.size(); i++) {
      if (!isUp(list.get(i))) {
        return list.filter(id -> !isUp(id));
      }
    }
    return Replicas.NONE;
  }

  public boolean isUp(int id) {
    return contains(id) && at(indexOf(id)).up();
  }

  /** Those that are up, in a list of these brokers. */
  public Replicas live(Replicas list) {
    return anyDown ? list.filter(this::isUp) : list;
  }

  /** Whether a list of these brokers has none that is down. */
  public boolean allUp(Replicas list) {
    return live(list).size() == list.size();
  }

  public List<Integer> ids(Predicate<Broker> which) {
    return all.stream().filter(which).map(Broker::id).toList();
  }

  /** Those of the ids that no broker has. */
  public List<Integer> unknown(Collection<Integer> given) {
    return given.stream().filter(id -> !contains(id)).distinct().toList();
  }

  public List<String> rackNames() {
    return rackNames;
  }

  /**
   * The rack's dense number. With no racks known all share one; else a broker without a rack is
   * alone in one.
   */
  public int rackAt(int index) {
    return rackNumbers[index];
  }

  /** One more than the highest rack number. */
  public int rackCount() {
    return Arrays.stream(rackNumbers).max().orElse(0) + 1;
  }

  public int rackOf(int id) {
    return rackNumbers[indexOf(id)];
  }

  /** The sum of squares of replicas per rack: the lower, the better they are spread. */
  public int rackSkew(Replicas replicas) {
    int skew = replicas.size();
    for (int i = 1; i < replicas.size(); i++) {
      int rack = rackOf(replicas.get(i));
      for (int j = 0; j < i; j++) {
        skew += rackOf(replicas.get(j)) == rack ? 2 : 0;
      }
    }
    return skew;
  }

  /** The least skew of each list length, from 0 to the number of usable brokers. */
  public int[] leastRackSkews(Predicate<Broker> usable) {
    int[] held = new int[rackCount()];
    int[] costs = new int[size() + 1];
    int next = 1;
    for (int i = 0; i < size(); i++) {
      if (usable.test(at(i))) {
        costs[next++] = 2 * held[rackNumbers[i]]++ + 1;
      }
    }
    int[] least = Arrays.copyOf(costs, next);
    Arrays.sort(least);
    for (int i = 1; i < least.length; i++) {
      least[i] += least[i - 1];
    }
    return least;
  }

  /**
   * Whether no list of the same length is better spread, given the result of {@link
   * #leastRackSkews}.
   */
  public boolean isBestSpread(Replicas replicas, int[] leastSkews) {
    return replicas.size() >= leastSkews.length
        || rackSkew(replicas) <= leastSkews[replicas.size()];
  }

  /** The same brokers with these too, as down: before Kafka 4, a cluster does not list those. */
  public Brokers including(Collection<Integer> more) {
    return new Brokers(
        Stream.concat(all.stream(), unknown(more).stream().map(id -> Broker.of(id, null, false)))
            .toList());
  }

  public Brokers map(UnaryOperator<Broker> change) {
    return new Brokers(all.stream().map(change).toList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Brokers brokers && all.equals(brokers.all);
  }

  @Override
  public int hashCode() {
    return all.hashCode();
  }

  @Override
  public String toString() {
    return all.toString();
  }

  /** Refuses ids that the operator gave, in {@code where}, and that the cluster does not have. */
  public void require(Collection<Integer> given, String where) {
    List<Integer> unknown = unknown(given);
    if (!unknown.isEmpty()) {
      throw new InputException(
          "the cluster has no " + Words.brokers(unknown) + ".",
          "It has %s. Check %s.".formatted(Words.brokers(ids(any -> true)), where));
    }
  }
}
