package kafkarf.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.model.LogDir;
import kafkarf.model.LogDirs;
import kafkarf.model.PartitionId;
import kafkarf.model.ReplicaId;
import kafkarf.rollout.state.Failure;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeLogDirsOptions;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.TopicPartitionReplica;
import org.apache.kafka.common.errors.ReplicaNotAvailableException;

/** Reads the brokers' log directories, and chooses among them for new replicas. */
record AdminLogDirs(Admin admin, AdminCalls calls) {
  LogDirs read(Collection<Integer> brokers) {
    Map<Integer, LogDirs.OnBroker> logs = new HashMap<>();
    long deadline = calls.deadline(calls.perBrokerTimeout());
    var options = new DescribeLogDirsOptions().timeoutMs(calls.perBrokerTimeout());
    for (var each : admin.describeLogDirs(brokers, options).descriptions().entrySet()) {
      Map<String, LogDirDescription> directories = calls.answer(each.getValue(), deadline).value();
      if (directories != null && !directories.isEmpty()) {
        logs.put(
            each.getKey(),
            new LogDirs.OnBroker(
                new TreeMap<>(directories)
                    .entrySet().stream().map(dir -> dirOf(dir.getKey(), dir.getValue())).toList()));
      }
    }
    return new LogDirs(logs);
  }

  private static LogDir dirOf(String path, LogDirDescription directory) {
    Map<PartitionId, Long> sizes = new HashMap<>();
    Map<PartitionId, Long> arriving = new HashMap<>();
    directory
        .replicaInfos()
        .forEach(
            (partition, replica) ->
                (replica.isFuture() ? arriving : sizes)
                    .put(AdminCluster.idOf(partition), Math.max(0, replica.size())));
    return new LogDir(
        path,
        sizes,
        arriving,
        directory.totalBytes().orElse(0),
        directory.usableBytes().orElse(0),
        directory.error() != null,
        directory.isCordoned());
  }

  /**
   * Tells brokers which log directory each new replica is to go in, and returns the failures. For a
   * replica that does not exist yet, a broker answers with an error and remembers the choice. For a
   * replica that exists, the same call would start an unthrottled move between disks, so this first
   * looks which exist.
   */
  Map<ReplicaId, Failure> choose(Map<ReplicaId, String> paths) {
    Map<TopicPartitionReplica, ReplicaId> ids = new HashMap<>();
    paths
        .keySet()
        .forEach(
            id ->
                ids.put(
                    new TopicPartitionReplica(
                        id.partition().topic(), id.partition().partition(), id.broker()),
                    id));
    Map<ReplicaId, Failure> failures = new HashMap<>();
    Map<TopicPartitionReplica, String> absent = new HashMap<>();
    long deadline = calls.deadline();
    for (var each : admin.describeReplicaLogDirs(ids.keySet()).values().entrySet()) {
      ReplicaId id = requireNonNull(ids.get(each.getKey()));
      var answer = calls.answer(each.getValue(), deadline);
      String present = answer.value() == null ? null : answer.value().getCurrentReplicaLogDir();
      if (answer.error() != null) {
        failures.put(id, calls.failure(answer.error()));
      } else if (present == null) {
        absent.put(each.getKey(), requireNonNull(paths.get(id)));
      } else if (!present.equals(paths.get(id))) {
        failures.put(
            id,
            new Failure(
                Failure.Kind.REJECTED, "it still has a log of the partition in " + present + "."));
      }
    }
    deadline = calls.deadline();
    for (var each : admin.alterReplicaLogDirs(absent).values().entrySet()) {
      Throwable error = calls.answer(each.getValue(), deadline).error();
      if (error != null && !(error instanceof ReplicaNotAvailableException)) {
        failures.put(requireNonNull(ids.get(each.getKey())), calls.failure(error));
      }
    }
    return failures;
  }
}
