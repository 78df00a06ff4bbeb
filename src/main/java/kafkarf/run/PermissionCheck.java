package kafkarf.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.message.ExplainedException;
import kafkarf.model.Move;
import kafkarf.model.settings.Setting;
import kafkarf.model.settings.SettingChange;
import kafkarf.model.settings.SettingKey;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.Failure;

/** Finds out, before anything changes, whether the cluster will let a run do what it has to. */
final class PermissionCheck {
  private PermissionCheck() {}

  static void require(Cluster cluster, Preflight preflight) {
    if (!preflight.changesAnything()) {
      return;
    }
    if (preflight.movesAnything() && !cluster.mayReassign()) {
      throw new ExplainedException(AccessProblem.Plain.MAY_NOT_REASSIGN);
    }
    List<String> unread = preflight.seen().unreadTopics();
    if (!unread.isEmpty()) {
      throw new ExplainedException(new AccessProblem.TopicSettingsUnreadable(unread));
    }
    SortedMap<SettingKey, String> trials = trials(preflight);
    List<SettingChange> changes = new ArrayList<>();
    trials.forEach((key, value) -> changes.add(new SettingChange(key, value)));
    Map<SettingKey, Failure> failures = changes.isEmpty() ? Map.of() : cluster.validate(changes);
    for (SettingKey key : trials.keySet()) {
      Failure failure = failures.get(key);
      if (failure != null && failure.kind() == Failure.Kind.DENIED && !failure.lacksAcl()) {
        throw new ExplainedException(
            new AccessProblem.ChangeForbidden(
                key,
                failure.message(),
                key.setting() == Setting.MIN_ISR
                    ? AccessProblem.Plain.LEAVE_MIN_ISR
                    : AccessProblem.Plain.GO_UNTHROTTLED));
      }
      if (failure != null && failure.kind() == Failure.Kind.DENIED) {
        throw new ExplainedException(
            key.setting().isRate()
                ? new AccessProblem.MayNotAlterBroker(key, failure.message())
                : new AccessProblem.MayNotAlterTopic(key, failure.message()));
      }
    }
    List<SettingKey> rates =
        trials.keySet().stream().filter(key -> key.setting().isRate()).toList();
    List<Integer> hidden =
        rates.stream()
            .map(SettingKey::broker)
            .filter(cluster.defaults().hidingRates()::contains)
            .toList();
    if (!hidden.isEmpty()) {
      throw new ExplainedException(new AccessProblem.RatesHidden(hidden));
    }
    if (!rates.isEmpty() && rates.stream().noneMatch(preflight.seen().settings()::containsKey)) {
      throw new ExplainedException(AccessProblem.Plain.RATES_UNREADABLE);
    }
  }

  /** A value for one setting of each topic and broker that the run would change. */
  private static SortedMap<SettingKey, String> trials(Preflight preflight) {
    Limits limits = preflight.options().limits();
    SortedMap<SettingKey, String> trials = new TreeMap<>();
    for (Move move : preflight.moves()) {
      if (limits.throttled() && move.copies() > 0) {
        trials.put(new SettingKey(Setting.LEADER_REPLICAS, move.id().topic()), "0:0");
        for (int b :
            move.from().plus(move.to()).filter(preflight.seen().brokers()::isUp).toList()) {
          trials.put(SettingKey.of(Setting.LEADER_RATE, b), Long.toString(limits.throttle()));
        }
      }
    }
    preflight.holds().forEach(topic -> trials.put(new SettingKey(Setting.MIN_ISR, topic), "1"));
    preflight.minIsrs().forEach(step -> trials.put(step.key(), Integer.toString(step.value())));
    return trials;
  }
}
