package kafkarf.app;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kafkarf.model.Broker;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.RackRules;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Selection;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.LeaderRules;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.status.Assessment;
import kafkarf.rollout.status.PartitionStatus;
import org.jspecify.annotations.Nullable;

/**
 * The steps that finish or undo a change when brokers that it needs are gone for good: cancel,
 * clean up, and run new plans without those brokers.
 *
 * @param back whether the steps lead back to the old replication factors, and not on to the plan's
 * @param lost the brokers that are down and in the way
 * @param cancel the checks of the cancel that has to come first; null if none is needed
 * @param borrowed the settings that then have to be put back or written off
 * @param plans the requests for the new plans, to be made and executed in turn
 * @param lacking how many brokers have to be added before those plans can be made
 * @param leaderless the plan's partitions that have no leader, which none of these steps can help
 */
public record Recovery(
    boolean back,
    List<Integer> lost,
    @Nullable Preflight cancel,
    Set<SettingKey> borrowed,
    List<PlanRequest> plans,
    int lacking,
    List<PartitionId> leaderless) {

  /**
   * The guards that would refuse the {@code cancel} which is advised as the first step round a dead
   * broker, each with its violations.
   */
  public Map<Guard, List<Violation>> obstacles() {
    return cancel == null ? Map.of() : Violation.byGuard(cancel.violations());
  }

  /**
   * The lost brokers that the cleanup has to be told to forget, because it would otherwise wait for
   * them to put a setting back.
   */
  public List<Integer> writtenOff() {
    // Unclean elections stay off while a new replica on any lost broker is out of sync.
    if (borrowed.stream().anyMatch(key -> key.setting() == Setting.UNCLEAN_ELECTION)) {
      return lost;
    }
    return SettingKey.brokersOf(borrowed).stream().filter(lost::contains).toList();
  }

  /**
   * Works out how to finish or undo a plan whose brokers are gone for good, as a {@link Recovery},
   * from one observation of the cluster.
   *
   * @param request the request that the plan was made for, if that is known
   * @param halt supplies the guard checks that a cancel of the plan would have to pass
   */
  record Finder(
      Assessment status,
      NextRun next,
      @Nullable PlanRequest request,
      boolean running,
      Supplier<Preflight> halt) {
    private Observation seen() {
      return next.preflight().seen();
    }

    /**
     * The steps that finish the change without the brokers that are down. Null unless the plan is
     * going forward, and a target replica list names a broker that is down.
     */
    @Nullable Recovery onward() {
      List<PartitionStatus> entries =
          status.direction().isBack() ? List.of() : movable().filter(e -> !e.goesBack()).toList();
      return entries.stream().allMatch(e -> e.state() == PartitionStatus.State.DONE)
          ? null
          : of(false, entries);
    }

    /**
     * The recovery that restores the old replication factors. Null unless a partition's original
     * list names a broker that is down, and the partition is not back at its old number of replicas
     * or, in a rollback, has a replica that is down.
     */
    @Nullable Recovery back() {
      Predicate<PartitionStatus> needsPlan =
          e -> {
            Replicas now = requireNonNull(e.partition()).source();
            return !down(e.original()).isEmpty()
                && (now.size() != e.original().size() || (e.goesBack() && !down(now).isEmpty()));
          };
      Set<String> topics = movable().filter(needsPlan).map(e -> e.id().topic()).collect(toSet());
      return of(true, movable().filter(e -> topics.contains(e.id().topic())).toList());
    }

    private Stream<PartitionStatus> movable() {
      return status.partitions().stream()
          .filter(
              e ->
                  e.state() != PartitionStatus.State.DRIFTED
                      && requireNonNull(e.partition()).hasLeader());
    }

    private Replicas down(Replicas list) {
      return seen().brokers().down(list);
    }

    private @Nullable Recovery of(boolean back, List<PartitionStatus> entries) {
      Function<PartitionStatus, Replicas> goal = e -> back ? e.original() : e.target();
      SortedSet<Integer> lost = new TreeSet<>();
      entries.forEach(e -> down(goal.apply(e)).addTo(lost));
      if (lost.isEmpty()) {
        return null;
      }
      PlanRequest asked =
          request != null
              ? request
              : PlanRequest.keepingFactors(PlacementRules.DEFAULT, RackRules.NONE);
      PlacementRules rules = rules(back ? PlacementRules.DEFAULT : asked.rules(), lost);
      List<Integer> receivers = seen().brokers().ids(rules::mayReceive);
      int lacking = 0;
      Map<PartitionId, Integer> sizes = new HashMap<>();
      for (PartitionStatus e : entries) {
        Replicas staying = rules.staying(requireNonNull(e.partition()).source());
        sizes.put(e.id(), goal.apply(e).size());
        lacking =
            Math.max(lacking, Placement.brokersLacking(staying, goal.apply(e).size(), receivers));
      }
      boolean whole =
          !back
              && request != null
              && asked.selection().currentRf() == 0
              && asked.policy() == null
              && status.partitions().stream().noneMatch(PartitionStatus::goesBack);
      List<PlanRequest> plans =
          whole
              ? List.of(like(asked, asked.selection(), asked.target(), rules, asked.allowed()))
              : byName(asked, rules, sizes, back);
      boolean inFlight = running || !status.in(PartitionStatus.State.MOVING).isEmpty();
      List<PartitionId> leaderless =
          status.partitions().stream()
              .filter(e -> e.partition() != null && !e.partition().hasLeader())
              .map(PartitionStatus::id)
              .toList();
      return new Recovery(
          back,
          List.copyOf(lost),
          inFlight ? halt.get() : null,
          status.borrowed().keySet(),
          plans,
          lacking,
          leaderless);
    }

    /**
     * The placement rules for the new plans: the rules in {@code first}, with the lost brokers
     * replaced. Brokers that the cluster no longer knows are left out of the rules, since before
     * Kafka 4 a cluster knows a broker that is down only by its replicas.
     */
    private PlacementRules rules(PlacementRules first, Set<Integer> lost) {
      Set<Integer> known = new HashSet<>(seen().brokers().ids(Broker::up));
      seen()
          .topics()
          .values()
          .forEach(t -> t.partitions().forEach(p -> down(p.source()).addTo(known)));
      UnaryOperator<Set<Integer>> ifKnown =
          ids -> new TreeSet<>(ids.stream().filter(known::contains).toList());
      return new PlacementRules(
          first.balance(),
          first.movable(),
          ifKnown.apply(first.brokerList()),
          ifKnown.apply(first.excludedBrokers()),
          limits().maxDiskPercent(),
          ifKnown.apply(first.alsoReplacing(lost).replacedBrokers()),
          new LeaderRules(
              first.leaders().balanced(),
              ifKnown.apply(first.leaders().demoted()),
              first.leaders().racks()));
    }

    /**
     * Makes one request for each pair of replication factor and min ISR that is wanted, naming its
     * topics. A topic whose partitions would need different factors keeps the factors that it has.
     */
    private List<PlanRequest> byName(
        PlanRequest asked, PlacementRules rules, Map<PartitionId, Integer> sizes, boolean back) {
      Map<String, Integer> minIsrs = new HashMap<>();
      for (MinIsrStep step : status.minIsrs()) {
        MinIsrStep wanted = back && !step.back() ? step.reversed() : step;
        if (wanted.state() == MinIsrStep.State.WAITING && (back || !step.back())) {
          minIsrs.put(step.topic(), wanted.value());
        }
      }
      SortedSet<String> names = new TreeSet<>(back ? Set.of() : minIsrs.keySet());
      sizes.keySet().forEach(id -> names.add(id.topic()));
      Map<PlanRequest.Target, List<Topic>> byTarget =
          new TreeMap<>(
              Comparator.comparing(PlanRequest.Target::replicationFactor)
                  .thenComparing(PlanRequest.Target::minIsr)
                  .reversed());
      for (String name : names) {
        Topic topic = requireNonNull(seen().topics().get(name));
        Set<Integer> factors =
            topic.partitions().stream()
                .filter(Partition::hasLeader)
                .map(p -> sizes.getOrDefault(topic.idOf(p), p.source().size()))
                .collect(toSet());
        int minIsr =
            Math.min(
                minIsrs.getOrDefault(name, 0), factors.stream().min(Integer::compare).orElse(0));
        byTarget
            .computeIfAbsent(
                new PlanRequest.Target(factors.size() == 1 ? factors.iterator().next() : 0, minIsr),
                f -> new ArrayList<>())
            .add(topic);
      }
      byTarget
          .keySet()
          .removeIf(
              target ->
                  target.equals(PlanRequest.Target.SAME) && rules.replacedBrokers().isEmpty());
      List<PlanRequest> plans = new ArrayList<>();
      byTarget.forEach(
          (target, topics) -> {
            int factor = target.replicationFactor();
            Selection named =
                new Selection(
                    false,
                    topics.stream().map(Topic::name).toList(),
                    List.of(),
                    List.of(),
                    false,
                    0);
            // Lift this guard, because the original plan has been past it, or the topic was below
            // min ISR before that plan.
            boolean below =
                factor > 0
                    && target.minIsr() == 0
                    && topics.stream().anyMatch(t -> factor < t.settings().minIsr());
            plans.add(
                like(asked, named, target, rules, below ? Set.of(Guard.BELOW_MIN_ISR) : Set.of()));
          });
      return plans;
    }

    private PlanRequest like(
        PlanRequest asked,
        Selection topics,
        PlanRequest.Target target,
        PlacementRules rules,
        Set<Guard> allowed) {
      long rate = limits().throttle();
      Long throttle =
          rate == Limits.NO_THROTTLE || rate == Setting.DEFAULT_RATE
              ? asked.throttle()
              : Long.valueOf(rate);
      return new PlanRequest(
          topics,
          target,
          null,
          asked.lower(),
          rules,
          asked.racks(),
          asked.staging(),
          allowed,
          throttle);
    }

    private Limits limits() {
      return next.preflight().options().limits();
    }
  }
}
