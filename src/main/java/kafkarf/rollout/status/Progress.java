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
import kafkarf.model.Replicas;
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
 * How far a run has come. Byte figures are zero where sizes are unknown. The names appear in JSON
 * output.
 *
 * @param partWay those of the waiting partitions that have taken some of their steps
 * @param bytesPerSecond as measured, over all brokers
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
     * The replicas that a partition is still copying. Kafka's own lag figure stays 0, so this goes
     * by size.
     */
    public static List<Copy> of(PartitionId id, Observation seen) {
      Partition partition = seen.partition(id);
      if (partition == null || !partition.moving()) {
        return List.of();
      }
      LogDirs logs = seen.sizes();
      long total = Math.max(0, logs.sizeOf(id, partition));
      return partition.adding().minus(partition.isr()).stream()
          .mapToObj(b -> new Copy(id, b, Math.min(total, Math.max(0, logs.sizeOn(b, id))), total))
          .toList();
    }
  }

  /**
   * The progress that an onlooker sees. A partition that has drifted, or was undone, counts as
   * skipped.
   *
   * @param left the moves that are still to be made
   * @param goesOn whether anything is known to be running the plan. If not, there is no time left.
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
    List<Copy> copies = new ArrayList<>();
    long total = 0;
    long toCopy = 0;
    int partWay = 0;
    for (PartitionStatus each : plan.partitions()) {
      Partition now = each.partition();
      if (now == null || each.state() == PartitionStatus.State.DRIFTED) {
        continue;
      }
      Stream.of(each.stall(), outgrown.get(each.id()), traffic.notCatchingUp(each.id(), now))
          .filter(Objects::nonNull)
          .limit(1)
          .forEach(stalls::add);
      Replicas wanted =
          plan.undone().contains(each.id().topic())
              ? Replicas.NONE
              : plan.direction().oriented(each.move()).added();
      List<Copy> own = Copy.of(each.id(), seen);
      copies.addAll(own);
      total += wanted.size() * now.knownBytes();
      toCopy +=
          wanted.minus(now.replicas()).size() * now.knownBytes()
              + own.stream()
                  .filter(copy -> wanted.contains(copy.broker()))
                  .mapToLong(Copy::left)
                  .sum();
      partWay +=
          each.state() == PartitionStatus.State.WAITING
                  && !each.goesBack()
                  && !now.replicas().sameBrokers(each.original())
              ? 1
              : 0;
    }
    int done = plan.in(PartitionStatus.State.DONE).size();
    int moving = plan.in(PartitionStatus.State.MOVING).size();
    int skipped =
        plan.in(PartitionStatus.State.DRIFTED).size()
            + plan.in(PartitionStatus.State.UNDONE).size();
    int waiting = plan.partitions().size() - done - moving - skipped;
    long copied = Math.max(0, total - toCopy);
    estimator.add(seen.now(), copied, done);
    boolean flowing =
        goesOn
            && moving > 0
            && outgrown.isEmpty()
            && stalls.stream().noneMatch(stall -> seen.reassignments().containsKey(stall.id()));
    Long secondsLeft =
        flowing ? estimator.secondsLeft(forecast, copied, total, moving + waiting) : null;
    return new Progress(
        done,
        moving,
        waiting,
        partWay,
        skipped,
        copied,
        total,
        estimator.rate(),
        secondsLeft,
        forecast.writeRate(),
        Copy.slowest(copies.stream()),
        stalls);
  }

  /** The rates that the plan's copies in flight are under, whoever started them. */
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
