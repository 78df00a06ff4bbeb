package kafkarf.plan.placement;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;

/**
 * The partitions of one topic that placement is to choose replica lists for. The three lists have
 * an entry for each partition.
 *
 * @param partitions some or all of the topic's partitions, in order
 * @param sizes the number of replicas that each partition is to have
 * @param staying each partition's present list, without the replicas that have to be replaced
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
