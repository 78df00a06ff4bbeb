package kafkarf.plan;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.BrokerDefault;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Topic;
import kafkarf.plan.placement.Placement;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a plan's placement leaves wanting: in the spread over racks, in evenness, and in who
 * leads.
 */
public record PlacementWarnings(
    ClusterState cluster, Scope scope, PlacementRules rules, Proposal proposal) {
  public List<Warning> all(Placement placement) {
    Warning bent =
        placement.bentForDisks()
            ? Warning.of(
                "The most even plan would overfill a disk, so this one is less even and fits.")
            : null;
    Warning lopsided =
        rules.choosesLeaders()
            ? null
            : LeaderShares.lopsided(cluster, scope.selected(), placement.moves());
    return Stream.of(
            lopsided,
            sharedRacks(),
            unequalRacks(),
            bent,
            barredLeaders(),
            restoredLeaders(),
            filledBrokers(),
            missingElections(),
            elections())
        .filter(Objects::nonNull)
        .toList();
  }

  private @Nullable Warning sharedRacks() {
    BestSpread best = new BestSpread(cluster.brokers(), rules::mayReceive);
    long sharing =
        proposal.figures().partitions()
            - proposal.figures().racks().bestAfter()
            + scope.atTarget().stream().filter(p -> !best.isMetBy(p.replicas())).count();
    String which =
        "Existing replicas of %s share a %s"
            .formatted(Words.count(sharing, "partition"), cluster.brokers().racks().noun());
    return sharing == 0 || rules.fixRacks()
        ? null
        : Warning.of(
            which + " needlessly. Only --fix-racks can mend that, at the cost of extra copies.",
            which + ", and stay so. Losing it costs several copies at once.");
  }

  private @Nullable Warning unequalRacks() {
    if (proposal.figures().copies() == 0 && !rules.rebalance()) {
      return null;
    }
    BrokerShares shares =
        BrokerShares.of(cluster.brokers(), scope.selected(), proposal.plan().moves(), rules);
    return shares.crowded().isEmpty() ? null : Warning.of(shares.explanation());
  }

  private @Nullable Warning barredLeaders() {
    Brokers brokers = cluster.brokers();
    Set<Integer> barred =
        Set.copyOf(brokers.ids(broker -> rules.leaders().objection(broker, brokers.racks()) > 0));
    MoveCursor after = new MoveCursor(proposal.plan().moves());
    List<PartitionId> stuck =
        Topic.partitionsWhere(
            barred.isEmpty() ? List.of() : scope.selected(),
            (topic, p) -> barred.contains(after.listOf(topic, p).first()));
    return stuck.isEmpty()
        ? null
        : Warning.of(
            "No replica that is up may lead %s, so one that may not is still the preferred leader. Only a replica on another broker can change that."
                .formatted(Words.some(stuck)));
  }

  private @Nullable Warning restoredLeaders() {
    // Where there are few partitions, some broker always leads none.
    Set<Integer> demoted = rules.restoresLeaders() ? cluster.leadingNothing() : Set.of();
    List<Integer> restored =
        brokersWhere(b -> demoted.contains(b.broker().id()) && b.leadersAfter() > 0);
    return restored.isEmpty()
        ? null
        : Warning.of(
            "This gives leaderships to %s, which holds replicas and leads none now. To keep a broker demoted, name it with --demote-brokers."
                .formatted(Words.brokers(restored)));
  }

  private @Nullable Warning filledBrokers() {
    List<Integer> filled = brokersWhere(b -> b.replicasBefore() == 0 && b.replicasAfter() > 0);
    return filled.isEmpty()
        ? null
        : Warning.of(
            "This gives replicas to %s, which holds none now. To keep a broker empty, name it with --exclude-brokers."
                .formatted(Words.brokers(filled)));
  }

  private List<Integer> brokersWhere(Predicate<Figures.BrokerChange> which) {
    return proposal.figures().brokers().stream().filter(which).map(b -> b.broker().id()).toList();
  }

  private @Nullable Warning missingElections() {
    if (!rules.choosesLeaders()) {
      return null;
    }
    List<PartitionId> due =
        new ArrayList<>(
            WrongLeader.electable(
                WrongLeader.among(scope.selected(), cluster.brokers(), rules, id -> false)));
    if (!due.isEmpty()) {
      due.removeAll(proposal.plan().moves().stream().map(Move::id).collect(toSet()));
    }
    return due.isEmpty()
        ? null
        : Warning.of(
                "The replica lists of %s are right, and only an election is missing. apply with the same flags holds it."
                    .formatted(Words.some(due)))
            .alsoPreviewed();
  }

  private @Nullable Warning elections() {
    Integer automatic = cluster.defaults().get(BrokerDefault.AUTO_LEADER_REBALANCE);
    return !rules.choosesLeaders()
            || proposal.figures().preferredLeadersChanged() == 0
            || Objects.equals(automatic, 0)
        ? null
        : Warning.of(
            (automatic == null
                    ? "If auto.leader.rebalance.enable is on, as it is by default,"
                    : "auto.leader.rebalance.enable is on, so")
                + " the controller will move the leaders by itself within five minutes, all at"
                + " once.");
  }
}
