package kafkarf.rollout.traffic;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import kafkarf.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the load that some partitions' copies put on each {@link Link} (a broker's outgoing or
 * incoming traffic), and says whether there is room for another copy.
 *
 * <p>Whatever is written to a partition while it is copied has to be sent as well, so the fewer
 * busy partitions are in flight, the more of the throttle goes to catching up. The copies on a link
 * share it about equally, so each is counted as if it had the highest write rate among them.
 */
final class LinkLoads {
  /**
   * The share of a link's capacity that producers' writes may take when more than two partitions
   * are copied over it.
   */
  static final double USUAL_SHARE = 0.1;

  /**
   * The share of a link's capacity that writes may take when two partitions are copied over it. It
   * is higher than usual to let a second partition start, because a link with only one is idle
   * whenever that copy waits for the broker at its other end.
   */
  static final double SHARE_OF_TWO = 0.3;

  /** The factor by which a copy may take longer than its rate suggests. */
  private static final double MARGIN = 1.2;

  /** The time that is set aside for a run to end after its last copy. */
  private static final long CLOSING_MILLIS = 4_000;

  private static final class Sum {
    int partitions;
    int copies;
    long backlog;
    long load;
    long inSyncLoad;
    long hottest;
    boolean unlisted;
  }

  private static final Sum IDLE = new Sum();

  private final Map<Link, Sum> sums = new HashMap<>();

  /**
   * Adds a partition's replication traffic to the totals of its links (each a broker's outgoing or
   * incoming traffic). If the partition is not {@code copying}, as when a broker is down, only the
   * fetches of its in-sync replicas count.
   */
  void add(Transfer transfer, boolean copying) {
    for (Transfer.Charge charge : transfer.charges()) {
      Sum sum = sums.computeIfAbsent(charge.link(), link -> new Sum());
      sum.inSyncLoad += transfer.writes() * charge.inSync();
      sum.load += transfer.writes() * charge.inSync();
      if (copying && charge.copies() > 0) {
        sum.partitions++;
        sum.copies += charge.copies();
        sum.backlog += charge.backlog();
        sum.load += transfer.writes() * charge.copies();
        sum.hottest = Math.max(sum.hottest, transfer.writes());
        sum.unlisted |= transfer.leaderUnlisted() && charge.link().sending();
      }
    }
  }

  long load(Link link) {
    return sums.getOrDefault(link, IDLE).load;
  }

  /**
   * Finds a link of a transfer whose total load is above {@code share} of its capacity, or returns
   * null. The transfer must have been added.
   */
  @Nullable Link overloaded(Transfer transfer, Quotas quotas, double share) {
    return transfer.charges().stream()
        .filter(charge -> charge.copies() > 0)
        .map(Transfer.Charge::link)
        .filter(link -> load(link) > share * quotas.capacity(link))
        .findFirst()
        .orElse(null);
  }

  boolean hasRoom(Transfer transfer, Quotas quotas) {
    return onEachLink(
        transfer,
        (charge, sum) -> {
          long capacity = quotas.capacity(charge.link());
          if (sum.partitions == 0 || capacity == Quotas.UNLIMITED) {
            return sum.load + transfer.load(charge) <= Quotas.USABLE * capacity;
          }
          // A partition that is off the leader's throttled-replicas list is throttled only by its
          // receivers, so the leader sends no other copy beside it.
          boolean exclusive =
              sum.unlisted || (transfer.leaderUnlisted() && charge.link().sending());
          long demand =
              sum.inSyncLoad
                  + transfer.writes() * charge.inSync()
                  + (sum.copies + charge.copies()) * Math.max(sum.hottest, transfer.writes());
          return !exclusive
              && demand <= capacity * (sum.partitions == 1 ? SHARE_OF_TWO : USUAL_SHARE);
        });
  }

  /**
   * Whether all copies on the transfer's links would still catch up, if slowly, with this transfer
   * added. This is a weaker test than {@link #hasRoom}, and is enough to keep a copy that has
   * begun.
   */
  boolean canCarry(Transfer transfer, Quotas quotas) {
    return onEachLink(
        transfer,
        (charge, sum) ->
            sum.load + transfer.load(charge)
                <= quotas.capacity(charge.link()) * (sum.partitions == 0 ? Quotas.USABLE : 0.5));
  }

  /**
   * Whether the transfer, and all copies that share its links, would finish within {@code millis}.
   * Until an unthrottled link has been measured, its speed is assumed to be the default throttle.
   */
  boolean landsWithin(long millis, Transfer transfer, Quotas quotas) {
    return onEachLink(
        transfer,
        (charge, sum) -> {
          long expected = quotas.expected(charge.link());
          long spare =
              (expected == Quotas.UNLIMITED ? Setting.DEFAULT_RATE : expected)
                  - sum.load
                  - transfer.load(charge);
          return MARGIN * 1000 * (sum.backlog + charge.backlog())
              <= (double) Math.max(0, spare) * (millis - CLOSING_MILLIS);
        });
  }

  private boolean onEachLink(Transfer transfer, BiPredicate<Transfer.Charge, Sum> test) {
    for (Transfer.Charge charge : transfer.charges()) {
      if (charge.copies() > 0 && !test.test(charge, sums.getOrDefault(charge.link(), IDLE))) {
        return false;
      }
    }
    return true;
  }
}
