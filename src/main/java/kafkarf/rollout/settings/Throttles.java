package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Throttles copies. That takes a rate on each broker, and an entry in each of the topic's two
 * throttled-replicas lists.
 */
public final class Throttles implements SettingKind {
  private final BorrowedSettings borrowed;
  private final IntPredicate usedByOthers;
  private Limits limits = Limits.DEFAULT;
  private boolean reclaimAll;

  /** Rates that a newly given throttle has yet to be applied to. */
  private final Set<SettingKey> toReclaim = new HashSet<>();

  /** As last read. A broker's rates are not read while its copies are only waiting. */
  private final Map<SettingKey, String> unborrowed = new HashMap<>();

  /** The rates that the copies of another plan keep below this run's throttle. */
  private final Map<SettingKey, String> lowered = new HashMap<>();

  /** {@code usedByOthers} has the brokers whose rates somebody else's reassignment relies on. */
  public Throttles(BorrowedSettings borrowed, IntPredicate usedByOthers) {
    this.borrowed = borrowed;
    this.usedByOthers = usedByOthers;
  }

  /** A throttle that is given anew overrides the rates that somebody else has set. */
  public void adjust(Limits changed, boolean newThrottle) {
    limits = changed;
    reclaimAll |= newThrottle;
  }

  /** The rates that hold in place of the throttle, or would once a copy needed them. */
  public Map<SettingKey, String> otherRates(Observation seen) {
    Map<SettingKey, String> rates = borrowed.overriddenRates(seen);
    toReclaim.addAll(reclaimAll ? borrowed.owned().keySet() : Set.of());
    reclaimAll = false;
    rates.keySet().removeAll(toReclaim);
    seen.settings().keySet().stream()
        .filter(key -> key.setting().isRate())
        .forEach(key -> unborrowed.compute(key, (k, before) -> seen.setting(k).own()));
    unborrowed.keySet().removeIf(key -> borrowed.get(key).record() != null);
    lowered.forEach(rates::putIfAbsent);
    lowered.clear();
    unborrowed.keySet().stream()
        .filter(key -> limits.throttled() && usedByOthers.test(key.broker()))
        .forEach(key -> rates.put(key, requireNonNull(unborrowed.get(key))));
    return rates;
  }

  @Override
  public boolean covers(Setting setting) {
    return setting.isRate() || setting.isList();
  }

  @Override
  public @Nullable SettingValue change(
      SettingKey key, Set<String> wanted, boolean copying, Observation seen) {
    if (key.setting().isRate() && !wanted.isEmpty()) {
      BorrowedSetting.lowest(wanted).stream()
          .filter(rate -> Long.parseLong(rate) < limits.throttle())
          .forEach(rate -> lowered.put(key, rate));
      settleWhoseRate(key, seen);
    }
    // A broker keeps its rates between its copies.
    boolean kept = key.setting().isRate() && wanted.isEmpty() && copying && limits.throttled();
    return kept ? null : borrowed.change(key, wanted, (from, to) -> true, seen);
  }

  /**
   * Takes a rate back for a throttle that was given anew, or leaves it to a reassignment that
   * relies on it.
   */
  private void settleWhoseRate(SettingKey key, Observation seen) {
    SettingValue now = borrowed.current(key, seen);
    if (now == null) {
      return;
    }
    if (toReclaim.remove(key) && borrowed.overriddenRates(seen).containsKey(key)) {
      borrowed.put(borrowed.get(key).ended(seen.now()));
    }
    if (now.own() != null
        && borrowed.get(key).record() == null
        && usedByOthers.test(key.broker())) {
      borrowed.put(
          borrowed
              .get(key)
              .recording(now.own(), Set.of(), BorrowedSettings.read(key, seen))
              .withStanding(now.own()));
      borrowed.tell(
          key,
          "keeping the %s, %s, which another reassignment uses".formatted(key, now.own()),
          now.own());
    }
  }

  @Override
  public @Nullable WaitReason objection(
      MoveNeeds move, SettingKey key, List<String> needed, SettingValue inForce) {
    String list = "," + Objects.toString(inForce.own(), "").replace(" ", "") + ",";
    return key.setting().isRate()
            || list.equals("," + ThrottleList.EVERYTHING + ",")
            || needed.stream().allMatch(entry -> list.contains("," + entry + ","))
        ? null
        : new WaitReason(WaitReason.Name.THROTTLE_LIST_FULL, "the " + key + " is full");
  }
}
