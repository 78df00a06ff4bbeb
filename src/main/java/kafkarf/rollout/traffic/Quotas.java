package kafkarf.rollout.traffic;

import java.util.Map;
import java.util.Set;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Stall;
import org.jspecify.annotations.Nullable;

/**
 * The bytes a second that each link has for a plan's copies.
 *
 * @param throttle the rate of every link that is not in {@code rates}
 * @param theirs the links whose rate somebody else has set, and that no throttle of ours changes
 * @param shared what other people's throttled-replicas lists take of each link
 * @param speed the most that any link has been seen to carry, if that is well under its rate; else
 *     {@link #UNLIMITED}
 */
public record Quotas(
    long throttle, Map<Link, Long> rates, Set<Link> theirs, Map<Link, Long> shared, long speed) {
  static final long UNLIMITED = Long.MAX_VALUE / 4;

  /**
   * Kafka keeps to a rate only roughly, so writes past this share of it leave nothing to catch up
   * with.
   */
  static final double USABLE = 0.9;

  long rate(Link link) {
    return rates.getOrDefault(link, throttle == Limits.NO_THROTTLE ? UNLIMITED : throttle);
  }

  /** What the link's rate leaves for the plan. */
  long capacity(Link link) {
    return rate(link) >= UNLIMITED ? UNLIMITED : rate(link) - sharedOn(link);
  }

  long sharedOn(Link link) {
    return shared.getOrDefault(link, 0L);
  }

  /** What the link can be expected to carry for the plan. */
  long expected(Link link) {
    return Math.min(capacity(link), speed);
  }

  /** A link on which the partition could not catch up even alone, or null. */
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
