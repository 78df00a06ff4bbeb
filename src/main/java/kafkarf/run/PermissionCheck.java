package kafkarf.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kafkarf.message.ExplainedException;
import kafkarf.message.Words;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.Refusals;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.settings.UncleanElections;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import org.jspecify.annotations.Nullable;

/** Finds out, before anything changes, whether the cluster will let a run do what it has to. */
public final class PermissionCheck {
  private static final String MANAGED =
      " Where a managed service forbids broker settings, pass --throttle none.";

  private PermissionCheck() {}

  public static void require(Cluster cluster, Preflight preflight) {
    if (preflight.movesAnything() && !cluster.mayReassign()) {
      throw lacksAcl("this user may not reassign partitions.", "Grant it Alter on the cluster.");
    }
    List<String> unread =
        preflight.seen().unreadTopics().stream().filter(preflight::changes).toList();
    if (!unread.isEmpty()) {
      throw lacksAcl(
          "the settings of " + Words.some(unread) + " cannot be read.",
          "Grant this user DescribeConfigs on the topics.");
    }
    SortedMap<SettingKey, String> trials = trials(preflight);
    // Kafka refuses all of a topic's changes in one request together, so min ISR is validated in a
    // request of its own.
    SortedMap<SettingKey, Failure> denied = new TreeMap<>();
    trials.entrySet().stream()
        .collect(
            Collectors.partitioningBy(
                each -> each.getKey().setting() == Setting.MIN_ISR,
                toMap(Map.Entry::getKey, Map.Entry::getValue)))
        .values()
        .forEach(some -> denied.putAll(denied(cluster, some)));
    if (!denied.isEmpty()) {
      throw refusal(denied.firstKey(), requireNonNull(denied.get(denied.firstKey())));
    }
    List<SettingKey> rates =
        trials.keySet().stream().filter(key -> key.setting().isRate()).toList();
    List<Integer> hidden =
        SettingKey.brokersOf(rates).stream()
            .filter(cluster.defaults().hidingRates()::contains)
            .toList();
    if (!hidden.isEmpty()) {
      throw new ExplainedException(
          "a replication rate is set on "
              + Words.brokers(hidden)
              + ", and Kafka 2.4 and 2.5.0 do not reveal its value, so it could not be put back.",
          "Pass --throttle none, which leaves it alone. Or delete leader.replication.throttled.rate"
              + " and follower.replication.throttled.rate there, and set them again afterwards."
              + " Nothing was changed.");
    }
    if (!rates.isEmpty() && rates.stream().noneMatch(preflight.seen().settings()::containsKey)) {
      throw lacksAcl(
          "the brokers' settings cannot be read, so their throttles could not be put back.",
          "Grant this user DescribeConfigs on the cluster." + MANAGED);
    }
  }

  private static ExplainedException lacksAcl(String problem, String grant) {
    return new ExplainedException(
        problem, grant + " docs/security.md lists the ACLs. Nothing was changed.");
  }

  private static ExplainedException refusal(SettingKey key, Failure failure) {
    if (failure.lacksAcl()) {
      return lacksAcl(
          "the " + key + " cannot be changed: " + failure.message(),
          "Grant this user AlterConfigs on the "
              + (key.setting().isRate() ? "cluster." + MANAGED : "topic."));
    }
    String without =
        key.setting() == Setting.MIN_ISR
            ? "leave min ISR alone: plan no change of it, and pass --no-hold-min-isr, with --allow"
                + " write-outage for a raise."
            : "pass --throttle none.";
    Matcher stale =
        Pattern.compile("Unknown topic config name: ([\\w.]*\\w)").matcher(failure.message());
    if (stale.find()) {
      return new ExplainedException(
          "topic %s still has %s, a setting of an older release, and Kafka 4.0.0 to 4.2.0 then reject any change of its settings."
              .formatted(key.owner(), stale.group(1)),
          "Delete that setting from the topic, or " + without + " Nothing was changed.");
    }
    return new ExplainedException(
        "the cluster does not allow the " + key + " to be changed: " + failure.message(),
        "That is an alter-config policy or a rule of the service, and no ACL will help. Have it"
            + " lifted, or "
            + without
            + " Nothing was changed.");
  }

  /**
   * Finds out which optional changes the cluster would refuse: turning unclean elections off, and
   * writing a note of borrowed settings in a topic's config. {@code first} is the run's first
   * observation.
   */
  static Refusals refusals(Cluster cluster, Plan plan, RunOptions options, Observation first) {
    List<String> unclean =
        plan.topics().keySet().stream()
            .filter(
                topic ->
                    !options.allows(Guard.UNCLEAN_ELECTION)
                        && first.setting(UncleanElections.keyOf(topic)).isOn())
            .toList();
    Set<String> lists = new HashSet<>(Notes.in(first, Loans.EMPTY).byTopic().keySet());
    lists.addAll(plan.topics().keySet());
    return new Refusals(keptUnclean(cluster, unclean), withoutNote(cluster, lists));
  }

  /**
   * The topics, among those given, whose config the cluster will not let a run write its note of
   * borrowed settings in.
   */
  public static Set<String> withoutNote(Cluster cluster, Collection<String> topics) {
    Map<SettingKey, String> trials =
        topics.stream()
            .collect(
                toMap(topic -> new SettingKey(Setting.FOLLOWER_REPLICAS, topic), any -> "0:0"));
    return denied(cluster, trials).keySet().stream().map(SettingKey::owner).collect(toSet());
  }

  /**
   * The topics, among those given, for which the cluster refuses to turn unclean elections off,
   * each with the guard violation to report.
   */
  public static SortedMap<String, Violation> keptUnclean(
      Cluster cluster, Collection<String> topics) {
    SortedMap<String, Violation> refusals = new TreeMap<>();
    denied(
            cluster,
            topics.stream().collect(toMap(UncleanElections::keyOf, any -> UncleanElections.OFF)))
        .forEach(
            (key, failure) -> {
              String detail =
                  "allows unclean elections, and the cluster refuses to turn them off (%s)"
                      .formatted(failure.message());
              refusals.put(
                  key.owner(),
                  new Violation(Guard.UNCLEAN_ELECTION, "topic " + key.owner(), detail));
            });
    return refusals;
  }

  /**
   * The ids of the other plans that have temporarily changed a topic setting which this user has no
   * permission to change. This command could not put such a setting back, so it ignores those
   * plans' settings.
   */
  public static Set<String> plansOutOfReach(Cluster cluster, Records records) {
    Map<SettingKey, @Nullable String> originals = new HashMap<>();
    records.borrowed().forEach((key, setting) -> originals.put(key, setting.original()));
    Set<SettingKey> own = records.needs().keys();
    originals.keySet().removeIf(key -> key.setting().isRate() || own.contains(key));
    Set<SettingKey> denied = denied(cluster, originals).keySet();
    Map<String, PlanNeeds> needs = new HashMap<>(records.loans().plans());
    needs.values().removeIf(plan -> Collections.disjoint(plan.keys(), denied));
    return needs.keySet();
  }

  private static SortedMap<SettingKey, Failure> denied(
      Cluster cluster, Map<SettingKey, ? extends @Nullable String> values) {
    List<SettingChange> changes = new ArrayList<>();
    values.forEach((key, value) -> changes.add(new SettingChange(key, value)));
    SortedMap<SettingKey, Failure> failures =
        new TreeMap<>(changes.isEmpty() ? Map.of() : cluster.validate(changes));
    failures.values().removeIf(failure -> failure.kind() != Failure.Kind.DENIED);
    return failures;
  }

  /**
   * The changes to validate with the cluster: a value for each setting that the run would change.
   * Unclean elections are left to {@link #keptUnclean}, because the operator may accept a refusal
   * to turn them off.
   */
  private static SortedMap<SettingKey, String> trials(Preflight preflight) {
    Map<SettingKey, List<String>> needed = new HashMap<>();
    preflight.needs().forEach(move -> needed.putAll(move.settings()));
    SortedMap<SettingKey, String> trials = new TreeMap<>();
    needed.forEach((key, values) -> trials.put(key, String.join(",", values)));
    trials
        .keySet()
        .removeIf(
            key ->
                key.setting() == Setting.UNCLEAN_ELECTION
                    || (key.setting().isRate() && !preflight.seen().brokers().isUp(key.broker())));
    preflight.minIsrs().forEach(step -> trials.put(step.key(), Integer.toString(step.value())));
    return trials;
  }
}
