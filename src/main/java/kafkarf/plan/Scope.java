package kafkarf.plan;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.plan.placement.TopicTargets;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that a request selects, divided into those that placement works on and those that
 * are left unchanged.
 *
 * @param selected every selected partition, by topic
 * @param tooLong the partitions that go to placement but keep more replicas than the target, and
 *     why
 * @param moving selected partitions that are in mid-move
 */
public record Scope(
    List<TopicGoal> goals,
    List<Topic> selected,
    List<TopicTargets> targets,
    List<LeftAlone> leftAlone,
    Map<PartitionId, WhyLeft> tooLong,
    List<Partition> atTarget,
    List<PartitionId> moving) {

  /** How many selected partitions of one topic do not change, and why. */
  public record LeftAlone(String topic, int partitions, WhyLeft reason) {}

  /** Why a selected partition does not change. The names appear in JSON output. */
  public enum WhyLeft {
    AT_TARGET("already at the target", null),
    ABOVE_TARGET("above the target", "--lower lowers them."),
    INTERNAL(
        "above the target in an internal topic", "Those are lowered only by their exact name."),
    LEADERLESS("stuck without a leader", "See docs/dead-broker.md."),
    MARKED_FOR_DELETION("marked for deletion", null),
    DISKLESS("diskless, so there is nothing to copy", null),
    DEAD_REPLICA("at the target only by counting a replica that is down", null),
    /** A min ISR is not raised, because a partition has too few replicas for it. */
    TOO_FEW_REPLICAS(
        "limited by a partition with too few replicas", "Plan again once it has more.");

    private final String fact;
    private final @Nullable String cure;

    WhyLeft(String fact, @Nullable String cure) {
      this.fact = fact;
      this.cure = cure;
    }

    /** The reason, in words that can follow "it is". */
    public String fact() {
      return fact;
    }

    public @Nullable String cure() {
      return cure;
    }
  }

  public static Scope of(ClusterState cluster, PlanRequest request) {
    List<TopicGoal> goals = TopicGoal.of(cluster, request);
    Scope scope =
        new Scope(
            goals,
            request.selection().covered(goals.stream().map(TopicGoal::topic)),
            new ArrayList<>(),
            new ArrayList<>(),
            new HashMap<>(),
            new ArrayList<>(),
            new ArrayList<>());
    goals.forEach(topic -> scope.add(topic, request, cluster.brokers()));
    return scope;
  }

  private void add(TopicGoal chosen, PlanRequest request, Brokers brokers) {
    Topic topic = chosen.topic();
    TopicTargets placed = new TopicTargets(topic);
    Map<WhyLeft, Integer> left = new EnumMap<>(WhyLeft.class);
    for (Partition partition : topic.partitions()) {
      if (!request.selection().includes(partition)) {
        continue;
      }
      if (topic.settings().isLeftAlone()) {
        left.merge(
            topic.settings().diskless() ? WhyLeft.DISKLESS : WhyLeft.MARKED_FOR_DELETION,
            1,
            Integer::sum);
      } else if (partition.moving()) {
        moving.add(topic.idOf(partition));
      } else {
        WhyLeft reason = placeOrLeave(chosen, partition, request, placed);
        if (reason == WhyLeft.AT_TARGET) {
          atTarget.add(partition);
          reason = atTarget(partition, brokers);
        }
        if (reason != null) {
          left.merge(reason, 1, Integer::sum);
        }
      }
    }
    if (!placed.partitions().isEmpty()) {
      targets.add(placed);
    }
    left.forEach(
        (reason, partitions) -> leftAlone.add(new LeftAlone(topic.name(), partitions, reason)));
  }

  /**
   * Adds the partition to {@code placed} and returns null, or returns why the partition is left
   * unchanged.
   */
  private @Nullable WhyLeft placeOrLeave(
      TopicGoal chosen, Partition partition, PlanRequest request, TopicTargets placed) {
    PlacementRules rules = request.rules();

    int size = partition.replicas().size();
    int factor = chosen.target().sizeOf(partition);
    Replicas staying = rules.staying(partition.replicas());
    boolean anyway = staying.size() < size || rules.choosesLeaders() || rules.fixRacks();
    if (size == factor && !anyway) {
      return WhyLeft.AT_TARGET;
    }
    if (!partition.hasLeader()) {
      return WhyLeft.LEADERLESS;
    }
    WhyLeft reason = chosen.notLowered();
    if (size > factor && reason != null) {
      if (!anyway) {
        return reason;
      }
      tooLong.put(chosen.topic().idOf(partition), reason);
      factor = size;
    }
    placed.add(partition, factor, staying);
    return null;
  }

  private static WhyLeft atTarget(Partition partition, Brokers brokers) {
    return brokers.allUp(partition.replicas()) ? WhyLeft.AT_TARGET : WhyLeft.DEAD_REPLICA;
  }

  /**
   * Counts the selected partitions that do not change, by topic and reason: those that were kept
   * out of placement, and those for which placement made no move.
   */
  public List<LeftAlone> unchanged(List<Move> moves, Brokers brokers) {
    List<LeftAlone> all = new ArrayList<>(leftAlone);
    MoveCursor changes = new MoveCursor(moves);
    for (TopicTargets target : targets) {
      Topic topic = target.topic();
      Map<WhyLeft, Integer> same = new EnumMap<>(WhyLeft.class);
      for (Partition p : target.partitions()) {
        if (changes.moveOf(topic, p) == null) {
          same.merge(tooLong.getOrDefault(topic.idOf(p), atTarget(p, brokers)), 1, Integer::sum);
        }
      }
      same.forEach((why, partitions) -> all.add(new LeftAlone(topic.name(), partitions, why)));
    }
    return all;
  }
}
