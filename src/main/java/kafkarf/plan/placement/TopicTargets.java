package kafkarf.plan.placement;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * The partitions of one topic that are to be placed.
 *
 * @param partitions some of the topic's own, in order
 * @param sizes the length that each one's list must have
 * @param staying each one's list without the replicas that have to be replaced
 */
public record TopicTargets(
    Topic topic, List<Partition> partitions, List<Integer> sizes, List<Replicas> staying) {
  public TopicTargets(Topic topic) {
    this(topic, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  public void add(Partition partition, int size, Replicas mayStay) {
    partitions.add(partition);
    sizes.add(size);
    staying.add(mayStay);
  }
}
