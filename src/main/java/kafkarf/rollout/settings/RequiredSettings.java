package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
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
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.settings.MinIsrGate.Purpose;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/** Works out which settings the active partitions need, and borrows them. */
public final class RequiredSettings {

  private Limits limits;
  private final KnownLoans loans;
  private final SettingLoans borrowing;
  private final SharedLoans shared;
  private final Baseline baseline;
  private final IntPredicate usedByOthers;
  private final MinIsrGate gate;
  private final UncleanElections unclean;

  /** Rates that a newly given throttle has yet to be applied to. */
  private final Set<SettingKey> toReclaim = new HashSet<>();

  /** As last read. A broker's rates are not read while its copies are only waiting. */
  private final Map<SettingKey, String> unborrowedRates = new HashMap<>();

  /** The rates that the copies of another plan keep below this run's throttle. */
  private final Map<SettingKey, String> lowered = new HashMap<>();

  private final Map<String, Long> missingSince = new HashMap<>();

  /**
   * What each setting will be once this step's changes are made. A key is absent where that cannot
   * be told.
   */
  private final Map<SettingKey, Set<String>> lists = new HashMap<>();

  private final Map<SettingKey, SettingValue> values = new HashMap<>();

  public RequiredSettings(
      RunOptions options,
      KnownLoans loans,
      SettingLoans borrowing,
      SharedLoans shared,
      Baseline baseline,
      IntPredicate usedByOthers,
      MinIsrGate gate,
      UncleanElections unclean) {
    this.unclean = unclean;
    limits = options.limits();
    this.loans = loans;
    this.borrowing = borrowing;
    this.shared = shared;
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
    unborrowedRates.keySet().removeIf(key -> loans.of(key) != null);
    lowered.forEach(rates::putIfAbsent);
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
    loans.all().keySet().stream().sorted().forEach(key -> loans.dropIfOldNews(key, seen));
    loans.all().keySet().stream().sorted().forEach(key -> wanted.put(key, new LinkedHashSet<>()));
    Set<PartitionId> relying = new HashSet<>();
    for (PartitionRun run : moves) {
      needs(run, seen)
          .forEach(
              (key, needed) -> {
                wanted.computeIfAbsent(key, k -> new LinkedHashSet<>()).addAll(needed);
                relying.add(run.id());
              });
    }
    for (SettingKey key : List.copyOf(wanted.keySet())) {
      if (!requireNonNull(wanted.get(key)).isEmpty()) {
        loans.claim(key);
      } else if (shared.hasOtherRunner(key)) {
        loans.handOver(key);
        wanted.remove(key);
      }
    }
    for (SharedLoans.OtherMove other : shared.besides(relying, limits, seen)) {
      Partition now = seen.partition(other.id());
      needs(
              other.id(),
              other.move().source(),
              other.move().target(),
              now == null ? Partition.NO_LEADER : now.leader(),
              other.limits(),
              value -> keepsHold(other, value),
              seen)
          .forEach(
              (key, needed) -> {
                if (wanted.containsKey(key) && loans.of(key) != null) {
                  wanted.get(key).addAll(needed);
                }
              });
    }
    lists.clear();
    values.clear();
    lowered.clear();
    wanted.forEach(
        (key, needed) -> {
          if (key.setting().isRate()) {
            reconcileRate(key, least(needed), keepRates, seen);
          } else if (seen.covers(key.owner())) {
            reconcileTopic(key, needed, copying.contains(key.owner()), seen);
          }
        });
  }

  /** Where moves need different rates or holds, the lowest serves them all. */
  private static @Nullable String least(Set<String> values) {
    return values.stream().min(Comparator.comparingLong(Long::parseLong)).orElse(null);
  }

  private Map<SettingKey, List<String>> needs(PartitionRun run, Observation seen) {
    return needs(
        run.id(),
        run.from(),
        run.to(),
        run.leader(),
        limits,
        value -> baseline.mayHold(run.id().topic(), value, limits.holdMinIsr()),
        seen);
  }

  /**
   * Only its own run can tell whether a hold is harmless for another plan's move. If so, it has
   * taken it.
   */
  private boolean keepsHold(SharedLoans.OtherMove other, int value) {
    Loan loan = loans.of(new SettingKey(Setting.MIN_ISR, other.id().topic()));
    return other.limits().holdMinIsr() == MinIsrHold.ALWAYS
        || (loan != null && loan.showsIn(Integer.toString(value)));
  }

  /** For a list, the entries that a move needs; for another setting, the value. */
  private Map<SettingKey, List<String>> needs(
      PartitionId id,
      Replicas from,
      Replicas to,
      int leader,
      Limits under,
      IntPredicate mayHold,
      Observation seen) {
    Map<SettingKey, List<String>> needs = new LinkedHashMap<>();
    String name = id.topic();
    Partition partition = seen.partition(id);
    if (!from.containsAll(to) && under.throttled()) {
      if (partition == null || !hasLaggingOldFollower(partition, from, to, seen.brokers())) {
        // Any old replica may come to lead during the copy, as may a new one that has caught up.
        needs.put(
            new SettingKey(Setting.LEADER_REPLICAS, name),
            ThrottleList.entries(id, from.plus(to.filter(broker -> broker == leader))));
      }
      needs.put(
          new SettingKey(Setting.FOLLOWER_REPLICAS, name),
          ThrottleList.entries(id, to.minus(from)));
      List<String> rate = List.of(Long.toString(under.throttle()));
      for (int broker : from.plus(to).toList()) {
        Setting.RATES.forEach(side -> needs.put(SettingKey.of(side, broker), rate));
      }
    }
    if (!from.containsAll(to)
        && unclean.guards(name)
        && own(UncleanElections.keyOf(name), seen).isOn()) {
      needs.put(UncleanElections.keyOf(name), List.of(UncleanElections.OFF));
    }
    int harmless = partition == null ? Integer.MAX_VALUE : Move.harmlessMinIsr(from, to, partition);
    if (harmless < ownMinIsr(name, seen) && mayHold.test(harmless)) {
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
    return seen.settings().containsKey(key)
        ? own(key, seen).minIsr()
        : TopicSettings.UNKNOWN_MIN_ISR;
  }

  private SettingValue own(SettingKey key, Observation seen) {
    return requireNonNullElse(loans.own(key, seen), seen.setting(key));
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

  private void reconcileRate(
      SettingKey key, @Nullable String rate, boolean keep, Observation seen) {
    boolean needed = rate != null;
    if (rate != null && Long.parseLong(rate) < limits.throttle()) {
      lowered.put(key, rate);
    }
    SettingValue now = loans.current(key, seen);
    if (needed && now != null && toReclaim.remove(key)) {
      borrowing.reclaim(key, seen);
    }
    if (needed
        && now != null
        && now.own() != null
        && loans.of(key) == null
        && usedByOthers.test(key.broker())) {
      borrowing.leaveToOthers(key, now.own());
    }
    if (needed || !keep || !limits.throttled()) {
      SettingValue next = borrowing.reconcileValue(key, rate, (from, to) -> true, seen);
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
    Loan loan = loans.of(key);
    if ((loan != null && loan.topicId() != null)
        ? loan.predates(topic)
        : baseline.recreated(topic) != null) {
      borrowing.releaseRecreated(key, seen);
    } else if (key.setting().isList()) {
      Set<String> next = borrowing.reconcileList(key, needed, seen);
      if (next != null) {
        lists.put(key, next);
      }
    } else if (key.setting() == Setting.UNCLEAN_ELECTION) {
      String wanted = needed.isEmpty() ? null : UncleanElections.OFF;
      BiPredicate<SettingValue, SettingValue> safe =
          (from, to) ->
              unclean.permits(
                  topic,
                  wanted == null,
                  new Event.About(key, to.own(), loan == null ? from.own() : loan.prior()));
      values.compute(key, (k, none) -> borrowing.reconcileValue(key, wanted, safe, seen));
    } else {
      String hold = least(needed);
      Purpose holding = copying ? Purpose.HOLD_FOR_COPIES : Purpose.HOLD_FOR_DROPS;
      Purpose purpose = hold == null ? Purpose.PUT_BACK : holding;
      BiPredicate<SettingValue, SettingValue> safe =
          (from, to) ->
              gate.permits(
                  topic.withMinIsr(from.minIsr()),
                  to.minIsr(),
                  new Event.About(key, to.own(), loan == null ? from.own() : loan.prior()),
                  purpose,
                  seen.now());
      SettingValue next = borrowing.reconcileValue(key, hold, safe, seen);
      if (next != null) {
        values.put(key, next);
      }
    }
  }

  /**
   * What a partition that is about to start would still lack after this step's changes, or null.
   */
  public @Nullable WaitReason lacking(PartitionRun run, Observation seen) {
    // Just after another run has put one of these back, a read may still show its value, and so
    // hide
    // the need for it.
    for (Setting setting : List.of(Setting.MIN_ISR, Setting.UNCLEAN_ELECTION)) {
      SettingKey key = new SettingKey(setting, run.id().topic());
      if (loans.own(key, seen) == null && seen.settings().containsKey(key)) {
        return WaitReason.unavailable(key);
      }
    }
    for (Map.Entry<SettingKey, List<String>> need : needs(run, seen).entrySet()) {
      SettingKey key = need.getKey();
      Set<String> list = lists.get(key);
      SettingValue value = values.get(key);
      if (list == null
          && value == null
          && !(key.setting().isRate() && !seen.brokers().isUp(key.broker()))) {
        return WaitReason.unavailable(key);
      }
      if (list != null && !list.containsAll(need.getValue())) {
        return new WaitReason("the " + key + " is full");
      }
      if (key.setting() == Setting.UNCLEAN_ELECTION && value != null && value.isOn()) {
        return WaitReason.guarded(Guard.UNCLEAN_ELECTION, Violation.ALLOWS_UNCLEAN);
      }
      if (key.setting() == Setting.MIN_ISR
          && value != null
          && value.minIsr() > Move.harmlessMinIsr(run.from(), run.to())) {
        String obstacle = gate.lastObstacle(key.owner());
        String holdFor =
            run.copies() ? "--no-hold-min-isr --allow write-outage" : "--no-hold-min-isr";
        return obstacle == null
            ? new WaitReason(
                "min.insync.replicas of %s cannot be held now (%s)".formatted(key.owner(), holdFor))
            : new WaitReason(
                "min.insync.replicas of %s cannot be held, because %s (%s)"
                    .formatted(key.owner(), obstacle, holdFor));
      }
    }
    return null;
  }
}
