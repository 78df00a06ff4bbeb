package kafkarf.audit;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.List;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;

/**
 * Advises on the partition counts of topics, by rules of thumb. The rules know nothing of the
 * workload, so the advice is given only on request.
 */
public final class PartitionAdvice {
  private static final int SMALL_CLUSTER = 6;
  private static final int LARGE_CLUSTER = 12;
  private static final int SUSPICIOUS = 1000;

  private PartitionAdvice() {}

  /**
   * The share of keys that the default partitioner sends elsewhere once the partition count
   * changes.
   */
  public static double movedKeys(int from, int to) {
    return 1
        - BigInteger.valueOf(from).gcd(BigInteger.valueOf(to)).doubleValue() / Math.max(from, to);
  }

  static void add(ClusterState cluster, List<Topic> topics, int consumers, Findings findings) {
    int brokers = cluster.brokers().size();
    int times = brokers < SMALL_CLUSTER ? 3 : 2;
    int byBrokers = brokers * times;
    int advised = Math.max(byBrokers, consumers);
    boolean medium = brokers >= SMALL_CLUSTER && brokers <= LARGE_CLUSTER;
    String perBroker =
        medium
            ? "at least %s times the %s".formatted(times, Words.count(brokers, "broker"))
            : "%s times the %s".formatted(times, Words.count(brokers, "broker"));
    String rule =
        consumers > byBrokers ? "one for each of " + Words.count(consumers, "consumer") : perBroker;
    for (Topic selected : topics) {
      String name = selected.name();
      int now = requireNonNull(cluster.topic(name)).partitions().size();
      if (now >= SUSPICIOUS) {
        findings.info(
            Problem.MANY_PARTITIONS.notice(
                "1,000 partitions or more is seldom needed, and the count cannot be lowered."),
            List.of(name));
      } else if (now < advised && !Topic.isInternal(name)) {
        findings.info(
            Problem.FEW_PARTITIONS.notice(
                ("The rule of thumb is %s partitions, %s. Adding partitions breaks"
                        + " key order: going from %s to %s moves %s%% of keys.")
                    .formatted(
                        advised, rule, now, advised, Math.round(100 * movedKeys(now, advised)))),
            List.of(name),
            new Finding.AddPartitions(name, advised));
      }
    }
  }
}
