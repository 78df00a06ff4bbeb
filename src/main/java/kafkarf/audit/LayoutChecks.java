package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.BrokerShares;
import kafkarf.plan.CommonNotices;
import kafkarf.plan.Figures;
import kafkarf.plan.KeptReplicas;
import kafkarf.plan.LeaderShares;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.guard.DiskBudget;
import kafkarf.plan.placement.PlacementRules;

/**
 * The audit's checks of where replicas and leaders are: shared racks, dead replicas, full disks,
 * uneven brokers, and very large counts.
 */
record LayoutChecks(ClusterState cluster, List<Topic> topics, Trials trials, Findings findings) {
  private static final int PARTITIONS_PER_CLUSTER = 200_000;

  void run() {
    if (cluster.brokers().racks().names().size() > 1) {
      sharedRacks();
    }
    deadReplicas();
    fullDisks();
    evenness();
    LeaderShares.Lopsided lopsided = LeaderShares.lopsided(cluster, topics, List.of());
    if (lopsided != null) {
      findings.warning(
          lopsided.notice(),
          List.of(lopsided.broker()),
          ofAllTopics(PlacementRules.DEFAULT.balancingLeaders(true)));
    }
    leadingNothing();
    sizes();
  }

  private Finding.Replan ofAllTopics(PlacementRules rules) {
    return Finding.Replan.placing(topics.stream().map(Topic::name).toList(), rules);
  }

  /**
   * Reports the brokers that hold replicas but are the preferred leader of none. A broker is
   * reported only if balancing would give it at least two leaderships: among few partitions, a gap
   * of one is chance.
   */
  private void leadingNothing() {
    Set<Integer> idle = cluster.leadingNothing();
    idle.removeIf(id -> !cluster.brokers().isUp(id));
    if (idle.isEmpty()) {
      return;
    }
    Finding.Replan balancing = ofAllTopics(PlacementRules.DEFAULT.balancingLeaders(true));
    Map<Integer, Long> gains =
        trials.movesDespiteGuards(balancing.request()).stream()
            .collect(groupingBy(move -> move.to().first(), counting()));
    idle.removeIf(id -> gains.getOrDefault(id, 0L) < 2);
    findings.info(
        Problem.LEADS_NOTHING.notice(
            "It holds replicas and is the preferred leader of none, as after a demotion."),
        List.copyOf(idle),
        balancing);
  }

  /**
   * Reports the brokers whose disks are past the limit. A rebalance by bytes is offered as the
   * remedy only if it brings one of them back under the limit.
   */
  private void fullDisks() {
    List<Integer> full = fullDisks(cluster.brokers());
    if (full.isEmpty()) {
      return;
    }
    Finding.Replan byBytes =
        ofAllTopics(
            PlacementRules.DEFAULT.with(PlacementRules.Balance.BYTES, PlacementRules.Movable.ALL));
    boolean helps =
        !fullDisks(cluster.after(trials.movesDespiteGuards(byBytes.request())).brokers())
            .containsAll(full);
    double fullest =
        cluster.brokers().all().stream().mapToDouble(LayoutChecks::percentFull).max().orElseThrow();
    Notice notice =
        Problem.DISK_FULL.notice(
            "A disk is %s%s%% full, and no plan copies anything to one that is past %s%%."
                .formatted(
                    full.size() > 1 ? "up to " : "",
                    Math.round(fullest),
                    DiskBudget.DEFAULT_PERCENT),
            helps
                ? null
                : "No rebalance makes enough room. Add disks or brokers, or shorten the"
                    + " retention.");
    findings.warning(notice, full, helps ? new Finding.Remedy[] {byBytes} : new Finding.Remedy[0]);
  }

  private static List<Integer> fullDisks(Brokers brokers) {
    return brokers.ids(broker -> percentFull(broker) > DiskBudget.DEFAULT_PERCENT);
  }

  private static double percentFull(Broker broker) {
    return broker.disk() == null ? 0 : broker.disk().fullestPercent();
  }

  /**
   * Reports the brokers that are empty, or hold far more replicas than their share. A rebalance is
   * worked out only if the counts alone give cause, and is advised only if it would help.
   */
  private void evenness() {
    Brokers brokers = cluster.brokers();
    BrokerShares shares = BrokerShares.of(brokers, topics, List.of(), PlacementRules.DEFAULT);
    Map<Integer, Integer> now = replicasByBroker(cluster, shares);
    if (!shares.crowded().isEmpty()) {
      findings.info(shares.notice(now), shares.crowded());
    }
    List<Integer> suspects = new ArrayList<>();
    shares
        .byBroker()
        .forEach(
            (id, share) -> {
              int held = now.getOrDefault(id, 0);
              if (held == 0 || BrokerShares.isFarAbove(held, share.replicas())) {
                suspects.add(id);
              }
            });
    if (suspects.isEmpty()) {
      return;
    }

    Finding.Replan rebalance = ofAllTopics(PlacementRules.DEFAULT.rebalancing());
    List<Move> moves = trials.movesDespiteGuards(rebalance.request());
    Map<Integer, Integer> then = replicasByBroker(cluster.after(moves), shares);
    boolean anyToSpare = rangeOf(now).high() > 1;
    suspects.removeIf(
        id -> {
          int before = now.getOrDefault(id, 0);
          int after = then.getOrDefault(id, 0);
          return before == 0 ? after == 0 || !anyToSpare : !BrokerShares.isFarAbove(before, after);
        });
    findings.warning(
        Problem.UNEVEN_BROKERS.notice(
            "Empty, or holding far more than a fair share. Brokers hold %s replicas; a rebalance makes that %s, by copying %s."
                .formatted(
                    rangeOf(now),
                    rangeOf(then),
                    Words.count(moves.stream().mapToLong(Move::copies).sum(), "replica"))),
        suspects,
        rebalance);
  }

  /** The number of replicas on each broker that can take replicas, by broker id. */
  private static Map<Integer, Integer> replicasByBroker(ClusterState state, BrokerShares shares) {
    int[] held = state.replicasPerBroker();
    return shares.byBroker().keySet().stream()
        .collect(toMap(id -> id, id -> held[state.brokers().indexOf(id)]));
  }

  private static Figures.Range rangeOf(Map<Integer, Integer> held) {
    return Figures.Range.of(held.values().stream().mapToInt(count -> count).summaryStatistics());
  }

  private void deadReplicas() {
    KeptReplicas dead =
        KeptReplicas.dead(cluster.brokers(), topics, List.of(), PlacementRules.DEFAULT);
    if (dead.lacking() == 0) {
      deadReplicas(dead, 0);
    } else {
      byFactor(dead.partitions())
          .forEach((factor, ids) -> deadReplicas(dead.atFactor(factor, ids), factor));
    }
  }

  /**
   * Reports replicas on brokers that are down, with their cure. {@code factor} is the replication
   * factor of all these partitions, or 0 if one cure suits partitions of any factor.
   */
  private void deadReplicas(KeptReplicas dead, int factor) {
    List<String> names = PartitionId.topicsOf(dead.partitions());
    List<Finding.Remedy> cures = new ArrayList<>();
    if (dead.lacking() == 0) {
      cures.add(
          Finding.Replan.of(
              names,
              factor,
              PlanRequest.Target.SAME,
              PlacementRules.DEFAULT.alsoReplacing(dead.brokers())));
    } else if (dead.areSpare()) {
      cures.add(Finding.Replan.toFactor(names, factor, dead.receivers()).lowering());
    }
    findings.warning(
        Problem.DEAD_REPLICA.notice(
            "A replica on %s (down) is no copy.".formatted(Words.brokers(dead.brokers())),
            "Start what is down or, if it is gone for good, " + dead.cure()),
        dead.partitions(),
        cures.toArray(Finding.Remedy[]::new));
  }

  private void sharedRacks() {
    BestSpread best = new BestSpread(cluster.brokers(), PlacementRules.DEFAULT::mayReceive);
    List<PartitionId> shared =
        Topic.partitionsWhere(topics, (topic, p) -> !p.moving() && !best.isMetBy(p.replicas()));
    findings.warning(
        Problem.SHARED_RACK.notice(
            "Replicas share a %s needlessly, so losing it costs more copies than it has to."
                .formatted(cluster.brokers().racks().noun())),
        shared,
        Finding.Replan.placing(
            PartitionId.topicsOf(shared),
            PlacementRules.DEFAULT.with(
                PlacementRules.Balance.TOPIC, PlacementRules.Movable.FOR_RACKS)));
  }

  private Map<Integer, List<PartitionId>> byFactor(List<PartitionId> ids) {
    return ids.stream()
        .collect(
            groupingBy(
                id -> requireNonNull(cluster.partition(id)).replicas().size(),
                TreeMap::new,
                toList()));
  }

  private void sizes() {
    Brokers brokers = cluster.brokers();
    int[] replicas = cluster.replicasPerBroker();
    int most = CommonNotices.REPLICAS_PER_BROKER;
    String guidance = " That is ZooKeeper-era guidance; KRaft clusters can hold more.";
    findings.info(
        Problem.BROKER_REPLICAS.notice(
            "More than %s replicas on one broker.".formatted(Words.number(most)) + guidance),
        brokers.ids(broker -> replicas[brokers.indexOf(broker.id())] > most));
    if (cluster.partitionCount() > PARTITIONS_PER_CLUSTER) {
      findings.info(
          Problem.CLUSTER_PARTITIONS.notice(
              "More than %s partitions in one cluster."
                      .formatted(Words.number(PARTITIONS_PER_CLUSTER))
                  + guidance),
          Findings.cluster(Words.count(cluster.partitionCount(), "partition")));
    }
  }
}
