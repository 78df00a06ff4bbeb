package kafkarf.rollout.traffic;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the backlog of each copy in flight, which is the bytes that the new replicas still lack.
 * From that it finds the copies that are not catching up, and how fast the brokers really copy.
 */
final class BacklogMeter {
  /**
   * The least time, in milliseconds, that a backlog gets to fall before its copy counts as stalled.
   * It is long because throttled copies come in bursts, up to a quota window of 11 s apart, and
   * take turns on their link.
   */
  private static final long PATIENCE = 30_000;

  private static final long PATIENCE_PER_COPY = 1_000;

  /**
   * The most bytes that one fetch brings of each copy. After a fetch, a broker waits until those
   * bytes are within its throttle rate.
   */
  private static final long FETCH_BYTES = 1 << 20;

  private static final int FETCHES_IN_A_BURST = 10;

  /** How many milliseconds a link has to be measured before its speed is believed. */
  private static final double WARM_UP = 20_000;

  /** The milliseconds after which a measurement of speed counts for 1/e as much. */
  private static final double MEMORY = 60_000;

  /**
   * The share of its throttled capacity that a broker's measured replication traffic must reach for
   * the throttle, and not the broker's own speed, to count as the limit.
   */
  private static final double FULL = 0.75;

  /** The sizes of a partition's leader, and of the new replicas that are catching up. */
  private record Sizes(int leader, long onLeader, Map<Integer, Long> copied) {
    long backlog() {
      return copied.values().stream().mapToLong(size -> onLeader - size).sum();
    }

    /**
     * Whether these sizes can be compared with earlier ones: the leader and the new replicas are
     * the same, and no log has shrunk. Retention and compaction trim each replica at a moment of
     * its own, which is neither progress nor a setback.
     */
    boolean continues(Sizes before) {
      return leader == before.leader
          && onLeader >= before.onLeader
          && copied.keySet().equals(before.copied.keySet())
          && copied.keySet().stream()
              .allMatch(b -> requireNonNull(copied.get(b)) >= requireNonNull(before.copied.get(b)));
    }
  }

  /**
   * Tracks whether one partition's backlog is falling. It counts as falling if it gets below the
   * least that it was in the period before, so the ups and downs of bursts do not matter.
   */
  private static final class Trend {
    long gained;
    long toBeat;
    long bestOfPeriod;
    long periodFrom;
    long stalledAt = Long.MAX_VALUE;

    Trend(long now) {
      periodFrom = now;
    }

    void add(long gain, long now, long period) {
      gained += gain;
      bestOfPeriod = Math.max(bestOfPeriod, gained);
      boolean falls = gained > toBeat;
      if (falls || now - periodFrom >= period) {
        stalledAt = falls ? Long.MAX_VALUE : Math.min(stalledAt, now);
        toBeat = bestOfPeriod;
        bestOfPeriod = gained;
        periodFrom = now;
      }
    }
  }

  private record Carried(double bytes, double millis) {}

  private final Map<PartitionId, Trend> trends = new HashMap<>();
  private final Map<Link, Carried> carried = new HashMap<>();
  private Map<PartitionId, Sizes> last = Map.of();
  private long lastAt;
  private long speed = Quotas.UNLIMITED;

  void observe(Observation seen, Quotas quotas) {
    long now = seen.offsets().at();
    Map<PartitionId, Sizes> sizes = new HashMap<>();
    Map<Integer, Integer> copies = new HashMap<>();
    for (PartitionId id : seen.reassignments().keySet()) {
      Sizes own = sizesOf(id, seen);
      if (own != null) {
        sizes.put(id, own);
        own.copied()
            .keySet()
            .forEach(
                b -> List.of(b, own.leader()).forEach(end -> copies.merge(end, 1, Integer::sum)));
      }
    }
    trends.keySet().retainAll(sizes.keySet());
    sizes.forEach(
        (id, own) -> {
          Sizes before = last.get(id);
          int crowd =
              own.copied().keySet().stream()
                  .mapToInt(b -> copies.getOrDefault(b, 0))
                  .reduce(copies.getOrDefault(own.leader(), 0), Math::max);
          long rate =
              own.copied().keySet().stream()
                  .mapToLong(b -> quotas.rate(new Link(b, false)))
                  .reduce(quotas.rate(new Link(own.leader(), true)), Math::min);
          long burst = 1000 * FETCH_BYTES * Math.max(FETCHES_IN_A_BURST, crowd) / Math.max(1, rate);
          trends
              .computeIfAbsent(id, key -> new Trend(now))
              .add(
                  before != null && own.continues(before) ? before.backlog() - own.backlog() : 0,
                  now,
                  Math.max(PATIENCE, burst) + PATIENCE_PER_COPY * crowd);
        });
    measureSpeed(sizes, seen, quotas);
    last = sizes;
    lastAt = now;
  }

  /**
   * Reads the sizes of a partition's leader and new replicas from an observation. Returns null if
   * nothing is being copied, or if one of the brokers did not answer.
   */
  private static @Nullable Sizes sizesOf(PartitionId id, Observation seen) {
    Partition partition = seen.partition(id);
    if (partition == null) {
      return null;
    }
    LogDirs logs = seen.sizes();
    Map<Integer, Long> copied = new HashMap<>();
    partition.adding().minus(partition.isr()).stream()
        .forEach(b -> copied.put(b, Math.max(0, logs.sizeOn(b, id))));
    long onLeader = logs.sizeOn(partition.leader(), id);
    return copied.isEmpty() || onLeader < 0 || !logs.brokers().keySet().containsAll(copied.keySet())
        ? null
        : new Sizes(partition.leader(), onLeader, copied);
  }

  /**
   * Updates the measured copy speed from the bytes copied since the last sample. Only a link that
   * had something to copy for that whole time shows its speed.
   */
  private void measureSpeed(Map<PartitionId, Sizes> sizes, Observation seen, Quotas quotas) {
    Map<Link, Long> bytes = new HashMap<>();
    Set<Link> busy = new HashSet<>();
    Map<PartitionId, Sizes> all = new HashMap<>(sizes);
    all.putAll(last);
    all.forEach(
        (id, first) ->
            first
                .copied()
                .forEach(
                    (broker, size) -> {
                      Sizes now = sizes.get(id);
                      List<Link> ends =
                          List.of(new Link(first.leader(), true), new Link(broker, false));
                      long gained =
                          last.containsKey(id)
                              ? Math.max(0, seen.sizes().sizeOn(broker, id) - size)
                              : size;
                      ends.forEach(link -> bytes.merge(link, gained, Long::sum));
                      if (last.containsKey(id)
                          && now != null
                          && now.copied().getOrDefault(broker, Long.MAX_VALUE) < first.onLeader()) {
                        busy.addAll(ends);
                      }
                    }));
    long span = seen.offsets().at() - lastAt;
    double fade = Math.exp(-span / MEMORY);
    long fastest = -1;
    for (Link link : busy) {
      Carried before = carried.getOrDefault(link, new Carried(0, 0));
      Carried sum =
          new Carried(
              before.bytes() * fade + bytes.getOrDefault(link, 0L), before.millis() * fade + span);
      carried.put(link, sum);
      long rate = (long) (1000 * sum.bytes() / Math.max(1, sum.millis()));
      if (sum.millis() >= WARM_UP) {
        fastest = Math.max(fastest, rate >= FULL * quotas.capacity(link) ? Quotas.UNLIMITED : rate);
      }
    }
    speed = fastest > 0 ? fastest : speed;
  }

  /**
   * The time at which a partition's copy was found not to be catching up, or {@link Long#MAX_VALUE}
   * if it is not stalled.
   */
  long stalledAt(PartitionId id) {
    Trend trend = trends.get(id);
    return trend == null ? Long.MAX_VALUE : trend.stalledAt;
  }

  long speed() {
    return speed;
  }
}
