package kafkarf.rollout.traffic;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import kafkarf.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Adds up what some transfers ask of each link, and says whether another has room.
 *
 * <p>Whatever is written to a partition while it is copied has to be sent as well, so the fewer
 * warm partitions are in flight, the more of the throttle goes to catching up. The copies on a link
 * share it about equally, so each is counted as if it were the hottest.
 */
final class LinkLoads {
  /** Writes may take this much of a link. */
  static final double USUAL_SHARE = 0.1;

  /**
   * A link with one partition is idle whenever that waits for its other end, so two may take more.
   */
  static final double SHARE_OF_TWO = 0.3;

  /** A copy may take this much longer than its rate suggests, and a run this long to close. */
  private static final double MARGIN = 1.2;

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
   * If it is not {@code copying}, as behind a broker that is down, only its replicas in sync use
   * the links.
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
   * A link of a transfer that has been added, whose load is past this share of its capacity; or
   * null.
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
          // Only its receivers limit a partition that is off the leader's list, so the leader
          // sends nothing else.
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
   * Whether all would still catch up with it, if slowly. That is enough to keep a copy that has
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
   * Whether it, and all that share its links, would land in this time. Until an unthrottled link is
   * measured, the default throttle stands in for its speed.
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
