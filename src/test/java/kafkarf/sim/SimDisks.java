package kafkarf.sim;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.model.LogDir;
import kafkarf.model.LogDirs;
import kafkarf.model.ReplicaId;

/** The log directories of the simulated brokers. Each broker has one vast volume. */
final class SimDisks {
  private static final long CAPACITY = 1_000_000_000_000_000L;

  /** The directories of every broker. A replica is in the first, unless another was chosen. */
  List<String> paths = List.of("/data");

  final Map<ReplicaId, String> chosen = new HashMap<>();

  /** The replicas that are being moved to another directory, and the brokers' rates for that. */
  final Map<ReplicaId, String> arriving = new HashMap<>();

  final Map<Integer, String> rates = new HashMap<>();
  final Set<Integer> full = new TreeSet<>();
  final Set<Integer> cordoned = new TreeSet<>();

  /** The size of each directory of the brokers whose disks are small enough to fill. */
  final Map<Integer, Long> capacities = new HashMap<>();

  LogDirs describe(List<Integer> brokers, List<SimPartition> partitions, long now) {
    Map<Integer, LogDirs.OnBroker> logs = new HashMap<>();
    for (int id : brokers) {
      logs.put(id, new LogDirs.OnBroker(paths.stream().map(path -> empty(id, path)).toList()));
    }
    for (SimPartition partition : partitions) {
      for (int id : partition.replicas.filter(logs::containsKey).toList()) {
        int dir = paths.indexOf(chosen.getOrDefault(new ReplicaId(partition.id, id), paths.get(0)));
        logs.get(id).dirs().get(dir).sizes().put(partition.id, partition.sizeOn(id, now));
      }
    }
    arriving.forEach(
        (id, path) ->
            logs.get(id.broker())
                .dirs()
                .get(paths.indexOf(path))
                .arriving()
                .put(id.partition(), 0L));
    capacities.forEach(
        (id, capacity) ->
            logs.computeIfPresent(
                id,
                (same, on) ->
                    new LogDirs.OnBroker(
                        on.dirs().stream().map(dir -> sized(dir, capacity)).toList())));
    return new LogDirs(logs);
  }

  private static LogDir sized(LogDir dir, long capacity) {
    return new LogDir(
        dir.path(),
        dir.sizes(),
        dir.arriving(),
        capacity,
        Math.max(0, capacity - dir.logBytes()),
        false,
        dir.cordoned());
  }

  private LogDir empty(int broker, String path) {
    long usable = full.contains(broker) ? 0 : CAPACITY;
    return new LogDir(
        path, new HashMap<>(), new HashMap<>(), CAPACITY, usable, false, cordoned.contains(broker));
  }
}
