package kafkarf.plan;

import java.util.Set;
import kafkarf.model.Broker;

/**
 * How replicas are placed.
 *
 * @param brokerList where new replicas may go; empty means anywhere
 * @param maxDiskPercent how full a broker that gains bytes may get, where its capacity is known
 */
public record Rules(
    Balance balance,
    boolean fixRacks,
    Set<Integer> brokerList,
    Set<Integer> excludedBrokers,
    int maxDiskPercent) {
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
