package kafkarf.rollout.status;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Finds the throttle entries and rates of a whole cluster that no move is using, whoever left them.
 */
public final class IdleThrottles {
  private IdleThrottles() {}

  /**
   * Lists the changes that would clear the cluster's unused throttle entries and rates. A
   * throttled-replicas list of {@code *} is meant to last, so it stays, and so do the rates that it
   * relies on. Settings that runs have borrowed are left out, because they are put back and not
   * cleared.
   */
  public static List<LeftoverSettings.Reset> in(Observation inForce, Loans loans) {
    Observation seen = inForce.without(loans.settings());
    Set<SettingKey> reliedOn = ratesOfLastingLists(seen);
    List<LeftoverSettings.Reset> resets = new ArrayList<>();
    seen.settings()
        .forEach(
            (key, value) -> {
              String now = value.own();
              if (now != null && key.setting().isList() && !ThrottleList.isEverything(now)) {
                resets.add(
                    new LeftoverSettings.Reset(
                        key, now, entriesInUse(key.owner(), now, seen), true));
              } else if (now != null && key.setting().isRate() && !reliedOn.contains(key)) {
                resets.add(new LeftoverSettings.Reset(key, now, null, true));
              }
            });
    resets.removeIf(
        reset ->
            Objects.equals(reset.now(), reset.to())
                || reset.isInUse(seen)
                || loans.isFreshlyWritten(reset.key(), seen.now())
                || loans.planThat(plan -> plan.running() && plan.keys().contains(reset.key()))
                    != null);
    resets.sort(Comparator.comparing(LeftoverSettings.Reset::key));
    return resets;
  }

  /**
   * Reduces a throttled-replicas list to the entries for partitions that are moving. Returns the
   * list unchanged if no entry is dropped, and null if none is left. The entries of a note that
   * only a later release can read are kept too.
   */
  private static @Nullable String entriesInUse(String topic, String list, Observation seen) {
    Set<String> moving = ThrottleList.naming(topic, list, seen.reassignments()::containsKey);
    Set<String> kept = ThrottleList.parse(list);
    if (!kept.removeIf(entry -> !moving.contains(entry) && !Note.isNewerPair(entry))) {
      return list;
    }
    return kept.isEmpty() ? null : String.join(",", kept);
  }

  private static Set<SettingKey> ratesOfLastingLists(Observation seen) {
    Set<SettingKey> rates = new HashSet<>();
    for (Topic topic : seen.topics().values()) {
      for (Setting list : Setting.LISTS) {
        if (ThrottleList.isEverything(seen.setting(new SettingKey(list, topic.name())).own())) {
          Setting rate =
              list == Setting.LEADER_REPLICAS ? Setting.LEADER_RATE : Setting.FOLLOWER_RATE;
          topic
              .partitions()
              .forEach(
                  p ->
                      p.replicas().stream()
                          .forEach(broker -> rates.add(SettingKey.of(rate, broker))));
        }
      }
    }
    return rates;
  }
}
