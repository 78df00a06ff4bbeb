package kafkarf.rollout.traffic;

import java.util.Map;
import java.util.Set;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Stall;
import org.jspecify.annotations.Nullable;

/**
 * The bytes a second that each {@link Link} (a broker's outgoing or incoming traffic) has available
 * for a plan's copies.
 *
 * @param throttle the rate of every link that is not in {@code rates}
 * @param theirs the links whose rate somebody else has set, and that the run's throttle does not
 *     change
 * @param shared the bytes a second that the replicas in other people's throttled-replicas lists
 *     take of each link
 * @param speed the most that any link has been seen to carry, if that is well under its rate; else
 *     {@link #UNLIMITED}
 */
public record Quotas(
    long throttle, Map<Link, Long> rates, Set<Link> theirs, Map<Link, Long> shared, long speed) {
  static final long UNLIMITED = Long.MAX_VALUE / 4;

  /**
   * The share of a broker's throttled bandwidth that producers' writes may take if a copy is still
   * to catch up. Kafka keeps to a rate only roughly, so writes above this share leave nothing to
   * catch up with.
   */
  static final double USABLE = 0.9;

  long rate(Link link) {
    return rates.getOrDefault(link, throttle == Limits.NO_THROTTLE ? UNLIMITED : throttle);
  }

  /**
   * The bytes a second that a broker may send, or receive, for the plan: its throttle rate, less
   * what other people's throttled replicas take.
   */
  long capacity(Link link) {
    return rate(link) >= UNLIMITED ? UNLIMITED : rate(link) - sharedOn(link);
  }

  long sharedOn(Link link) {
    return shared.getOrDefault(link, 0L);
  }

  /**
   * The bytes a second that a broker can be expected to send, or receive, for the plan: what its
   * throttle leaves, or the measured speed if that is lower.
   */
  long expected(Link link) {
    return Math.min(capacity(link), speed);
  }

  /**
   * Finds a link (a broker's outgoing or incoming traffic) whose throttle is too low for a
   * partition's copy to catch up with producers' writes, even with no other copy running. Returns
   * null if there is none.
   */
  @Nullable Link outgrownBy(Transfer transfer) {
    for (Transfer.Charge charge : transfer.charges()) {
      if (charge.copies() > 0 && transfer.load(charge) > USABLE * capacity(charge.link())) {
        return charge.link();
      }
    }
    return null;
  }

  Stall.Cause causeOn(Link link) {
    return theirs.contains(link) ? Stall.Cause.OUTGROWS_THEIR_RATE : Stall.Cause.OUTGROWS_THROTTLE;
  }
}
