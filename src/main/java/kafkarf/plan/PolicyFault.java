package kafkarf.plan;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.model.ClusterState;

/**
 * A problem with a policy itself, which no plan can mend.
 *
 * @param subjects the topics concerned
 * @param harmful whether the fault will make a topic lose a setting
 */
public record PolicyFault(Notice notice, List<String> subjects, boolean harmful) {
  private static final String KEEP_IT = "Add it to spec.config to keep it.";

  /** The faults of a policy, given the topics that it covers. */
  public static List<PolicyFault> in(Policy policy, List<TopicGoal> goals, ClusterState cluster) {
    List<String> missing = policy.namesMissingFrom(cluster);
    return Stream.of(
            new PolicyFault(
                Problem.OFF_POLICY.notice(
                    "It has a min.insync.replicas of its own, and its KafkaTopic has none, so"
                        + " Strimzi's operator will delete it.",
                    KEEP_IT),
                where(goals, goal -> goal.losesItsMinIsr(cluster)),
                true),
            new PolicyFault(
                Problem.POLICY_UNUSED.notice("The policy covers none of the selected topics."),
                goals.isEmpty() ? List.of("the whole policy") : List.of(),
                false),
            new PolicyFault(Policy.missing(missing, cluster), missing, false),
            new PolicyFault(
                Problem.OFF_POLICY.notice(
                    "Its KafkaTopic has no min.insync.replicas, and the input does not show whether"
                        + " the topic's value is inherited. If it is not, Strimzi's operator will"
                        + " delete it.",
                    KEEP_IT),
                where(goals, goal -> goal.mayLoseItsMinIsr(cluster)),
                false),
            new PolicyFault(
                Problem.MIN_ISR_AT_RF.notice(
                    "Its KafkaTopic has a min.insync.replicas above its replicas. One restart then"
                        + " stops acks=all writes, and before Kafka 3.7 they are refused all the"
                        + " time."),
                where(goals, PolicyFault::asksForMoreInSyncThanReplicas),
                false))
        .filter(fault -> !fault.subjects.isEmpty())
        .toList();
  }

  private static boolean asksForMoreInSyncThanReplicas(TopicGoal goal) {
    int factor = goal.target().replicationFactor();
    return factor > 0 && goal.target().minIsr() > factor;
  }

  private static List<String> where(List<TopicGoal> goals, Predicate<TopicGoal> test) {
    return goals.stream().filter(test).map(goal -> goal.topic().name()).toList();
  }

  /**
   * This fault as a warning of a plan. Unlike a finding, a warning has no list of subjects, so the
   * topics are named in its text.
   */
  Notice asWarning() {
    return notice.is(Problem.POLICY_UNUSED) ? notice : notice.about(subjects);
  }
}
