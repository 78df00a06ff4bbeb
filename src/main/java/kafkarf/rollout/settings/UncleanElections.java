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
 * Keeps unclean elections off while a topic is copied. A new replica is in the partition's list
 * from its first byte, so if the replicas in sync went away, even for a restart, it would be
 * elected, and the rest of the log cut off.
 */
public final class UncleanElections implements SettingKind {
  public static final String OFF = "false";

  private final BorrowedSettings borrowed;

  private final Baseline baseline;
  private final PlanGoal goal;
  private final RunOptions options;
  private final Map<String, Violation> refusals;

  /** By topic: what last kept the setting from being put back. */
  private final Map<String, ReplicaId> awaited = new HashMap<>();

  /** {@code refusals} has the topics that the cluster will not turn them off for. */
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

  /** Whether this run does without turning them off for its own copies of a topic. */
  public boolean leavesOn(String topic) {
    return options.allows(Guard.UNCLEAN_ELECTION) || refusals.containsKey(topic);
  }

  /** A lifted guard gives up the protection of this plan's own copies, and of no others. */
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

  /** Why a move cannot be made safe at all, or null. */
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
