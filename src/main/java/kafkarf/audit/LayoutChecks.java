package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.RackRules;
import kafkarf.model.Topic;
import kafkarf.plan.BrokerShares;
import kafkarf.plan.Figures;
import kafkarf.plan.KeptReplicas;
import kafkarf.plan.LeaderShares;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.PlanWarnings;
import kafkarf.plan.Scope;
import kafkarf.plan.Selection;
import kafkarf.plan.Warning;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;

/** Findings about where replicas are, and how many. */
record LayoutChecks(ClusterState cluster, SafeAdvice advice, Findings findings) {
  private static final int PARTITIONS_PER_CLUSTER = 200_000;

  void run(List<Topic> topics) {
    if (cluster.brokers().racks().names().size() > 1) {
      sharedRacks(topics);
    }
    deadReplicas(topics);
    evenness(topics);
    Warning.LopsidedLeaders lopsided = LeaderShares.lopsided(cluster, topics, List.of());
    if (lopsided != null) {
      findings.warning(
          "lopsided-leaders",
          List.of(lopsided.broker()),
          lopsided.text(),
          Finding.Replan.ofAll(
              topics.stream().map(Topic::name).toList(),
              PlacementRules.DEFAULT.balancingLeaders(true)));
    }
    leadingNothing(topics);
    sizes();
  }

  /** Only a broker that balancing would give two or more: among few partitions, one is chance. */
  private void leadingNothing(List<Topic> topics) {
    Set<Integer> idle = cluster.leadingNothing();
    idle.removeIf(id -> !cluster.brokers().isUp(id));
    if (idle.isEmpty() || topics.isEmpty()) {
      return;
    }
    PlacementRules balancing = PlacementRules.DEFAULT.balancingLeaders(true);
    List<String> names = topics.stream().map(Topic::name).toList();
    PlanRequest request =
        PlanRequest.keepingFactors(balancing, RackRules.NONE)
            .with(new Selection(false, List.of(), names, List.of(), false, 0));
    List<Move> moves =
        Placement.of(cluster, Scope.of(cluster, request).targets(), balancing).moves();
    idle.removeIf(id -> moves.stream().filter(move -> move.to().first() == id).count() < 2);
    findings.info(
        "leads-nothing",
        List.copyOf(idle),
        "It holds replicas and is the preferred leader of none, as after a demotion.",
        Finding.Replan.ofAll(names, balancing));
  }

  /**
   * A rebalance is worked out only if the counts alone give cause, and advised only if it would
   * help.
   */
  private void evenness(List<Topic> topics) {
    Brokers brokers = cluster.brokers();
    BrokerShares shares = BrokerShares.of(brokers, topics, List.of(), PlacementRules.DEFAULT);
    if (!shares.crowded().isEmpty()) {
      findings.info("unequal-racks", shares.crowded(), shares.explanation());
    }
    int[] now = cluster.replicasPerBroker();
    List<Integer> suspects =
        shares.byBroker().keySet().stream()
            .filter(
                id -> {
                  int held = now[brokers.indexOf(id)];
                  return held == 0
                      || BrokerShares.isFarAbove(
                          held, requireNonNull(shares.byBroker().get(id)).replicas());
                })
            .toList();
    if (suspects.isEmpty()) {
      return;
    }
    Finding.Replan rebalance =
        Finding.Replan.ofAll(
            topics.stream().map(Topic::name).toList(), PlacementRules.DEFAULT.rebalancing());
    List<Move> moves = advice.trial(rebalance).moves();
    int[] then = cluster.after(moves).replicasPerBroker();
    List<Integer> uneven =
        suspects.stream()
            .filter(
                id -> {
                  int b = brokers.indexOf(id);
                  return now[b] == 0
                      ? then[b] > 0 && Arrays.stream(now).anyMatch(n -> n > 1)
                      : BrokerShares.isFarAbove(now[b], then[b]);
                })
            .toList();
    Function<int[], Figures.Range> range =
        held ->
            Figures.Range.of(
                shares.byBroker().keySet().stream()
                    .mapToInt(id -> held[brokers.indexOf(id)])
                    .summaryStatistics());
    findings.warning(
        "uneven-brokers",
        uneven,
        "Empty, or holding far more than a fair share. Brokers hold %s replicas; a rebalance makes that %s, by copying %s."
            .formatted(
                range.apply(now),
                range.apply(then),
                Words.count(moves.stream().mapToLong(Move::copies).sum(), "replica")),
        rebalance);
  }

  private void deadReplicas(List<Topic> topics) {
    KeptReplicas dead =
        KeptReplicas.dead(cluster.brokers(), topics, List.of(), PlacementRules.DEFAULT);
    if (dead.lacking() == 0) {
      deadReplicas(dead, 0);
    } else {
      byFactor(dead.partitions())
          .forEach((factor, ids) -> deadReplicas(dead.atFactor(factor, ids), factor));
    }
  }

  /** The factor is 0 if one cure does for partitions of any. */
  private void deadReplicas(KeptReplicas dead, int factor) {
    List<String> names = PartitionId.topicsOf(dead.partitions());
    List<Finding.Remedy> cures = new ArrayList<>();
    if (dead.lacking() == 0) {
      cures.add(
          new Finding.Replan(
              names,
              factor == 0,
              factor,
              PlanRequest.Target.SAME,
              PlacementRules.DEFAULT.alsoReplacing(dead.brokers()),
              false,
              Set.of()));
    } else if (dead.areSpare()) {
      cures.add(Finding.Replan.toFactor(names, factor, dead.receivers()));
    }
    findings.warning(
        "dead-replica",
        dead.partitions(),
        "A replica on %s (down) is no copy. Start what is down or, if it is gone for good, %s"
            .formatted(Words.brokers(dead.brokers()), dead.cure()),
        cures.toArray(Finding.Remedy[]::new));
  }

  private void sharedRacks(List<Topic> topics) {
    Brokers brokers = cluster.brokers();
    BestSpread best = new BestSpread(brokers, PlacementRules.DEFAULT::mayReceive);
    List<PartitionId> shared =
        Topic.partitionsWhere(topics, (topic, p) -> !p.moving() && !best.isMetBy(p.replicas()));
    byFactor(shared).forEach(this::sharedRack);
  }

  private Map<Integer, List<PartitionId>> byFactor(List<PartitionId> ids) {
    return ids.stream()
        .collect(
            groupingBy(
                id -> requireNonNull(cluster.partition(id)).replicas().size(),
                TreeMap::new,
                toList()));
  }

  private void sharedRack(int factor, List<PartitionId> ids) {
    PlacementRules repair =
        PlacementRules.DEFAULT.with(PlacementRules.Balance.TOPIC, PlacementRules.Movable.FOR_RACKS);
    Finding.Remedy fix =
        new Finding.Replan(
            PartitionId.topicsOf(ids),
            false,
            factor,
            PlanRequest.Target.SAME,
            repair,
            false,
            Set.of());
    findings.warning(
        "shared-rack",
        ids,
        "Replicas share a %s needlessly, so losing it costs more copies than it has to."
            .formatted(cluster.brokers().racks().noun()),
        fix);
  }

  private void sizes() {
    Brokers brokers = cluster.brokers();
    int[] replicas = cluster.replicasPerBroker();
    int most = PlanWarnings.REPLICAS_PER_BROKER;
    List<Integer> large = brokers.ids(broker -> replicas[brokers.indexOf(broker.id())] > most);
    findings.info(
        "broker-replicas",
        large,
        ("More than %s replicas on one broker. That is"
                + " ZooKeeper-era guidance; KRaft clusters can hold more.")
            .formatted(Words.number(most)));
    if (cluster.partitionCount() > PARTITIONS_PER_CLUSTER) {
      findings.info(
          "cluster-partitions",
          List.of(
              new Findings.Subject("cluster", Words.count(cluster.partitionCount(), "partition"))),
          ("More than %s partitions in one cluster. That is"
                  + " ZooKeeper-era guidance; KRaft clusters can hold more.")
              .formatted(Words.number(PARTITIONS_PER_CLUSTER)));
    }
  }
}
