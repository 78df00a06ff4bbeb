package kafkarf.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's brokers in id order. Each broker also has an <em>index</em>, its position in that
 * order from zero, so that arrays can be used in place of maps however large the ids are.
 */
public final class Brokers {
  /**
   * The most brokers that are accepted, far more than any real cluster has. There is a limit
   * because the planner keeps a table with an entry for every pair of brokers.
   */
  public static final int MAX_SIZE = 10_000;

  private final List<Broker> all;
  private final Racks racks;
  private final int[] ids;
  private final boolean anyDown;

  /**
   * An open-addressed hash table from broker id to index + 1, with 0 for an empty slot. It is used
   * in place of a map because the look-up runs several times for every replica.
   */
  private final int[] table;

  public Brokers(Collection<Broker> brokers) {
    this(brokers, null);
  }

  Brokers(Collection<Broker> brokers, @Nullable Pattern rackLevels) {
    if (brokers.size() > MAX_SIZE) {
      throw new InputException(
          "the input names " + brokers.size() + " brokers; the limit is " + MAX_SIZE + ".",
          "Check that it describes one Kafka cluster.");
    }
    SortedMap<Integer, Broker> byId = new TreeMap<>();
    for (Broker broker : brokers) {
      if (byId.put(broker.id(), broker) != null) {
        throw new IllegalArgumentException("broker " + broker.id() + " is listed twice");
      }
    }
    all = List.copyOf(byId.values());
    anyDown = !all.stream().allMatch(Broker::up);
    racks = new Racks(all, rackLevels);
    ids = new int[all.size()];
    table = new int[Integer.highestOneBit(all.size() + 1) * 8];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = all.get(i).id();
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

  /** The position of the broker with this id in {@link #all}, or -1 if there is no such broker. */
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

  /**
   * The brokers of a list that are down. Unlike {@link #allUp}, this allows for ids that the
   * cluster does not have, and counts them as down.
   */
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

  /** The brokers of a list that are up. The list must name only brokers of this cluster. */
  public Replicas live(Replicas list) {
    return anyDown ? list.filter(this::isUp) : list;
  }

  /** Whether every broker of a list is up. The list must name only brokers of this cluster. */
  public boolean allUp(Replicas list) {
    return live(list).size() == list.size();
  }

  public List<Integer> ids(Predicate<Broker> which) {
    return all.stream().filter(which).map(Broker::id).toList();
  }

  /** The given ids that belong to no broker of this cluster. */
  public List<Integer> unknown(Collection<Integer> given) {
    return given.stream().filter(id -> !contains(id)).distinct().toList();
  }

  public Racks racks() {
    return racks;
  }

  /**
   * The ids of the brokers in the named racks or sites. Throws {@link InputException} for a name
   * that is neither.
   */
  public List<Integer> in(Collection<String> places) {
    racks.require(places);
    return ids(broker -> places.stream().anyMatch(place -> racks.isIn(broker.rack(), place)));
  }

  /**
   * Scores how unevenly a replica list is spread over sites and racks; lower is better. The score
   * adds up {@link Racks#closeness} over all pairs of replicas. Lists of one length rank as they
   * would by the sum of the squares of their replica counts per site, and then per rack.
   */
  public long rackSkew(Replicas replicas) {
    long skew = 0;
    for (int i = 1; i < replicas.size(); i++) {
      int broker = indexOf(replicas.get(i));
      for (int j = 0; j < i; j++) {
        skew += racks.closeness(broker, indexOf(replicas.get(j)));
      }
    }
    return skew;
  }

  /**
   * Counts a list's replicas in each rack or site that it uses at one {@link Racks} level, largest
   * count first. Two replicas in one rack and one in another give [2, 1].
   */
  public int[] perDomain(Replicas replicas, int level) {
    int[] domains = new int[replicas.size()];
    int[] held = new int[replicas.size()];
    int used = 0;
    for (int i = 0; i < replicas.size(); i++) {
      domains[used] = racks.domainAt(level, indexOf(replicas.get(i)));
      int at = 0;
      while (domains[at] != domains[used]) {
        at++;
      }
      used = Math.max(used, at + 1);
      int domain = domains[at];
      int now = held[at] + 1;
      for (; at > 0 && held[at - 1] < now; at--) {
        held[at] = held[at - 1];
        domains[at] = domains[at - 1];
      }
      held[at] = now;
      domains[at] = domain;
    }
    return used == held.length ? held : Arrays.copyOf(held, used);
  }

  /**
   * Returns these brokers plus a broker marked as down for each given id that is missing. Before
   * Kafka 4, a cluster does not list the brokers that are down.
   */
  public Brokers including(Collection<Integer> more) {
    return new Brokers(
        Stream.concat(all.stream(), unknown(more).stream().map(id -> Broker.of(id, null, false)))
            .toList(),
        racks.form());
  }

  public Brokers map(UnaryOperator<Broker> change) {
    return new Brokers(all.stream().map(change).toList(), racks.form());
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

  /**
   * Throws {@link InputException} if the operator gave a broker id that the cluster does not have.
   *
   * @param where names the input that the ids came from, for the error message
   */
  public void require(Collection<Integer> given, String where) {
    List<Integer> unknown = unknown(given);
    if (!unknown.isEmpty()) {
      throw new InputException(
          "the cluster has no " + Words.brokers(unknown) + ".",
          "It has %s. Check %s.".formatted(Words.brokers(ids(any -> true)), where));
    }
  }
}
