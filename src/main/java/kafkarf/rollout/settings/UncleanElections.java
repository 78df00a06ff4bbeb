package kafkarf.rollout.settings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kafkarf.model.ReplicaId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Keeps unclean elections off while a topic is copied. A new replica is in the partition's list
 * from its first byte, so if the replicas in sync went away, even for a restart, it would be
 * elected, and the rest of the log cut off.
 */
public final class UncleanElections {
  public static final String OFF = "false";

  private final boolean lifted;
  private final Baseline baseline;
  private final Predicate<String> goesBack;
  private final Map<String, Violation> refusals;
  private final Events events;

  /** By topic: what last kept the setting from being put back. */
  private final Map<String, ReplicaId> awaited = new HashMap<>();

  /** {@code refusals} has the topics that the cluster will not turn them off for. */
  public UncleanElections(
      RunOptions options,
      Baseline baseline,
      Predicate<String> goesBack,
      Map<String, Violation> refusals,
      Events events) {
    lifted = options.allows(Guard.UNCLEAN_ELECTION);
    this.baseline = baseline;
    this.goesBack = goesBack;
    this.refusals = refusals;
    this.events = events;
  }

  public static SettingKey keyOf(String topic) {
    return new SettingKey(Setting.UNCLEAN_ELECTION, topic);
  }

  /** Whether this run turns them off for a topic that allows them. */
  boolean guards(String topic) {
    return !lifted && !refusals.containsKey(topic);
  }

  /** Why a move cannot be made safe at all, or null. */
  public @Nullable WaitReason objection(PartitionRun run) {
    Violation refusal = run.copies() ? refusals.get(run.id().topic()) : null;
    return refusal == null ? null : WaitReason.guarded(refusal.guard(), refusal.detail());
  }

  /** Whether the setting may change now. The operator is told of the change or the wait. */
  boolean permits(Topic topic, boolean puttingBack, Event.About change) {
    if (!puttingBack) {
      events.add(Event.Kind.SETTING, "turning unclean elections off for " + topic.name(), change);
      return true;
    }
    List<ReplicaId> lagging =
        lifted ? List.of() : baseline.laggingCopies(topic, goesBack.test(topic.name()));
    ReplicaId first = lagging.isEmpty() ? null : lagging.get(0);
    if (first != null && !first.equals(awaited.put(topic.name(), first))) {
      events.add(
          Event.Kind.SETTING,
          ("unclean elections stay off until the new replica of"
                  + " %s on broker %s is in sync, or dropped")
              .formatted(first.partition(), first.broker()),
          change);
    }
    return first == null;
  }
}
