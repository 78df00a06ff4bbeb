package kafkarf.plan.placement;

import java.util.Set;
import kafkarf.model.Broker;
import kafkarf.plan.guard.DiskBudget;

/**
 * How replicas are placed.
 *
 * @param brokerList where new replicas may go; empty means anywhere
 * @param maxDiskPercent how full a broker that gains bytes may get, where its capacity is known
 */
public record PlacementRules(
    Balance balance,
    boolean fixRacks,
    Set<Integer> brokerList,
    Set<Integer> excludedBrokers,
    int maxDiskPercent) {
  public static final PlacementRules DEFAULT =
      new PlacementRules(Balance.TOPIC, false, Set.of(), Set.of(), DiskBudget.DEFAULT_PERCENT);

  /** What is made even once the rack spread is settled. */
  public enum Balance {
    TOPIC,
    CLUSTER,
    BYTES
  }

  /** Whether the operator wants replicas on this broker. */
  public boolean wants(int broker) {
    return (brokerList.isEmpty() || brokerList.contains(broker))
        && !excludedBrokers.contains(broker);
  }

  public boolean mayReceive(Broker broker) {
    return broker.up() && wants(broker.id());
  }
}
