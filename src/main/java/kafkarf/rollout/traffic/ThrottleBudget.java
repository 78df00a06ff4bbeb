package kafkarf.rollout.traffic;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.settings.BorrowedSettings;
import kafkarf.rollout.state.CopyScheduler;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Decides how many copies a run's throttle can carry. A copy may start only if it will catch up
 * with producers' writes, and finish before any deadline. This class also finds the copies in
 * flight that are not catching up.
 */
public final class ThrottleBudget implements CopyScheduler.Bandwidth {
  /**
   * The share of a broker's throttled bandwidth that producers' writes must exceed before the
   * throttle is blamed for a copy that does not catch up.
   */
  private static final double JAMMED = 0.75;

  private final TrafficMeter meter;
  private final long finishBy;
  private final long maxWait;

  /**
   * Caches the transfer of each queued partition, because the scheduler asks about the same
   * partitions over and over.
   */
  private final Map<PartitionRun, Transfer> queued = new HashMap<>();

  private LinkLoads loads = new LinkLoads();
  private LinkLoads inFlight = new LinkLoads();
  private Quotas quotas;
  private Forecast forecast = Forecast.NONE;
  private long now;

  public ThrottleBudget(TrafficMeter meter, RunOptions options) {
    this.meter = meter;
    finishBy = options.stop().finishBy();
    maxWait = options.maxWait();
    quotas = meter.quotas(options.limits().throttle(), Map.of(), Map.of());
  }

  /**
   * Updates the measurements and the forecast from an observation. Returns the partitions whose
   * copies should be cancelled for now, so that others can catch up; see {@link #surplus}.
   *
   * @param theirRates the rates that somebody else has set, and that apply in place of the run's
   *     throttle
   */
  public Set<PartitionId> observe(
      Observation seen,
      RunState runState,
      BorrowedSettings borrowed,
      Map<SettingKey, String> theirRates) {
    meter.observe(seen, borrowed);
    now = seen.now();
    Quotas before = quotas;
    quotas = meter.quotas(runState.limits().throttle(), Map.of(), theirRates);
    if (before.throttle() != quotas.throttle() || !before.rates().equals(quotas.rates())) {
      meter.forgetCopies();
    }
    inFlight = new LinkLoads();
    flying(runState).forEach(run -> inFlight.add(transfer(run), true));
    if (seen.logs() != null) {
      queued.clear();
      meter.observeCopies(seen, quotas);
      List<Move> left =
          runState.all().stream().map(PartitionRun::copiesToCome).filter(Objects::nonNull).toList();
      forecast = meter.forecast(left, quotas, runState.limits());
    }
    return surplus(runState);
  }

  private static Stream<PartitionRun> flying(RunState runState) {
    return runState.active().stream()
        .filter(run -> run.state() == PartitionRun.State.IN_FLIGHT && run.copies());
  }

  private Transfer transfer(PartitionRun run) {
    if (run.state() == PartitionRun.State.QUEUED) {
      return queued.computeIfAbsent(run, first -> meter.transfer(run.id(), run.from(), run.to()));
    }
    // When the partition is queued again, that may be for its next move.
    queued.remove(run);
    return meter.transfer(run.id(), run.from(), run.to());
  }

  @Override
  public void clear() {
    loads = new LinkLoads();
  }

  @Override
  public void occupy(PartitionRun run, boolean copying) {
    loads.add(transfer(run), copying);
  }

  @Override
  public long copied(PartitionRun run, int broker) {
    return meter.copied(run.id(), broker);
  }

  @Override
  public boolean hasRoom(PartitionRun run) {
    Transfer transfer = transfer(run);
    return loads.hasRoom(transfer, quotas) && landsInTime(transfer, loads);
  }

  @Override
  public @Nullable WaitReason objection(PartitionRun run) {
    Transfer transfer = transfer(run);
    Link link = quotas.outgrownBy(transfer);
    if (link != null) {
      return quotas.causeOn(link).on(link.broker());
    }
    return landsInTime(transfer, new LinkLoads()) ? null : WaitReason.WOULD_LAND_LATE;
  }

  private boolean landsInTime(Transfer transfer, LinkLoads beside) {
    return finishBy == RunOptions.NO_STOP || beside.landsWithin(finishBy - now, transfer, quotas);
  }

  /**
   * Returns a stall if the backlog of a partition's copy in flight is not falling, and otherwise
   * null. The stall blames the throttle if producers' writes take most of the throttled bandwidth
   * of a broker that sends or receives the copy.
   */
  public @Nullable Stall stallOf(PartitionRun run, Partition partition) {
    Stall stall = meter.notCatchingUp(run.id(), partition);
    Link link = stall == null ? null : inFlight.overloaded(transfer(run), quotas, JAMMED);
    return link == null
        ? stall
        : Stall.needing(run.id(), quotas.causeOn(link), link.rate(), forecast.leastThrottle());
  }

  /**
   * Picks the copies to cancel and start again later, because together they overload a link that
   * could carry a few of them. That happens when writes rise, leaders move or the throttle falls. A
   * cancel throws away what was copied, so a copy is picked only once it has been stalled for half
   * of the run's longest wait, and the copies nearest their end are spared.
   */
  private Set<PartitionId> surplus(RunState runState) {
    LinkLoads kept = new LinkLoads();
    List<Transfer> jammed = new ArrayList<>();
    for (PartitionRun run : flying(runState).toList()) {
      Transfer transfer = transfer(run);
      if (meter.stalledAt(run.id()) <= now - maxWait / 2
          && inFlight.overloaded(transfer, quotas, JAMMED) != null) {
        jammed.add(transfer);
      } else {
        kept.add(transfer, !run.isStalled());
      }
    }
    jammed.sort(Comparator.comparingLong(Transfer::backlog));
    List<Transfer> spared = new ArrayList<>();
    List<Transfer> rest = new ArrayList<>();
    for (Transfer transfer : jammed) {
      if (kept.canCarry(transfer, quotas)) {
        kept.add(transfer, true);
        spared.add(transfer);
      } else {
        rest.add(transfer);
      }
    }
    return rest.stream()
        .filter(transfer -> spared.stream().anyMatch(transfer::sharesALinkWith))
        .map(Transfer::id)
        .collect(toSet());
  }

  /**
   * Records that the {@link #surplus} copies have been cancelled. The remaining copies are measured
   * afresh, so that their earlier stalls do not count against them.
   */
  public void madeWay() {
    meter.forgetCopies();
  }

  public Forecast forecast() {
    return forecast;
  }
}
