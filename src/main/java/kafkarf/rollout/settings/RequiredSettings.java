package kafkarf.rollout.settings;

import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.MinIsrGate.Purpose;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/** Works out which throttles and min ISR holds the active partitions need, and borrows them. */
public final class RequiredSettings {

  private Limits limits;
  private final SettingLoans loans;
  private final Baseline baseline;
  private final IntPredicate usedByOthers;
  private final MinIsrGate gate;

  /** Rates that a newly given throttle has yet to be applied to. */
  private final Set<SettingKey> toReclaim = new HashSet<>();

  /** As last read. A broker's rates are not read while its copies are only waiting. */
  private final Map<SettingKey, String> unborrowedRates = new HashMap<>();

  private final Map<String, Long> missingSince = new HashMap<>();

  /**
   * What each setting will be once this step's changes are made. A key is absent where that cannot
   * be told.
   */
  private final Map<SettingKey, Set<String>> lists = new HashMap<>();

  private final Map<SettingKey, SettingValue> values = new HashMap<>();

  public RequiredSettings(
      RunOptions options,
      SettingLoans loans,
      Baseline baseline,
      IntPredicate usedByOthers,
      MinIsrGate gate) {
    limits = options.limits();
    this.loans = loans;
    this.baseline = baseline;
    this.usedByOthers = usedByOthers;
    this.gate = gate;
    adjust(limits, options.newThrottle());
  }

  /** A throttle that is given anew overrides the rates that somebody else has set. */
  public void adjust(Limits changed, boolean newThrottle) {
    limits = changed;
    if (newThrottle) {
      toReclaim.addAll(loans.all().keySet());
    }
  }

  /** The rates that hold in place of the throttle, or would once a copy needed them. */
  public Map<SettingKey, String> theirRates(Observation seen) {
    Map<SettingKey, String> rates = loans.theirRates(seen);
    rates.keySet().removeAll(toReclaim);
    seen.settings().keySet().stream()
        .filter(key -> key.setting().isRate())
        .forEach(key -> unborrowedRates.compute(key, (k, before) -> seen.setting(k).own()));
    unborrowedRates.keySet().removeAll(loans.all().keySet());
    unborrowedRates.forEach(
        (key, rate) -> {
          if (limits.throttled() && usedByOthers.test(key.broker())) {
            rates.put(key, rate);
          }
        });
    return rates;
  }

  /**
   * Proposes the changes that these moves need, and puts back what none of them needs.
   *
   * @param moves the partitions that are in flight, followed by those about to start
   * @param keepRates whether more copies are to come, so that idle brokers may as well keep their
   *     rates
   */
  public void reconcile(List<PartitionRun> moves, boolean keepRates, Observation seen) {
    Set<String> copying =
        moves.stream().filter(PartitionRun::copies).map(run -> run.id().topic()).collect(toSet());
    Map<SettingKey, Set<String>> wanted = new LinkedHashMap<>();
    loans.all().keySet().stream().sorted().forEach(key -> wanted.put(key, new LinkedHashSet<>()));
    moves.forEach(
        run ->
            needs(run, seen)
                .forEach(
                    (key, needed) ->
                        wanted.computeIfAbsent(key, k -> new LinkedHashSet<>()).addAll(needed)));
    lists.clear();
    values.clear();
    wanted.forEach(
        (key, needed) -> {
          if (key.setting().isRate()) {
            reconcileRate(key, !needed.isEmpty(), keepRates, seen);
          } else if (seen.covers(key.owner())) {
            reconcileTopic(key, needed, copying.contains(key.owner()), seen);
          }
        });
  }

  /** For a list, the entries that a move needs; for another setting, the value. */
  private Map<SettingKey, List<String>> needs(PartitionRun run, Observation seen) {
    Map<SettingKey, List<String>> needs = new LinkedHashMap<>();
    String name = run.id().topic();
    Partition partition = seen.partition(run.id());
    if (run.copies() && limits.throttled()) {
      if (partition == null
          || !hasLaggingOldFollower(partition, run.from(), run.to(), seen.brokers())) {
        // Any old replica may come to lead during the copy, as may a new one that has caught up.
        needs.put(
            new SettingKey(Setting.LEADER_REPLICAS, name),
            ThrottleList.entries(
                run.id(), run.from().plus(run.to().filter(broker -> broker == run.leader()))));
      }
      needs.put(
          new SettingKey(Setting.FOLLOWER_REPLICAS, name),
          ThrottleList.entries(run.id(), run.added()));
      for (int broker : run.from().plus(run.to()).toList()) {
        Setting.RATES.forEach(rate -> needs.put(SettingKey.of(rate, broker), List.of(throttle())));
      }
    }
    int harmless =
        partition == null ? Integer.MAX_VALUE : harmlessMinIsr(run.from(), run.to(), partition);
    if (limits.holdMinIsr() && harmless < ownMinIsr(name, seen)) {
      needs.put(new SettingKey(Setting.MIN_ISR, name), List.of(Integer.toString(harmless)));
    }
    return needs;
  }

  /**
   * The topic with the min ISR that it has when we do not hold it. Just after a hold has ended, an
   * observation may still show the held value.
   */
  public Topic own(Topic topic, Observation seen) {
    return topic.withMinIsr(ownMinIsr(topic.name(), seen));
  }

  private int ownMinIsr(String topic, Observation seen) {
    SettingKey key = new SettingKey(Setting.MIN_ISR, topic);
    SettingValue believed = loans.current(key, seen);
    return Baseline.ownMinIsr(
        loans.all().get(key), believed != null ? believed : seen.settings().get(key));
  }

  /**
   * Whether a move has to stay off the leader's list. That list throttles every follower that is
   * out of the ISR, so under writes an old one might never get back in. One that is down and about
   * to be dropped needs no such care.
   */
  public static boolean hasLaggingOldFollower(
      Partition partition, Replicas from, Replicas to, Brokers brokers) {
    return partition.hasLeader()
        && !from.minus(partition.isr()).filter(b -> to.contains(b) || brokers.isUp(b)).isEmpty();
  }

  /** Dropping only replicas that are out of sync adds nothing to the ELR, and so needs no hold. */
  public static int harmlessMinIsr(Replicas from, Replicas to, Partition partition) {
    return from.containsAll(to) && to.containsAll(partition.isr())
        ? Integer.MAX_VALUE
        : Move.harmlessMinIsr(from, to);
  }

  private String throttle() {
    return Long.toString(limits.throttle());
  }

  private void reconcileRate(SettingKey key, boolean needed, boolean keep, Observation seen) {
    SettingValue now = loans.current(key, seen);
    if (needed && now != null && toReclaim.remove(key)) {
      loans.reclaim(key, seen);
    }
    if (needed
        && now != null
        && now.own() != null
        && !loans.all().containsKey(key)
        && usedByOthers.test(key.broker())) {
      loans.leaveToOthers(key, now.own());
    }
    if (needed || !keep || !limits.throttled()) {
      SettingValue next =
          loans.reconcileValue(key, needed ? throttle() : null, (from, to) -> true, seen);
      if (next != null) {
        values.put(key, next);
      }
    }
  }

  private void reconcileTopic(
      SettingKey key, Set<String> needed, boolean copying, Observation seen) {
    Topic topic = seen.topics().get(key.owner());
    if (topic == null) {
      if (seen.now() - missingSince.computeIfAbsent(key.owner(), name -> seen.now())
          >= Timeouts.CONFIRM) {
        loans.forget(key, seen);
      }
      return;
    }
    missingSince.remove(key.owner());
    if (baseline.recreated(topic) != null) {
      loans.releaseRecreated(key, seen);
    } else if (key.setting().isList()) {
      Set<String> next = loans.reconcileList(key, needed, seen);
      if (next != null) {
        lists.put(key, next);
      }
    } else {
      String hold = needed.stream().min(Comparator.comparingInt(Integer::parseInt)).orElse(null);
      Purpose holding = copying ? Purpose.HOLD_FOR_COPIES : Purpose.HOLD_FOR_DROPS;
      Purpose purpose = hold == null ? Purpose.PUT_BACK : holding;
      BiPredicate<SettingValue, SettingValue> safe =
          (from, to) ->
              gate.permits(topic.withMinIsr(from.minIsr()), to.minIsr(), purpose, seen.now());
      SettingValue next = loans.reconcileValue(key, hold, safe, seen);
      if (next != null) {
        values.put(key, next);
      }
    }
  }

  /**
   * What a partition that is about to start would still lack after this step's changes, or null.
   */
  public @Nullable WaitReason lacking(PartitionRun run, Observation seen) {
    for (Map.Entry<SettingKey, List<String>> need : needs(run, seen).entrySet()) {
      SettingKey key = need.getKey();
      Set<String> list = lists.get(key);
      SettingValue value = values.get(key);
      if (list == null
          && value == null
          && !(key.setting().isRate() && !seen.brokers().isUp(key.broker()))) {
        return new WaitReason.SettingUnavailable(key);
      }
      if (list != null && !list.containsAll(need.getValue())) {
        return new WaitReason.ThrottleListFull(key);
      }
      if (key.setting() == Setting.MIN_ISR
          && value != null
          && value.minIsr() > Move.harmlessMinIsr(run.from(), run.to())) {
        MinIsrGuard.Obstacle obstacle = gate.lastObstacle(key.owner());
        WaitReason.HoldFor holdFor =
            run.copies() ? WaitReason.HoldFor.COPY : WaitReason.HoldFor.DROP;
        return obstacle == null
            ? new WaitReason.HoldNotInForce(key.owner(), holdFor)
            : new WaitReason.HoldBlocked(key.owner(), obstacle, holdFor);
      }
    }
    return null;
  }
}
