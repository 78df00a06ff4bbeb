package kafkarf.plan.placement;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.model.Broker;
import kafkarf.model.Replicas;
import kafkarf.plan.guard.DiskBudget;

/**
 * How replicas are placed.
 *
 * @param brokerList where new replicas may go; empty means anywhere
 * @param maxDiskPercent how full a broker that gains bytes may get, where its capacity is known
 * @param replacedBrokers those that every replica has to leave
 * @param balanceLeaders whether any replica that is up may become the preferred leader
 */
public record PlacementRules(
    Balance balance,
    boolean fixRacks,
    Set<Integer> brokerList,
    Set<Integer> excludedBrokers,
    int maxDiskPercent,
    Set<Integer> replacedBrokers,
    boolean balanceLeaders) {
  public static final PlacementRules DEFAULT =
      new PlacementRules(Balance.TOPIC, false, Set.of(), Set.of(), DiskBudget.DEFAULT_PERCENT);

  public PlacementRules(
      Balance balance,
      boolean fixRacks,
      Set<Integer> brokerList,
      Set<Integer> excludedBrokers,
      int maxDiskPercent) {
    this(balance, fixRacks, brokerList, excludedBrokers, maxDiskPercent, Set.of(), false);
  }

  /** What is made even once the rack spread is settled. */
  public enum Balance {
    TOPIC,
    CLUSTER,
    BYTES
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
        balance, fixRacks, brokerList, excludedBrokers, maxDiskPercent, all, balanceLeaders);
  }

  public PlacementRules balancingLeaders(boolean balanced) {
    return new PlacementRules(
        balance, fixRacks, brokerList, excludedBrokers, maxDiskPercent, replacedBrokers, balanced);
  }

  public PlacementRules withDisksUpTo(int percent) {
    return new PlacementRules(
        balance, fixRacks, brokerList, excludedBrokers, percent, replacedBrokers, balanceLeaders);
  }
}
