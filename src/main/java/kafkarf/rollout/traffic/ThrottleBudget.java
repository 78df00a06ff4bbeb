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
 * Spends a run's throttle: it lets only those copies start that will catch up, and in time, and
 * finds those in flight that do not.
 */
public final class ThrottleBudget implements CopyScheduler.Bandwidth {
  /**
   * If a copy does not catch up, writes that take this share of its link are taken for the cause.
   */
  private static final double JAMMED = 0.75;

  private final TrafficMeter meter;
  private final long finishBy;
  private final long maxWait;

  /** The scheduler looks at the same queued partitions over and over. */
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
   * Takes in an observation, and returns the {@link #surplus}.
   *
   * @param theirRates those that hold in place of the throttle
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
    Transfer transfer = run.state() == PartitionRun.State.QUEUED ? queued.get(run) : null;
    if (transfer == null) {
      transfer = meter.transfer(run.id(), run.from(), run.to());
      queued.put(run, transfer);
    }
    return transfer;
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

  /** The stall of a copy in flight whose backlog does not fall, whatever the cause; or null. */
  public @Nullable Stall stallOf(PartitionRun run, Partition partition) {
    Stall stall = meter.notCatchingUp(run.id(), partition);
    Link link = stall == null ? null : inFlight.overloaded(transfer(run), quotas, JAMMED);
    return link == null
        ? stall
        : Stall.needing(run.id(), quotas.causeOn(link), link.rate(), forecast.leastThrottle());
  }

  /**
   * The copies to cancel and start again later, because together they jam a link that would do for
   * a few. That happens when writes rise, leaders move or the throttle falls. It throws away what
   * they have copied, so it comes only after half of the time that the run would wait, and spares
   * those nearest their end.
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

  /** Some of the surplus has been cancelled, so the others get a fresh chance. */
  public void madeWay() {
    meter.forgetCopies();
  }

  public Forecast forecast() {
    return forecast;
  }
}
