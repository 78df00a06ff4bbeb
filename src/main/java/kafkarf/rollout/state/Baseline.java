package kafkarf.rollout.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import kafkarf.message.Words;
import kafkarf.model.LogDirs;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.guard.PartitionGuards;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.records.MinIsrHold;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the cluster and the plan's topics as they were before the change, and checks later
 * observations against that: whether this is the right cluster, whether a topic was recreated, what
 * its original min ISR was, and whether a move passes the guards.
 */
public final class Baseline {
  private final Plan plan;
  private final @Nullable String clusterId;

  /**
   * Whether a matching cluster id or topic id proves that the first observation came from the
   * plan's cluster.
   */
  private final boolean identified;

  private final Map<String, Plan.TopicStamp> stamps;
  private final Map<String, Topic> atStart;

  private final Map<String, Integer> holdsFound = new HashMap<>();

  /**
   * The plan's move of each partition. This map and {@link #lowestHolds} are filled on first use,
   * since they are seldom needed.
   */
  private final Map<PartitionId, Move> moves = new HashMap<>();

  private final Map<String, Integer> lowestHolds = new HashMap<>();

  /**
   * The topic ids and original min ISRs that the first run saw, where the plan does not have them
   * or has other values. They are saved in run.json, because a later run or a rollback can no
   * longer read them from the cluster.
   */
  private final Map<String, Plan.TopicStamp> learned;

  /**
   * Builds the baseline from the plan, the records and the run's first observation. On the plan's
   * first execute, that observation also shows each min ISR from before the change, which the plan
   * may not have known.
   */
  public Baseline(Plan plan, Records records, Observation first, boolean executing) {
    this.plan = plan;
    RunRecord record = records.run();
    boolean firstExecute = executing && record == null;
    Observation seen = first.without(records.loans().settings());
    atStart = seen.topics();
    plan.topics().keySet().forEach(topic -> findHold(topic, first));
    String known =
        plan.clusterId() != null || record == null ? plan.clusterId() : record.clusterId();
    if (plan.clusterId() == null && hasPlannedTopicId(seen)) {
      known = seen.clusterId();
    }
    identified = (known != null && known.equals(seen.clusterId())) || hasPlannedTopicId(seen);
    clusterId = known != null ? known : seen.clusterId();
    Map<String, Plan.TopicStamp> extra = new HashMap<>(record == null ? Map.of() : record.topics());
    for (Topic topic : seen.topics().values()) {
      Plan.TopicStamp planned = plan.topics().get(topic.name());
      if (planned != null) {
        Plan.TopicStamp last = extra.getOrDefault(topic.name(), planned);
        String id = planned.id() != null ? planned.id() : last.id();
        if (id == null) {
          id = topic.id();
        }
        Plan.TopicStamp stamp = new Plan.TopicStamp(id, last.minIsr(), last.minIsrInherited());
        SettingValue now = seen.settings().get(new SettingKey(Setting.MIN_ISR, topic.name()));
        if (!plan.minIsrTargets().containsKey(topic.name())) {
          if (firstExecute) {
            stamp = new Plan.TopicStamp(id, topic.settings().minIsr());
          }
        } else if (last.minIsrInherited() == null
            && now != null
            && isUnchanged(topic.name(), now, firstExecute)) {
          stamp = new Plan.TopicStamp(id, now.minIsr(), now.own() == null);
        }
        if (!Objects.equals(id, planned.id())
            || stamp.assumedMinIsr() != planned.assumedMinIsr()
            || stamp.minIsrInherited() != null) {
          extra.put(topic.name(), stamp);
        }
      }
    }
    learned = Map.copyOf(extra);
    stamps = new HashMap<>(plan.topics());
    stamps.putAll(learned);
  }

  private boolean hasPlannedTopicId(Observation seen) {
    return plan.topics().entrySet().stream()
        .anyMatch(
            planned -> {
              Topic topic = seen.topics().get(planned.getKey());
              return topic != null
                  && topic.id() != null
                  && topic.id().equals(planned.getValue().id());
            });
  }

  /**
   * Whether a topic whose min ISR the plan changes still has its original value. If the plan did
   * not know the original, then on the first execute the target value counts as original too.
   */
  private boolean isUnchanged(String name, SettingValue now, boolean firstExecute) {
    Plan.TopicStamp planned = requireNonNull(plan.topics().get(name));
    return now.minIsr() == planned.assumedMinIsr()
        || (firstExecute
            && planned.minIsr() == TopicSettings.UNKNOWN_MIN_ISR
            && now.minIsr() == requireNonNull(plan.minIsrTargets().get(name)));
  }

  public @Nullable String clusterId() {
    return clusterId;
  }

  public Map<String, Plan.TopicStamp> learned() {
    return learned;
  }

  /**
   * Finds a topic's new replicas that are out of sync: the replicas that any reassignment in flight
   * is adding, and the replicas that a finished move of this plan has added.
   *
   * @param back whether a rollback may have copied the dropped replicas again
   * @param gone the brokers that are gone for good, whose replicas are ignored
   */
  public List<ReplicaId> laggingCopies(Topic topic, boolean back, Set<Integer> gone) {
    List<ReplicaId> lagging = new ArrayList<>();
    for (Partition partition : topic.partitions()) {
      for (int broker :
          partition.replicas().minus(partition.inSync()).filter(b -> !gone.contains(b)).toList()) {
        ReplicaId replica = new ReplicaId(topic.idOf(partition), broker);
        if (partition.adding().contains(broker)
            || (recreated(topic) == null && isCopiedByPlan(replica, back))) {
          lagging.add(replica);
        }
      }
    }
    return lagging;
  }

  /**
   * Whether the plan adds this replica or, if {@code back} is set, drops it so that a rollback has
   * to copy it again.
   */
  public boolean isCopiedByPlan(ReplicaId replica, boolean back) {
    Move move = moveOf(replica.partition());
    return move != null
        && (move.added().contains(replica.broker())
            || (back && move.dropped().contains(replica.broker())));
  }

  /**
   * The plan's move of a partition from its original list to its final list, or null if the plan
   * does not move it.
   */
  private @Nullable Move moveOf(PartitionId id) {
    if (moves.isEmpty()) {
      plan.moves().forEach(move -> moves.put(move.id(), move));
    }
    return moves.get(id);
  }

  /**
   * Whether this run may temporarily lower (hold) a topic's min ISR to {@code value}. If the run
   * may only lower min ISR where that weakens no partition, it may also go as low as an earlier
   * plan of the same command did.
   */
  public boolean mayHold(String topic, int value, RunOptions options) {
    MinIsrHold when = options.limits().holdMinIsr();
    return mayHold(topic, value, when)
        || (when == MinIsrHold.IF_HARMLESS
            && value >= options.heldBefore().getOrDefault(topic, Integer.MAX_VALUE));
  }

  /**
   * Whether a topic's min ISR may be temporarily lowered (held) to {@code value} under the given
   * rule. Under {@link MinIsrHold#IF_HARMLESS} it may if that weakens no partition, or if a hold at
   * least as low was already in force, or permitted by the topic's note, when the run began.
   */
  public boolean mayHold(String topic, int value, MinIsrHold when) {
    return when == MinIsrHold.ALWAYS
        || (when == MinIsrHold.IF_HARMLESS
            && (value >= holdsFound.getOrDefault(topic, Integer.MAX_VALUE)
                || value >= lowestHolds.computeIfAbsent(topic, this::lowestHarmlessHold)));
  }

  /**
   * The plan's topics whose min ISR was already temporarily lowered (held) when the run began, or
   * whose note of borrowed settings permits a hold, each with the lowered value.
   */
  public Map<String, Integer> holdsFound() {
    return holdsFound;
  }

  private void findHold(String topic, Observation first) {
    Note note = Note.on(topic, key -> first.setting(key).own());
    if (note != null && note.lowestHold() != null) {
      holdsFound.put(topic, note.lowestHold());
    }
    Topic own = atStart.get(topic);
    Topic inForce = first.topics().get(topic);
    if (own != null && inForce != null && inForce.settings().minIsr() < own.settings().minIsr()) {
      holdsFound.merge(topic, inForce.settings().minIsr(), Math::min);
    }
  }

  /**
   * The lowest value that a topic's min ISR can be temporarily lowered to without weakening any
   * partition. Replicas that this plan has already added do not count, or a run would stop half way
   * through a topic.
   */
  private int lowestHarmlessHold(String name) {
    Topic topic = atStart.get(name);
    return topic == null
        ? Integer.MAX_VALUE
        : MinIsrGuard.lowestHarmlessHold(
            topic,
            partition -> {
              Move move = moveOf(topic.idOf(partition));
              return Math.min(
                  partition.source().size(), move == null ? Integer.MAX_VALUE : move.from().size());
            });
  }

  public boolean covers(String topic) {
    return stamps.containsKey(topic);
  }

  public @Nullable Violation wrongCluster(Observation seen) {
    return clusterId == null || seen.clusterId() == null || clusterId.equals(seen.clusterId())
        ? null
        : new Violation(
            Guard.WRONG_CLUSTER,
            "cluster " + seen.clusterId(),
            "is not cluster " + clusterId + ", which this plan is for");
  }

  public void requireSameCluster(Observation seen) {
    Violation wrong = wrongCluster(seen);
    if (wrong != null) {
      throw new RefusedException(List.of(wrong));
    }
    if (!identified && plan.isAbsentFrom(seen.topics()::get)) {
      throw RefusedException.wrongCluster(seen.clusterId(), Violation.NONE_OF_THE_TOPICS);
    }
  }

  /**
   * Throws if the cluster may not be the plan's: no cluster id or topic id matches the plan, and
   * some partition is missing or on a replica list that the plan does not have. This check is for a
   * command that would change nothing. Such a command still records that the plan belongs to this
   * cluster, and matching topic names are not enough for that.
   */
  public void requireFound(Observation seen) {
    if (identified) {
      return;
    }
    List<PartitionId> elsewhere = new ArrayList<>();
    Route.of(plan)
        .forEach(
            (id, route) -> {
              if (route.locate(seen.partition(id)) == Route.OFF) {
                elsewhere.add(id);
              }
            });
    if (!elsewhere.isEmpty()) {
      throw RefusedException.wrongCluster(
          seen.clusterId(),
          "does not have %s as the plan does, and no id shows that it is the plan's cluster"
              .formatted(Words.some(elsewhere)));
    }
  }

  /**
   * Looks up a partition in an observation. Returns null if the partition is gone, or its topic was
   * recreated.
   */
  public @Nullable Partition partition(PartitionId id, Observation seen) {
    Topic topic = seen.topics().get(id.topic());
    return topic == null || recreated(topic) != null ? null : topic.partition(id.partition());
  }

  /**
   * Returns a violation if the topic's id shows that it was deleted and created again since the
   * plan was made, and otherwise null.
   */
  public @Nullable Violation recreated(Topic topic) {
    Plan.TopicStamp stamp = stamps.get(topic.name());
    if (stamp == null || stamp.fits(topic)) {
      return null;
    }
    String detail =
        "has the id %s, but the plan is for one with the id %s"
            .formatted(requireNonNull(topic.id()), requireNonNull(stamp.id()));
    return new Violation(Guard.TOPIC_RECREATED, "topic " + topic.name(), detail);
  }

  /**
   * Describes the plan's lasting change of a topic's min ISR, with the value that the topic has at
   * present.
   *
   * @param topic null if the topic does not exist
   * @param own the topic's min ISR as it is without any hold; null if that was not read
   */
  public MinIsrStep minIsrStep(
      String name, boolean back, @Nullable Topic topic, @Nullable SettingValue own) {
    SettingValue now = topic == null || recreated(topic) != null ? null : own;
    String target = requireNonNull(plan.minIsrTargets().get(name)).toString();
    String original = originalMinIsr(name, now);
    int planned = requireNonNull(plan.topics().get(name)).assumedMinIsr();
    if (!back
        && now != null
        && planned < Integer.parseInt(target)
        && Integer.parseInt(target) < now.minIsr()) {
      // What was approved as a raise must not lower an inherited value that the plan did not know.
      original = Integer.toString(planned);
    }
    return new MinIsrStep(name, back, now, back ? target : original, back ? original : target);
  }

  /**
   * Describes the change of a topic's min ISR that the plan makes for good. The present value is
   * read from {@code own}, an observation {@link Observation#without} the runs' temporary changes
   * of settings.
   */
  public MinIsrStep minIsrStep(String name, boolean back, Observation own) {
    return minIsrStep(
        name,
        back,
        own.topics().get(name),
        own.settings().get(new SettingKey(Setting.MIN_ISR, name)));
  }

  /**
   * The min ISR override that a topic had before the plan, or null if it inherited its min ISR.
   * Describe text does not tell an override from a default, so if neither the plan nor a run
   * recorded which it was, a value that is unknown or equals the default is taken as inherited.
   */
  private @Nullable String originalMinIsr(String name, @Nullable SettingValue now) {
    Plan.TopicStamp stamp = requireNonNull(stamps.get(name));
    Optional<String> found = plan.found().get(new SettingKey(Setting.MIN_ISR, name));
    if (stamp.minIsrInherited() == null && found != null) {
      return found.orElse(null);
    }
    boolean inherited =
        stamp.minIsrInherited() != null
            ? stamp.minIsrInherited()
            : stamp.minIsr() == TopicSettings.UNKNOWN_MIN_ISR
                || (now != null
                    && new SettingValue(null, now.inherited()).minIsr() == stamp.minIsr());
    return inherited ? null : Integer.toString(stamp.minIsr());
  }

  /**
   * Checks one move against the guards, and returns the violations, including those of guards that
   * the operator has lifted. Two are excused: a write outage that an allowed hold (a temporarily
   * lowered min ISR) prevents, and going below min ISR in a rollback that only returns the
   * partition to how it was before the change.
   */
  public List<Violation> judge(
      Topic topic, Partition partition, Replicas target, RunOptions options, LogDirs logs) {
    List<Violation> found = new ArrayList<>();
    PartitionGuards.checkMove(topic, partition, target, found);
    PartitionGuards.checkCordons(
        topic.idOf(partition), target, broker -> logs.of(broker).isCordoned(), found);
    boolean returnsToHowItWas =
        options.direction().isBack()
            && partition.inSync().containsAll(target.within(partition.replicas()))
            && topic.settings().minIsr()
                <= requireNonNull(stamps.get(topic.name())).assumedMinIsr();
    found.removeIf(
        v ->
            (v.guard() == Guard.BELOW_MIN_ISR && returnsToHowItWas)
                || (v.guard() == Guard.WRITE_OUTAGE
                    && mayHold(
                        topic.name(), Move.harmlessMinIsr(partition.replicas(), target), options)));
    return found;
  }
}
