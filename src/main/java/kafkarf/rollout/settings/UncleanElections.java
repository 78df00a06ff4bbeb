package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.ReplicaId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.records.PlanGoal;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Keeps unclean elections off while a topic is copied. A new replica is in the partition's replica
 * list from its first byte. If the replicas in sync went away, even for a restart, the new replica
 * would be elected, and the rest of the log cut off.
 */
public final class UncleanElections implements SettingKind {
  public static final String OFF = "false";

  private final BorrowedSettings borrowed;

  private final Baseline baseline;
  private final PlanGoal goal;
  private final RunOptions options;
  private final Map<String, Violation> refusals;

  /**
   * For each topic, the lagging replica that last kept unclean elections from being turned on
   * again.
   */
  private final Map<String, ReplicaId> awaited = new HashMap<>();

  /**
   * Creates the rules for one run.
   *
   * @param refusals the topics for which the cluster will not let the run turn unclean elections
   *     off
   */
  public UncleanElections(
      BorrowedSettings borrowed,
      Baseline baseline,
      PlanGoal goal,
      RunOptions options,
      Map<String, Violation> refusals) {
    this.borrowed = borrowed;
    this.baseline = baseline;
    this.goal = goal;
    this.options = options;
    this.refusals = refusals;
  }

  /**
   * Whether this run leaves unclean elections on for a topic, because the operator has lifted the
   * guard, or the cluster refuses to turn them off.
   */
  public boolean leavesOn(String topic) {
    return options.allows(Guard.UNCLEAN_ELECTION) || refusals.containsKey(topic);
  }

  /**
   * The topic's new replicas that are still out of sync, and for which unclean elections have to
   * stay off. If the operator has waived the unclean-election guard, this plan's own copies are
   * left out, but nobody else's.
   */
  private List<ReplicaId> mustNotBeElected(Topic topic) {
    boolean back = goal.goesBack(topic.name());
    return baseline.laggingCopies(topic, back, options.goneBrokers()).stream()
        .filter(
            copy -> !options.allows(Guard.UNCLEAN_ELECTION) || !baseline.isCopiedByPlan(copy, back))
        .toList();
  }

  public static SettingKey keyOf(String topic) {
    return new SettingKey(Setting.UNCLEAN_ELECTION, topic);
  }

  /**
   * Why a copy cannot start, if the cluster refuses to turn unclean elections off for its topic.
   * Otherwise null.
   */
  public @Nullable WaitReason refusal(PartitionRun run) {
    Violation refusal = run.copies() ? refusals.get(run.id().topic()) : null;
    return refusal == null ? null : WaitReason.guarded(refusal.guard(), refusal.detail());
  }

  @Override
  public boolean covers(Setting setting) {
    return setting == Setting.UNCLEAN_ELECTION;
  }

  @Override
  public @Nullable SettingValue change(
      SettingKey key, Set<String> wanted, boolean copying, Observation seen) {
    return borrowed.change(
        key,
        wanted,
        (from, to) -> wanted.isEmpty() ? mayPutBack(key, to, seen) : announce(key),
        seen);
  }

  private boolean announce(SettingKey key) {
    borrowed.tell(key, "turning unclean elections off for " + key.owner(), OFF);
    return true;
  }

  private boolean mayPutBack(SettingKey key, SettingValue original, Observation seen) {
    List<ReplicaId> lagging = mustNotBeElected(requireNonNull(seen.topics().get(key.owner())));
    ReplicaId first = lagging.isEmpty() ? null : lagging.get(0);
    if (first != null && !first.equals(awaited.put(key.owner(), first))) {
      borrowed.tell(
          key,
          "unclean elections stay off until the new replica of %s on broker %s is in sync, or dropped"
              .formatted(first.partition(), first.broker()),
          original.own());
    }
    return first == null;
  }

  @Override
  public @Nullable WaitReason objection(
      MoveNeeds move, SettingKey key, List<String> needed, SettingValue inForce) {
    return inForce.isOn()
        ? WaitReason.guarded(Guard.UNCLEAN_ELECTION, Violation.ALLOWS_UNCLEAN)
        : null;
  }
}
