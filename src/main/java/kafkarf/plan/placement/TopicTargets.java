package kafkarf.plan.placement;

import java.util.List;
import kafkarf.model.Partition;
import kafkarf.model.Topic;

/**
 * The partitions of one topic that are to be placed.
 *
 * @param partitions some of the topic's own, in order
 * @param sizes the length that each one's list must have
 */
public record TopicTargets(Topic topic, List<Partition> partitions, List<Integer> sizes) {}
