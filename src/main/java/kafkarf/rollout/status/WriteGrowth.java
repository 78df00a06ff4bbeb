package kafkarf.rollout.status;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;

/**
 * Finds copies that can never catch up, by comparing two samples of the leaders' sizes with the
 * throttles in force.
 */
final class WriteGrowth {
  private WriteGrowth() {}

  /**
   * A throttle is shared by all of a broker's copies, so their growth is added up for each broker
   * and direction.
   */
  static Map<PartitionId, Stall> outgrowing(
      Map<PartitionId, Partition> moving, LogDirs earlier, long millis, Observation seen) {
    Map<SettingKey, Long> load = new HashMap<>();
    Map<PartitionId, List<SettingKey>> links = new HashMap<>();
    moving.forEach(
        (id, partition) -> {
          long before = earlier.sizeOn(partition.leader(), id);
          long gained = seen.sizes().sizeOn(partition.leader(), id) - before;
          long growth = gained * 1000 / Math.max(1, millis);
          if (before < 0 || growth <= 0) {
            return;
          }
          for (int broker : partition.adding().minus(partition.isr()).toList()) {
            SettingKey out = SettingKey.of(Setting.LEADER_RATE, partition.leader());
            for (SettingKey link : List.of(SettingKey.of(Setting.FOLLOWER_RATE, broker), out)) {
              load.merge(link, growth, Long::sum);
              links.computeIfAbsent(id, key -> new ArrayList<>()).add(link);
            }
          }
        });
    Map<PartitionId, Stall> stalls = new HashMap<>();
    for (PartitionId id : links.keySet()) {
      for (SettingKey link : requireNonNull(links.get(id))) {
        String rate = seen.setting(link).effective();
        long growth = requireNonNull(load.get(link));
        if (rate != null && growth >= Long.parseLong(rate.strip())) {
          stalls.putIfAbsent(
              id, new Stall(id, Stall.Cause.OUTGROWS_THROTTLE, link.broker(), growth));
        }
      }
    }
    return stalls;
  }
}
