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
 * The cluster and topics as they were before the change, and the guards that compare an observation
 * with them.
 */
public final class Baseline {
  private final Plan plan;
  private final @Nullable String clusterId;

  /**
   * Whether a cluster id or a topic id shows that the first observation is of the plan's cluster.
   */
  private final boolean identified;

  private final Map<String, Plan.TopicStamp> stamps;
  private final Map<String, Topic> atStart;

  private final Map<String, Integer> holdsFound = new HashMap<>();

  /** Both are filled only when they are needed, which is seldom. */
  private final Map<PartitionId, Move> moves = new HashMap<>();

  private final Map<String, Integer> lowestHolds = new HashMap<>();

  /** The stamps that the plan lacks, and so the run record has to keep. */
  private final Map<String, Plan.TopicStamp> learned;

  /**
   * The observation is the run's first. If this is the plan's first execute, it also shows each min
   * ISR from before the change, which the plan may not have known.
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
        String id =
            planned.id() != null ? planned.id() : last.id() != null ? last.id() : topic.id();
        Plan.TopicStamp stamp = new Plan.TopicStamp(id, last.minIsr(), last.minIsrInherited());
        SettingValue now = seen.settings().get(new SettingKey(Setting.MIN_ISR, topic.name()));
        if (!plan.minIsrTargets().containsKey(topic.name())) {
          stamp = firstExecute ? new Plan.TopicStamp(id, topic.settings().minIsr()) : stamp;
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

  /** Whether a min ISR that the plan changes is still as the plan found it, as far as it knew. */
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
   * The replicas of a topic that are out of sync, and that a copy has put there: one in flight,
   * whoever's it is, or one of this plan's that has landed.
   *
   * @param back whether a rollback may have copied the dropped replicas again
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

  /** Whether the plan adds a replica or, if it is going {@code back}, has to restore it. */
  public boolean isCopiedByPlan(ReplicaId replica, boolean back) {
    Move move = moveOf(replica.partition());
    return move != null
        && (move.added().contains(replica.broker())
            || (back && move.dropped().contains(replica.broker())));
  }

  /** The plan's whole move of a partition, or null. */
  private @Nullable Move moveOf(PartitionId id) {
    if (moves.isEmpty()) {
      plan.moves().forEach(move -> moves.put(move.id(), move));
    }
    return moves.get(id);
  }

  /** Whether a topic's min ISR may be held at a value. */
  public boolean mayHold(String topic, int value, RunOptions options) {
    MinIsrHold when = options.limits().holdMinIsr();
    return mayHold(topic, value, when)
        || (when == MinIsrHold.IF_HARMLESS
            && value >= options.heldBefore().getOrDefault(topic, Integer.MAX_VALUE));
  }

  /**
   * With no flag, it may if that weakens no partition, or if the hold is in force or noted already.
   */
  public boolean mayHold(String topic, int value, MinIsrHold when) {
    return when == MinIsrHold.ALWAYS
        || (when == MinIsrHold.IF_HARMLESS
            && (value >= holdsFound.getOrDefault(topic, Integer.MAX_VALUE)
                || value >= lowestHolds.computeIfAbsent(topic, this::lowestHarmlessHold)));
  }

  /**
   * The plan's topics that were held when the run began, or whose note permits a hold, each with
   * its value.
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
   * The copies that this plan has made do not count, or a run would stop half way through a topic.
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
   * For a command that would change nothing. Its record would tie the plan to this cluster, and
   * topics of the same names are not enough for that.
   */
  public void requireFound(Observation seen) {
    List<PartitionId> elsewhere = new ArrayList<>();
    (identified ? Map.<PartitionId, Route>of() : Route.of(plan))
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

  /** Null if it is gone, or its topic was recreated. */
  public @Nullable Partition partition(PartitionId id, Observation seen) {
    Topic topic = seen.topics().get(id.topic());
    return topic == null || recreated(topic) != null ? null : topic.partition(id.partition());
  }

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
   * The plan's change of a topic's min ISR.
   *
   * @param topic null if it does not exist
   * @param own its min ISR apart from any hold; null if that was not read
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

  /** The same, from an observation that is {@link Observation#without} the borrowed settings. */
  public MinIsrStep minIsrStep(String name, boolean back, Observation own) {
    return minIsrStep(
        name,
        back,
        own.topics().get(name),
        own.settings().get(new SettingKey(Setting.MIN_ISR, name)));
  }

  /** Describe text does not tell an override from a default, so with no record that is inferred. */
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
   * What the guards say to one move, lifted or not. With min ISR held there is no write outage, and
   * a rollback may go below min ISR if the topic was there before the change.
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
