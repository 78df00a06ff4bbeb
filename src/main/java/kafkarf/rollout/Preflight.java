package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import kafkarf.guard.DiskGuard;
import kafkarf.guard.MinIsrGuard;
import kafkarf.guard.PartitionGuards;
import kafkarf.guard.Route;
import kafkarf.model.Guard;
import kafkarf.model.Limits;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.RunRecord;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.model.Violation;
import org.jspecify.annotations.Nullable;

/**
 * What a run would do, and what the guards say to it, before anything changes.
 *
 * @param moves from each partition's present list to where the run would leave it
 * @param cancels the moves in flight that the run would cancel
 * @param violations lifted ones too
 * @param holds the topics whose min ISR would be held
 * @param blockedHolds those of them whose min ISR cannot be changed now, each with the reason
 * @param noneToSpare the topics that would be left with no more replicas than their min ISR
 */
public record Preflight(
    List<Move> moves,
    List<PartitionId> cancels,
    long bytes,
    long busiestBytes,
    List<Violation> violations,
    SortedSet<String> holds,
    SortedMap<String, String> blockedHolds,
    SortedSet<String> noneToSpare,
    List<Stall> stalls) {

  public static Preflight of(Plan plan, @Nullable RunRecord record, Orders orders, Look look) {
    Baseline baseline = new Baseline(plan, record, look, orders.goal() == Orders.Goal.EXECUTE);
    baseline.requireSameCluster(look);
    Preflight found =
        new Preflight(
            new ArrayList<>(),
            new ArrayList<>(),
            0,
            0,
            new ArrayList<>(),
            new TreeSet<>(),
            new TreeMap<>(),
            new TreeSet<>(),
            new ArrayList<>());
    Map<String, Topic> topics = new HashMap<>();
    Map<String, Violation> recreated = new TreeMap<>();
    for (String name : plan.topics().keySet()) {
      Topic topic = look.topics().get(name);
      Violation other = topic == null ? null : baseline.recreated(topic);
      if (other != null) {
        recreated.put(name, other);
      } else if (topic != null) {
        SettingKey key = new SettingKey(Setting.MIN_ISR, name);
        topics.put(
            name,
            topic.withMinIsr(
                Baseline.ownMinIsr(
                    record == null ? null : record.loans().get(key), look.settings().get(key))));
      }
    }
    // A recreated topic is never touched, but can be skipped like any drift if there are others.
    boolean skippable = orders.allows(Guard.DRIFT) && recreated.size() < plan.topics().size();
    recreated
        .values()
        .forEach(
            v ->
                found.violations.add(
                    skippable ? new Violation(Guard.DRIFT, v.subject(), v.detail()) : v));
    Map<PartitionId, Route> routes = Route.of(plan);
    routes.forEach(
        (id, route) -> {
          if (!recreated.containsKey(id.topic())) {
            found.add(id, route, topics.get(id.topic()), baseline, orders, look);
          }
        });
    return found.withCosts(routes, orders, look);
  }

  private void add(
      PartitionId id,
      Route route,
      @Nullable Topic topic,
      Baseline baseline,
      Orders orders,
      Look look) {
    Partition partition = topic == null ? null : topic.partition(id.partition());
    int at = partition == null ? Route.OFF : route.locate(partition);
    if (topic == null || partition == null || at == Route.OFF) {
      if (orders.goal() != Orders.Goal.CANCEL) {
        violations.add(route.drift(partition));
      }
      return;
    }
    boolean cancel = partition.moving() && Track.mustCancel(route, partition, orders.goal());
    if (cancel) {
      cancels.add(id);
      PartitionGuards.checkCancel(topic, partition, violations);
    }
    int destination = orders.destination(route);
    boolean forward = orders.goal() == Orders.Goal.EXECUTE;
    Replicas target = route.list(forward && !cancel ? Math.max(at, destination) : destination);
    if (orders.goal() == Orders.Goal.CANCEL
        || partition.source().equals(target)
        || (forward && destination == 0 && !partition.moving())) {
      return;
    }
    Move move = new Move(id, partition.source(), target);
    moves.add(move);
    int harmless = Borrowing.harmlessMinIsr(move.from(), move.to(), partition);
    if (harmless < topic.settings().minIsr()
        && orders.limits().holdMinIsr()
        && holds.add(id.topic())) {
      Topic inForce = requireNonNull(look.topics().get(id.topic()));
      String obstacle = MinIsrGuard.obstacleAfterCleanup(inForce);
      if (obstacle != null && harmless < inForce.settings().minIsr()) {
        blockedHolds.put(id.topic(), obstacle);
      }
    }
    if (target.size() > 1 && target.size() <= topic.settings().minIsr()) {
      noneToSpare.add(id.topic());
    }
    Stall stall = Stall.of(id, partition, target, look, look.sizes());
    if (stall != null && !cancel) {
      stalls.add(stall);
    }
    // A partition without a leader is held back by itself. It is no reason to refuse the others.
    if (!partition.moving() && partition.hasLeader()) {
      violations.addAll(baseline.judge(topic, partition, target, orders));
    }
  }

  private Preflight withCosts(Map<PartitionId, Route> routes, Orders orders, Look look) {
    Map<Integer, Long> in = new TreeMap<>();
    Map<Integer, Long> out = new HashMap<>();
    for (Move move : moves) {
      Partition partition = requireNonNull(look.partition(move.id()));
      for (int broker : move.added().toList()) {
        long left =
            Math.max(
                0, partition.knownBytes() - Math.max(0, look.sizes().sizeOn(broker, move.id())));
        in.merge(broker, left, Long::sum);
        out.merge(partition.leader(), left, Long::sum);
      }
    }
    if (!moves.isEmpty()) {
      Map<Integer, Long> gains = new TreeMap<>(in);
      Health.foreignMoves(look, routes::get)
          .forEach(
              (id, target) -> {
                violations.add(PartitionGuards.foreignMove(id, target));
                Partition partition = look.partition(id);
                if (partition != null) {
                  Progress.Copy.of(id, partition, look.sizes())
                      .forEach(
                          copy ->
                              gains.computeIfPresent(
                                  copy.broker(), (b, gain) -> gain + copy.left()));
                }
              });
      DiskGuard guard = new DiskGuard(orders.limits().maxDiskPercent());
      gains.entrySet().stream()
          .map(
              gain -> guard.check(gain.getKey(), look.sizes().disk(gain.getKey()), gain.getValue()))
          .filter(Objects::nonNull)
          .forEach(violations::add);
    }
    long busiest =
        Stream.concat(in.values().stream(), out.values().stream())
            .mapToLong(Long::longValue)
            .max()
            .orElse(0);
    return new Preflight(
        moves,
        cancels,
        in.values().stream().mapToLong(Long::longValue).sum(),
        busiest,
        violations,
        holds,
        blockedHolds,
        noneToSpare,
        stalls);
  }

  public boolean movesAnything() {
    return !moves.isEmpty() || !cancels.isEmpty();
  }

  /** A trial of each kind of setting that the run would change, to find missing permissions by. */
  public List<SettingChange> rehearsal(Limits limits, Look look) {
    Map<SettingKey, String> trials = new TreeMap<>();
    for (Move move : moves) {
      if (limits.throttled() && move.copies() > 0) {
        trials.put(new SettingKey(Setting.LEADER_REPLICAS, move.id().topic()), "0:0");
        move.from().plus(move.to()).stream()
            .filter(look.brokers()::isUp)
            .forEach(
                b ->
                    trials.put(
                        SettingKey.of(Setting.LEADER_RATE, b), Long.toString(limits.throttle())));
      }
    }
    holds.forEach(topic -> trials.put(new SettingKey(Setting.MIN_ISR, topic), "1"));
    return trials.entrySet().stream()
        .map(trial -> new SettingChange(trial.getKey(), trial.getValue()))
        .toList();
  }
}
