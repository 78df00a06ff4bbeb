package kafkarf.plan.placement;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.model.Broker;
import kafkarf.model.Replicas;
import kafkarf.plan.guard.DiskBudget;

/**
 * The operator's choices for placement: what to even out, which replicas may move, and which
 * brokers may get replicas or lead.
 *
 * @param brokerList where new replicas may go; empty means anywhere
 * @param maxDiskPercent how full a broker that gains bytes may get, where its capacity is known
 * @param replacedBrokers the brokers that every selected replica has to leave
 */
public record PlacementRules(
    Balance balance,
    Movable movable,
    Set<Integer> brokerList,
    Set<Integer> excludedBrokers,
    int maxDiskPercent,
    Set<Integer> replacedBrokers,
    LeaderRules leaders) {
  public static final PlacementRules DEFAULT =
      new PlacementRules(
          Balance.TOPIC,
          Movable.NONE,
          Set.of(),
          Set.of(),
          DiskBudget.DEFAULT_PERCENT,
          Set.of(),
          LeaderRules.NONE);

  /**
   * What placement evens out across brokers, after spreading replicas over racks: the replica
   * counts of each topic and then of the cluster, only those of the cluster, or the bytes.
   */
  public enum Balance {
    TOPIC,
    CLUSTER,
    BYTES
  }

  /** Which existing replicas may move, besides those on brokers that are being replaced. */
  public enum Movable {
    NONE,
    /** Followers may move, for a better spread over racks. */
    FOR_RACKS,
    /** Any replica that is up may move, for the spread over racks or to make the brokers even. */
    ALL;

    public static Movable of(boolean fixRacks, boolean rebalance) {
      return rebalance ? ALL : fixRacks ? FOR_RACKS : NONE;
    }
  }

  /** Whether existing replicas move for the best spread over racks. */
  public boolean fixRacks() {
    return movable != Movable.NONE;
  }

  public boolean rebalance() {
    return movable == Movable.ALL;
  }

  /**
   * Whether preferred leaders are to be evened out across brokers, so that any replica that is up
   * may become the preferred leader. A rebalance implies this.
   */
  public boolean balanceLeaders() {
    return leaders.balanced() || rebalance();
  }

  /** Whether a broker that was demoted earlier gets leaderships again. */
  public boolean restoresLeaders() {
    return balanceLeaders() || !leaders.racks().isEmpty();
  }

  /**
   * Whether the operator has asked for preferred leaders to be chosen: by balancing them, by a
   * rebalance, by demoting brokers or by naming leader racks.
   */
  public boolean choosesLeaders() {
    return rebalance() || !leaders.equals(LeaderRules.NONE);
  }

  /** Whether these rules can change a replica list even where the replication factor stays. */
  public boolean changesLists() {
    return fixRacks() || choosesLeaders() || !replacedBrokers.isEmpty();
  }

  /** Whether the operator wants replicas on this broker. */
  public boolean wants(int broker) {
    return (brokerList.isEmpty() || brokerList.contains(broker))
        && !excludedBrokers.contains(broker)
        && !replacedBrokers.contains(broker);
  }

  public boolean mayReceive(Broker broker) {
    return broker.up() && !broker.cordoned() && wants(broker.id());
  }

  /** The replicas of a list that are not to be replaced. */
  public Replicas staying(Replicas list) {
    return replacedBrokers.isEmpty() ? list : list.filter(id -> !replacedBrokers.contains(id));
  }

  public PlacementRules alsoReplacing(Collection<Integer> brokers) {
    Set<Integer> all = new TreeSet<>(replacedBrokers);
    all.addAll(brokers);
    return new PlacementRules(
        balance, movable, brokerList, excludedBrokers, maxDiskPercent, all, leaders);
  }

  public PlacementRules alsoExcluding(Collection<Integer> brokers) {
    Set<Integer> all = new TreeSet<>(excludedBrokers);
    all.addAll(brokers);
    return new PlacementRules(
        balance, movable, brokerList, all, maxDiskPercent, replacedBrokers, leaders);
  }

  public PlacementRules with(Balance even, Movable moving) {
    return new PlacementRules(
        even, moving, brokerList, excludedBrokers, maxDiskPercent, replacedBrokers, leaders);
  }

  public PlacementRules with(LeaderRules who) {
    return new PlacementRules(
        balance, movable, brokerList, excludedBrokers, maxDiskPercent, replacedBrokers, who);
  }

  public PlacementRules rebalancing() {
    return with(balance, Movable.ALL);
  }

  public PlacementRules balancingLeaders(boolean balanced) {
    return with(new LeaderRules(balanced, leaders.demoted(), leaders.racks()));
  }

  public PlacementRules withDisksUpTo(int percent) {
    return new PlacementRules(
        balance, movable, brokerList, excludedBrokers, percent, replacedBrokers, leaders);
  }
}
