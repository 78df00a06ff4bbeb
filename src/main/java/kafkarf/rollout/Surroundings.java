package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kafkarf.model.LogDirs;
import kafkarf.model.Replicas;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * What a run knows of the cluster outside its own partitions. No single observation shows all of
 * this, so each one adds to what is known.
 *
 * @param foreign the replica lists of other people's moves in flight
 * @param logs each broker's last answer about its log directories, so that a broker which misses a
 *     request stays guarded
 * @param unborrowedRates the brokers' own throttle rates, as last read while no run had borrowed
 *     them
 */
record Surroundings(
    List<Replicas> foreign,
    Neighbours neighbours,
    LogDirs logs,
    Map<SettingKey, String> unborrowedRates) {

  static Surroundings atStart(Neighbours neighbours) {
    return new Surroundings(List.of(), neighbours, LogDirs.NONE, Map.of());
  }

  Surroundings after(Observation seen, RunState runState, Predicate<SettingKey> isBorrowed) {
    List<Replicas> moving =
        seen
            .foreignMoves(id -> runState.find(id) == null ? null : runState.get(id).route())
            .keySet()
            .stream()
            .map(id -> requireNonNull(seen.reassignments().get(id)).replicas())
            .toList();
    Map<Integer, LogDirs.OnBroker> sizes = new HashMap<>(logs.brokers());
    sizes.putAll(seen.sizes().brokers());
    Map<SettingKey, String> rates = new HashMap<>(unborrowedRates);
    seen.settings().keySet().stream()
        .filter(key -> key.setting().isRate())
        .forEach(key -> rates.compute(key, (same, before) -> seen.setting(key).own()));
    rates.keySet().removeIf(isBorrowed);
    return new Surroundings(
        moving,
        seen.request().whole()
            ? neighbours.after(seen, id -> runState.find(id) != null)
            : neighbours,
        new LogDirs(sizes),
        rates);
  }

  /**
   * Whether somebody else's reassignment copies to or from this broker, and so relies on its rates.
   */
  boolean usedByOthers(int broker) {
    return foreign.stream().anyMatch(replicas -> replicas.contains(broker));
  }

  /**
   * The brokers' throttle rates that somebody else's reassignment relies on, and that no run has
   * borrowed.
   */
  Map<SettingKey, String> ratesOfOthers() {
    Map<SettingKey, String> rates = new HashMap<>(unborrowedRates);
    rates.keySet().removeIf(key -> !usedByOthers(key.broker()));
    return rates;
  }

  /** Why a partition's move must wait for something outside the plan, or null. */
  @Nullable WaitReason objection(PartitionRun run, RunOptions options) {
    if (!options.direction().yieldsToOthers()) {
      return null;
    }
    if (!foreign.isEmpty() && !options.allows(Guard.OTHER_REASSIGNMENTS)) {
      return new WaitReason(
          Guard.OTHER_REASSIGNMENTS,
          "a reassignment outside this plan is running (--allow other-reassignments)");
    }
    String harm = neighbours.harmBy(run.endpoints());
    return harm == null || options.allows(Guard.NEIGHBOUR_UNDER_MIN_ISR)
        ? null
        : WaitReason.guarded(Guard.NEIGHBOUR_UNDER_MIN_ISR, harm);
  }
}
