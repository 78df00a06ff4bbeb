package kafkarf.rollout.traffic;

import java.util.List;
import kafkarf.model.PartitionId;

/**
 * The load that copying one partition puts on each {@link Link} that it uses: the leader's outgoing
 * traffic, and each new replica's incoming traffic.
 *
 * @param writes the bytes a second that producers write to the partition
 * @param grows whether the log keeps all that is written, so that waiting makes the copy longer
 * @param leaderUnlisted whether the partition stays off the leader's throttled-replicas list, so
 *     that a lagging old follower can catch up. The leader then sends it unthrottled.
 */
public record Transfer(
    PartitionId id,
    boolean inFlight,
    long writes,
    boolean grows,
    boolean leaderUnlisted,
    List<Charge> charges) {
  /**
   * The part of a transfer that counts against one link's throttle.
   *
   * @param copies how many new replicas are catching up over the link
   * @param inSync how many in-sync replicas have their fetches charged to the link as well, though
   *     Kafka never delays them
   * @param backlog the bytes that the new replicas still lack
   */
  public record Charge(Link link, int copies, int inSync, long backlog) {}

  /**
   * The bytes a second that the partition takes of one link just to keep up with producers' writes.
   */
  long load(Charge charge) {
    return writes * (charge.copies() + charge.inSync());
  }

  long backlog() {
    return charges.stream().filter(c -> c.link().sending()).mapToLong(Charge::backlog).sum();
  }

  boolean sharesALinkWith(Transfer other) {
    return charges.stream()
        .anyMatch(c -> other.charges.stream().anyMatch(o -> o.link().equals(c.link())));
  }
}
