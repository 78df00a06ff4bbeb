package kafkarf.format.input;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.app.DescribedCluster;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Disk;
import kafkarf.model.LogDir;
import kafkarf.model.LogDirs;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Adds partition sizes, from the output of kafka-log-dirs.sh, and disk capacities to a cluster that
 * was read from describe text. It warns if the two inputs do not cover the same topics.
 */
public final class DescribedSizes {
  private DescribedSizes() {}

  public static DescribedCluster add(
      DescribedCluster described, LogDirs logs, Map<Integer, Long> capacities) {
    ClusterState sized = described.cluster().with(logs);
    List<Notice> warnings = new ArrayList<>();
    List<String> unsized =
        sized.topics().stream()
            .filter(
                topic -> topic.partitions().stream().anyMatch(p -> p.hasLeader() && p.bytes() < 0))
            .map(Topic::name)
            .toList();
    if (!unsized.isEmpty()) {
      warnings.add(
          Problem.SIZES_UNKNOWN.notice(
              "The list of log directories lacks sizes for "
                  + Words.some(unsized)
                  + ". The bytes on each broker, their balance and the disk guard leave those"
                  + " out."));
    }
    Set<String> shown = sized.topics().stream().map(Topic::name).collect(toSet());
    Set<String> others = new TreeSet<>();
    long bytes = 0;
    for (LogDir dir :
        logs.brokers().values().stream().flatMap(broker -> broker.dirs().stream()).toList()) {
      for (var log : dir.sizes().entrySet()) {
        if (log.getValue() > 0 && !shown.contains(log.getKey().topic())) {
          others.add(log.getKey().topic());
          bytes += log.getValue();
        }
      }
    }
    if (!others.isEmpty()) {
      warnings.add(
          Problem.INPUT_PARTIAL.notice(
              "The brokers also hold %s of %s, which the describe text does not show. The bytes on each broker and their balance leave that out."
                  .formatted(Words.bytes(bytes), Words.some(others)),
              "Describe every topic."));
    }
    ClusterState cluster =
        capacities.isEmpty()
            ? sized
            : sized.withBrokers(
                sized
                    .brokers()
                    .map(broker -> withCapacity(broker, capacities.get(broker.id()), logs)));
    return described.with(cluster).warning(warnings);
  }

  /**
   * Gives a broker a disk of the stated capacity. The space in use is taken to be the size of its
   * logs, so if its logs are not listed, the broker is returned unchanged.
   */
  private static Broker withCapacity(Broker broker, @Nullable Long capacity, LogDirs logs) {
    List<LogDir> dirs = logs.of(broker.id()).dirs();
    return capacity == null || dirs.isEmpty()
        ? broker
        : broker.withDisk(
            new Disk(
                capacity,
                dirs.stream().mapToLong(dir -> dir.logBytes() + dir.bytesToCome(dirs)).sum()));
  }
}
