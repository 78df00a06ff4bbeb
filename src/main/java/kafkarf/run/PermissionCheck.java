package kafkarf.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.message.ExplainedException;
import kafkarf.model.Move;
import kafkarf.model.settings.Setting;
import kafkarf.model.settings.SettingChange;
import kafkarf.model.settings.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Claim;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Failure;

/** Finds out, before anything changes, whether the cluster will let a run do what it has to. */
public final class PermissionCheck {
  private PermissionCheck() {}

  static void require(Cluster cluster, Preflight preflight) {
    if (!preflight.changesAnything()) {
      return;
    }
    if (preflight.movesAnything() && !cluster.mayReassign()) {
      throw new ExplainedException(AccessProblem.Plain.MAY_NOT_REASSIGN);
    }
    List<String> unread =
        preflight.seen().unreadTopics().stream().filter(preflight::changes).toList();
    if (!unread.isEmpty()) {
      throw new ExplainedException(new AccessProblem.TopicSettingsUnreadable(unread));
    }
    SortedMap<SettingKey, String> trials = trials(preflight);
    List<SettingChange> changes = new ArrayList<>();
    trials.forEach((key, value) -> changes.add(new SettingChange(key, value)));
    SortedMap<SettingKey, Failure> denied = denied(cluster, changes);
    if (!denied.isEmpty()) {
      throw new ExplainedException(
          problem(denied.firstKey(), requireNonNull(denied.get(denied.firstKey()))));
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

  private static AccessProblem problem(SettingKey key, Failure failure) {
    if (!failure.lacksAcl()) {
      return new AccessProblem.ChangeForbidden(
          key,
          failure.message(),
          key.setting() == Setting.MIN_ISR
              ? AccessProblem.Plain.LEAVE_MIN_ISR
              : AccessProblem.Plain.GO_UNTHROTTLED);
    }
    return key.setting().isRate()
        ? new AccessProblem.MayNotAlterBroker(key, failure.message())
        : new AccessProblem.MayNotAlterTopic(key, failure.message());
  }

  /** Those of the topics that the cluster will not turn unclean elections off for. */
  static SortedMap<String, Violation> keptUnclean(Cluster cluster, Collection<String> topics) {
    SortedMap<String, Violation> refusals = new TreeMap<>();
    denied(
            cluster,
            topics.stream()
                .map(
                    topic -> new SettingChange(UncleanElections.keyOf(topic), UncleanElections.OFF))
                .toList())
        .forEach(
            (key, failure) ->
                refusals.put(
                    key.owner(),
                    new Violation(
                        Guard.UNCLEAN_ELECTION,
                        new Violation.Entity("topic", key.owner()),
                        new Violation.KeepsUnclean(failure.message()))));
    return refusals;
  }

  /** The other plans that have borrowed from a topic which this user may not change. */
  public static Set<String> plansOutOfReach(Cluster cluster, Records records) {
    Map<SettingKey, Loan> theirs = records.owed();
    Set<SettingKey> own = records.claim().keys();
    theirs.keySet().removeIf(key -> key.setting().isRate() || own.contains(key));
    List<SettingChange> changes = new ArrayList<>();
    theirs.forEach((key, loan) -> changes.add(new SettingChange(key, loan.prior())));
    Set<SettingKey> denied = denied(cluster, changes).keySet();
    Map<String, Claim> claims = new HashMap<>(records.ledger().claims());
    claims.values().removeIf(claim -> Collections.disjoint(claim.keys(), denied));
    return claims.keySet();
  }

  private static SortedMap<SettingKey, Failure> denied(
      Cluster cluster, List<SettingChange> changes) {
    SortedMap<SettingKey, Failure> failures =
        new TreeMap<>(changes.isEmpty() ? Map.of() : cluster.validate(changes));
    failures.values().removeIf(failure -> failure.kind() != Failure.Kind.DENIED);
    return failures;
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
    preflight
        .holds()
        .forEach(
            (topic, value) -> trials.put(new SettingKey(Setting.MIN_ISR, topic), value.toString()));
    preflight.minIsrs().forEach(step -> trials.put(step.key(), Integer.toString(step.value())));
    return trials;
  }
}
