package kafkarf.rollout.traffic;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.CopyScheduler;
import kafkarf.rollout.state.Stall;
import org.jspecify.annotations.Nullable;

/**
 * A prediction for the copies that are left: how long they will take, and what throttle they need
 * to catch up with producers' writes.
 *
 * @param measured whether the write rate of every partition is known
 * @param writeRate the bytes a second that producers write to the partitions to be copied
 * @param leastThrottle a throttle at which every copy catches up, with headroom; 0 if any will do
 * @param seconds the time left; null if some copy cannot catch up, or if the speed of an
 *     unthrottled link is unknown
 * @param otherRate the lowest throttle rate that applies to the copies, if somebody else has set
 *     it; otherwise null
 * @param outgrown the partitions whose writes outrun the throttle. A partition in flight is judged
 *     together with the others in flight, and a waiting partition as if it were alone.
 * @param sharing the topics whose throttled-replicas lists, set by somebody else, use the same
 *     throttle rates
 */
public record Forecast(
    boolean measured,
    long writeRate,
    long leastThrottle,
    @Nullable Long seconds,
    @Nullable Long otherRate,
    List<Stall> outgrown,
    List<String> sharing) {
  public static final Forecast NONE = new Forecast(false, 0, 0, null, null, List.of(), List.of());

  /**
   * The factor by which the advised throttle exceeds the writes. It leaves a third of the throttle
   * for catching up, or for writes that rise.
   */
  private static final double HEADROOM = 1.5;

  /** The copying that one link (a broker's outgoing or incoming traffic) still has to do. */
  private static final class Work {
    int partitions;
    double backlog;
    double seconds;

    /**
     * The bytes a second by which the data left to copy grows, because producers write to
     * partitions whose copies have not started.
     */
    double growth;

    /**
     * The seconds that a broker needs to send, or to receive, its copies, allowing for partitions
     * that grow while they wait for their turn. The growth slows as fewer partitions are left
     * waiting, which sums to an exponential.
     */
    double secondsWithGrowth() {
      double share = backlog == 0 ? 0 : growth * seconds / backlog;
      return share < 1e-6 ? seconds : seconds * Math.expm1(share) / share;
    }
  }

  static Forecast of(
      List<Transfer> transfers, Quotas quotas, Limits limits, SharedLists lists, boolean measured) {
    LinkLoads inFlight = new LinkLoads();
    transfers.stream().filter(Transfer::inFlight).forEach(transfer -> inFlight.add(transfer, true));
    Map<Link, Long> lasting = new HashMap<>();
    for (Transfer transfer : transfers) {
      transfer.charges().forEach(c -> lasting.merge(c.link(), lists.gain(transfer, c), Long::sum));
    }
    Map<Link, Work> links = new HashMap<>();
    long writes = 0;
    long most = 0;
    for (Transfer transfer : transfers) {
      writes += transfer.writes();
      for (Transfer.Charge charge : transfer.charges()) {
        Link link = charge.link();
        links.computeIfAbsent(link, key -> new Work()).partitions++;
        // Any waiting partition may be the last to start, when all the other copies have finished.
        long others = lasting.getOrDefault(link, 0L) - lists.gain(transfer, charge);
        long load = transfer.inFlight() ? inFlight.load(link) : others + transfer.load(charge);
        most = Math.max(most, quotas.sharedOn(link) + load);
      }
    }
    long least =
        new BigDecimal((long) (HEADROOM * most))
            .round(new MathContext(2, RoundingMode.UP))
            .longValue();
    List<Stall> outgrown = new ArrayList<>();
    for (Transfer transfer : transfers) {
      Link link =
          transfer.inFlight()
              ? inFlight.overloaded(transfer, quotas, 1)
              : quotas.outgrownBy(transfer);
      if (link != null) {
        outgrown.add(Stall.needing(transfer.id(), quotas.causeOn(link), link.rate(), least));
      }
    }
    Long seconds = outgrown.isEmpty() ? seconds(transfers, links, inFlight, quotas, limits) : null;
    Long otherRate =
        links.keySet().stream()
            .min(Comparator.comparingLong(quotas::rate))
            .filter(quotas.theirs()::contains)
            .map(quotas::rate)
            .orElse(null);
    return new Forecast(
        measured, writes, least, seconds, otherRate, outgrown, lists.topicsOn(links.keySet()));
  }

  /**
   * Estimates the seconds that the copies need: the time of the busiest link or, if that is longer,
   * the time to copy the partitions only as many at once as the limits allow. Null if there is no
   * estimate.
   */
  private static @Nullable Long seconds(
      List<Transfer> transfers,
      Map<Link, Work> links,
      LinkLoads inFlight,
      Quotas quotas,
      Limits limits) {
    int mostAtOnce =
        Math.min(
            CopyScheduler.MOST_COPIES, Math.min(limits.maxPartitions(), limits.maxPerBroker()));
    double inTurn = 0;
    for (Transfer transfer : transfers) {
      double alone = 0;
      boolean unlimited =
          transfer.charges().stream()
              .allMatch(
                  charge ->
                      charge.copies() == 0 || quotas.expected(charge.link()) == Quotas.UNLIMITED);
      for (Transfer.Charge charge : transfer.charges()) {
        Work work = requireNonNull(links.get(charge.link()));
        double load = (double) transfer.load(charge);
        long capacity = quotas.capacity(charge.link());
        double atOnce =
            Math.max(
                2 * load <= LinkLoads.SHARE_OF_TWO * capacity ? 2 : 1,
                LinkLoads.USUAL_SHARE * capacity / Math.max(1, load));
        // The last few on a link have it more and more to themselves.
        atOnce = Math.min(atOnce, Math.min(mostAtOnce, (work.partitions + 1) / 2.0));
        long expected = quotas.expected(charge.link());
        double spare =
            expected
                - Math.max(
                    atOnce * load, transfer.inFlight() ? (double) inFlight.load(charge.link()) : 0);
        if (charge.backlog() > 0 && (unlimited || spare <= 0)) {
          return null;
        }
        work.backlog += charge.backlog();
        work.seconds += charge.backlog() / Math.max(1, spare);
        work.growth +=
            transfer.grows() && !transfer.inFlight()
                ? transfer.writes() * charge.copies() * (1 - atOnce / work.partitions)
                : 0;
        alone = Math.max(alone, charge.backlog() / Math.max(1.0, expected - load));
      }
      inTurn += alone / limits.maxPartitions();
    }
    return Math.round(
        links.values().stream().mapToDouble(Work::secondsWithGrowth).reduce(inTurn, Math::max));
  }

  /**
   * The higher throttle that the run needs for all its copies to catch up, or null if the run's own
   * throttle is not too low.
   */
  public @Nullable Long throttleNeeded() {
    return outgrown.stream().anyMatch(stall -> stall.cause() == Stall.Cause.OUTGROWS_THROTTLE)
        ? leastThrottle
        : null;
  }
}
