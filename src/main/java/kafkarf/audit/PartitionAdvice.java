package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static kafkarf.audit.Finding.Severity.INFO;
import static kafkarf.model.Words.count;

import java.math.BigInteger;
import java.util.List;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;

/**
 * Rules of thumb for partition counts. They know nothing of the workload, so they are given only on
 * request.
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
    int byBrokers = brokers * (brokers < SMALL_CLUSTER ? 3 : 2);
    int advised = Math.max(byBrokers, consumers);
    String rule =
        consumers > byBrokers
            ? "one for each of " + count(consumers, "consumer")
            : (brokers < SMALL_CLUSTER
                    ? "3 times"
                    : brokers > LARGE_CLUSTER ? "2 times" : "at least 2 times")
                + " the "
                + count(brokers, "broker");
    for (Topic selected : topics) {
      String name = selected.name();
      int now = requireNonNull(cluster.topic(name)).partitions().size();
      if (now >= SUSPICIOUS) {
        findings.add(
            "many-partitions",
            INFO,
            "topic",
            List.of(name),
            "1,000 partitions or more is seldom needed, and the count cannot be lowered.");
      } else if (now < advised && !Topic.isInternal(name)) {
        findings.add(
            "few-partitions",
            INFO,
            "topic",
            List.of(name),
            "The rule of thumb is "
                + advised
                + " partitions, "
                + rule
                + ". Adding partitions breaks key order: going from "
                + now
                + " to "
                + advised
                + " moves "
                + Math.round(100 * movedKeys(now, advised))
                + "% of keys.",
            new Finding.AddPartitions(name, advised));
      }
    }
  }
}
