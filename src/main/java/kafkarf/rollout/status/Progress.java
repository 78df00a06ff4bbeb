package kafkarf.rollout.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import kafkarf.model.LogDirs;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.traffic.Forecast;
import kafkarf.rollout.traffic.Quotas;
import kafkarf.rollout.traffic.TrafficMeter;
import org.jspecify.annotations.Nullable;

/**
 * How far a plan has come, in partitions, bytes and time left. A run and {@code status} both add it
 * up with {@link #sum}. Byte figures are zero where sizes are unknown. The field names appear in
 * JSON output.
 *
 * @param partWay how many of the waiting partitions have made some of their moves
 * @param bytesPerSecond the measured copy rate, over all brokers
 * @param secondsLeft null if there is no estimate yet, or a copy is stalled
 * @param writeRate the bytes a second that are written to the partitions which have copies to come
 * @param slowest the copies that have most left to do
 */
public record Progress(
    int done,
    int moving,
    int waiting,
    int partWay,
    int skipped,
    long bytesDone,
    long bytesTotal,
    long bytesPerSecond,
    @Nullable Long secondsLeft,
    long writeRate,
    List<Copy> slowest,
    List<Stall> stalls) {
  /** One new replica that is catching up. */
  public record Copy(PartitionId partition, int broker, long bytesDone, long bytesTotal) {
    public long left() {
      return bytesTotal - bytesDone;
    }

    static List<Copy> slowest(Stream<Copy> copies) {
      return copies
          .filter(copy -> copy.left() > 0)
          .sorted(Comparator.comparingLong(copy -> -copy.left()))
          .limit(3)
          .toList();
    }

    /**
     * Lists the new replicas that a partition is still copying. Progress is measured by log size,
     * because the lag that Kafka reports stays 0.
     */
    public static List<Copy> of(PartitionId id, Observation seen) {
      Partition partition = seen.partition(id);
      return partition == null ? List.of() : of(id, partition, seen.sizes());
    }

    static List<Copy> of(PartitionId id, Partition partition, LogDirs logs) {
      if (!partition.moving()) {
        return List.of();
      }
      long total = partition.knownBytes();
      return partition.adding().minus(partition.isr()).stream()
          .mapToObj(b -> new Copy(id, b, Math.min(total, Math.max(0, logs.sizeOn(b, id))), total))
          .toList();
    }
  }

  /**
   * Works out a plan's progress from outside a run, as {@code status} does.
   *
   * @param left the moves that are still to be made
   * @param goesOn whether anything is known to be running the plan. If not, the time left is not
   *     estimated.
   */
  public static Progress of(
      Assessment plan,
      List<Move> left,
      TrafficMeter traffic,
      RateEstimator estimator,
      boolean goesOn) {
    Observation seen = plan.seen();
    Limits limits = plan.records().limits();
    Quotas quotas =
        traffic.quotas(
            limits.throttle(),
            ratesInUse(plan),
            BorrowedSettings.recorded(plan.records()).overriddenRates(seen));
    traffic.observeCopies(seen, quotas);
    Forecast forecast = traffic.forecast(left, quotas, limits);
    Map<PartitionId, Stall> outgrown =
        forecast.outgrown().stream().collect(toMap(Stall::id, stall -> stall));
    List<Stall> stalls = new ArrayList<>();
    for (PartitionStatus each : plan.partitions()) {
      Partition now = each.partition();
      if (now != null && each.state() != PartitionStatus.State.DRIFTED) {
        Stream.of(each.stall(), outgrown.get(each.id()), traffic.notCatchingUp(each.id(), now))
            .filter(Objects::nonNull)
            .limit(1)
            .forEach(stalls::add);
      }
    }
    Progress counted =
        sum(
            plan.partitions().stream()
                .map(each -> PartitionProgress.of(each, seen.sizes()))
                .toList());
    estimator.add(seen.now(), counted);
    boolean flowing =
        goesOn
            && counted.moving() > 0
            && outgrown.isEmpty()
            && stalls.stream().noneMatch(stall -> seen.reassignments().containsKey(stall.id()));
    return counted.timed(estimator, forecast, flowing, stalls);
  }

  /**
   * Adds up the partition counts and the bytes. The result has no rates, time left or stalls;
   * {@link #timed} adds those.
   */
  static Progress sum(List<PartitionProgress> partitions) {
    int done = 0;
    int moving = 0;
    int waiting = 0;
    int skipped = 0;
    int partWay = 0;
    long bytesDone = 0;
    long bytesTotal = 0;
    List<Copy> copies = new ArrayList<>();
    for (PartitionProgress each : partitions) {
      switch (each.count()) {
        case DONE -> done++;
        case MOVING -> moving++;
        case WAITING -> waiting++;
        case SKIPPED -> skipped++;
      }
      partWay += each.partWay() ? 1 : 0;
      bytesDone += each.bytesDone();
      bytesTotal += each.bytesTotal();
      copies.addAll(each.copies());
    }
    return new Progress(
        done,
        moving,
        waiting,
        partWay,
        skipped,
        bytesDone,
        bytesTotal,
        0,
        null,
        0,
        Copy.slowest(copies.stream()),
        List.of());
  }

  /**
   * Returns this progress with the rates and the stalls filled in, and also the time left if the
   * copies are {@code flowing}.
   */
  Progress timed(RateEstimator estimator, Forecast forecast, boolean flowing, List<Stall> found) {
    Long seconds =
        flowing ? estimator.secondsLeft(forecast, bytesDone, bytesTotal, moving + waiting) : null;
    return new Progress(
        done,
        moving,
        waiting,
        partWay,
        skipped,
        bytesDone,
        bytesTotal,
        estimator.rate(),
        seconds,
        forecast.writeRate(),
        slowest,
        found);
  }

  /**
   * The throttle rates that apply to the plan's copies in flight, whoever started the copies. A
   * rate that is not set is given as {@link Long#MAX_VALUE}.
   */
  private static Map<SettingKey, String> ratesInUse(Assessment plan) {
    List<SettingKey> keys = new ArrayList<>();
    for (PartitionStatus each : plan.in(PartitionStatus.State.MOVING)) {
      Partition partition = requireNonNull(each.partition());
      if (partition.hasLeader()) {
        keys.add(SettingKey.of(Setting.LEADER_RATE, partition.leader()));
        partition.adding().stream()
            .forEach(broker -> keys.add(SettingKey.of(Setting.FOLLOWER_RATE, broker)));
      }
    }
    return keys.stream()
        .distinct()
        .collect(
            toMap(
                key -> key,
                key ->
                    requireNonNullElse(
                        plan.seen().setting(key).effective(), Long.toString(Long.MAX_VALUE))));
  }

  public int partitions() {
    return done + moving + waiting + skipped;
  }
}
