package kafkarf.rollout.settings;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
 * Sets and removes the replication throttles of copies. A throttle takes a rate on each broker, and
 * entries in the topic's two throttled-replicas lists.
 */
public final class Throttles {
  /**
   * The facts, besides the moves, that decide the brokers' throttle rates in one step.
   *
   * @param keepsRates whether a broker keeps its rates between its copies
   * @param usedByOthers whether somebody else's reassignment relies on a broker's rates
   */
  public record Situation(Limits limits, boolean keepsRates, IntPredicate usedByOthers) {}

  private final BorrowedSettings borrowed;
  private boolean givenAnew;

  /**
   * The brokers' rates that have been checked for somebody else's override since the operator last
   * gave a throttle ({@link #giveAnew}). A new throttle replaces such an override only once for
   * each rate.
   */
  private final Set<SettingKey> applied = new HashSet<>();

  public Throttles(BorrowedSettings borrowed) {
    this.borrowed = borrowed;
  }

  /**
   * Records that the operator has just given a throttle. That throttle overrides, once, each
   * borrowed rate that somebody else has changed.
   */
  public void giveAnew() {
    givenAnew = true;
    applied.clear();
  }

  /**
   * The borrowed throttle rates that somebody else has changed, and that this run leaves at the
   * changed value.
   */
  public Map<SettingKey, String> overriddenRates(Observation seen) {
    Map<SettingKey, String> rates = borrowed.overriddenRates(seen);
    rates.keySet().removeIf(key -> givenAnew && !applied.contains(key));
    return rates;
  }

  /** The rules for changing throttle rates and throttled-replicas lists in one step. */
  SettingKind in(Situation situation, NoteKeeper notes) {
    return new SettingKind() {
      @Override
      public boolean covers(Setting setting) {
        return setting.isRate() || setting.isList();
      }

      @Override
      public @Nullable SettingValue change(
          SettingKey key, Set<String> wanted, boolean copying, Observation seen) {
        if (key.setting().isRate() && wanted.isEmpty() && situation.keepsRates()) {
          return null;
        }
        if (key.setting().isRate() && !wanted.isEmpty()) {
          settleWhoseRate(key, situation, seen);
          if (awaitsNote(key, BorrowedSetting.lowest(wanted).iterator().next(), notes, seen)) {
            return null;
          }
        }
        return borrowed.change(key, wanted, (from, to) -> true, seen);
      }

      @Override
      public @Nullable WaitReason objection(
          MoveNeeds move, SettingKey key, List<String> needed, SettingValue inForce) {
        return key.setting().isRate() || ThrottleList.covers(inForce.own(), needed)
            ? null
            : new WaitReason(WaitReason.Name.THROTTLE_LIST_FULL, "the " + key + " is full");
      }
    };
  }

  /** Whether a rate is to be set to a value that no note of borrowed settings covers yet. */
  private boolean awaitsNote(SettingKey key, String value, NoteKeeper notes, Observation seen) {
    SettingValue now = borrowed.current(key, seen);
    return now != null
        && !value.equals(now.own())
        && !borrowed.isOverridden(key, seen)
        && !notes.permitsRate(key, value);
  }

  /**
   * Decides whether this run or somebody else controls a broker's rate. A throttle that the
   * operator has just given takes back a rate that somebody overrode. A rate that somebody else's
   * reassignment relies on is left as it is.
   */
  private void settleWhoseRate(SettingKey key, Situation situation, Observation seen) {
    SettingValue now = borrowed.current(key, seen);
    if (now == null) {
      return;
    }
    if (givenAnew && applied.add(key) && borrowed.isOverridden(key, seen)) {
      borrowed.put(borrowed.get(key).ended(seen.now()));
    }
    if (now.own() != null
        && !borrowed.isBorrowed(key)
        && situation.usedByOthers().test(key.broker())) {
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
}
