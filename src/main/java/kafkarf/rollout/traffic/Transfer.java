package kafkarf.rollout.traffic;

import java.util.List;
import kafkarf.model.PartitionId;

/**
 * What the copies of one partition ask of their links.
 *
 * @param writes the bytes a second that are written to it
 * @param grows whether its log keeps all of them, so that waiting makes the copy longer
 * @param leaderUnlisted whether its leader sends it unthrottled, for the sake of an old follower
 */
public record Transfer(
    PartitionId id,
    boolean inFlight,
    long writes,
    boolean grows,
    boolean leaderUnlisted,
    List<Charge> charges) {
  /**
   * Its part on one link.
   *
   * @param copies the new replicas that are catching up over the link
   * @param inSync the replicas in sync whose fetches Kafka charges to the link as well, though it
   *     never delays them
   * @param backlog the bytes that the copies lack
   */
  public record Charge(Link link, int copies, int inSync, long backlog) {}

  /** The bytes a second that it takes of a link just to keep up. */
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
