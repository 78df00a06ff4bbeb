package kafkarf.plan;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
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
 * Finds the warnings about where a plan puts replicas and leaders: a poor spread over racks, uneven
 * brokers, and the wrong broker leading.
 */
public record PlacementWarnings(
    ClusterState cluster, Scope scope, PlacementRules rules, Proposal proposal) {
  public List<Notice> all(Placement placement) {
    Notice bent =
        placement.bentForDisks()
            ? Problem.UNEVEN_FOR_DISKS.notice(
                "The most even plan would overfill a disk, so this one is less even and fits.")
            : null;
    LeaderShares.Lopsided lopsided =
        rules.choosesLeaders()
            ? null
            : LeaderShares.lopsided(cluster, scope.selected(), placement.moves());
    return Stream.of(
            lopsided == null ? null : lopsided.notice(),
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

  private @Nullable Notice sharedRacks() {
    BestSpread best = new BestSpread(cluster.brokers(), rules::mayReceive);
    long sharing =
        proposal.figures().partitions()
            - proposal.figures().racks().bestAfter()
            + scope.atTarget().stream().filter(p -> !best.isMetBy(p.replicas())).count();
    if (sharing == 0 || rules.fixRacks()) {
      return null;
    }
    return Problem.SHARED_RACK.notice(
        "Existing replicas of %s share a %s needlessly, and stay so."
            .formatted(Words.count(sharing, "partition"), cluster.brokers().racks().noun()),
        "Only --fix-racks can mend that, at the cost of extra copies.");
  }

  private @Nullable Notice unequalRacks() {
    if (proposal.figures().copies() == 0 && !rules.rebalance()) {
      return null;
    }
    BrokerShares shares =
        BrokerShares.of(cluster.brokers(), scope.selected(), proposal.plan().moves(), rules);
    if (shares.crowded().isEmpty()) {
      return null;
    }
    return shares.notice(
        proposal.figures().brokers().stream()
            .collect(toMap(each -> each.broker().id(), Figures.BrokerChange::replicasAfter)));
  }

  private @Nullable Notice barredLeaders() {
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
        : Problem.BARRED_LEADER.notice(
            "No replica that is up may lead %s, so one that may not is still the preferred leader."
                .formatted(Words.some(stuck)),
            "Only a replica on another broker can change that.");
  }

  private @Nullable Notice restoredLeaders() {
    // Where there are few partitions, some broker always leads none.
    Set<Integer> demoted = rules.restoresLeaders() ? cluster.leadingNothing() : Set.of();
    List<Integer> restored =
        brokersWhere(b -> demoted.contains(b.broker().id()) && b.leadersAfter() > 0);
    return restored.isEmpty()
        ? null
        : Problem.DEMOTION_ENDED.notice(
            "This gives leaderships to %s, which %s none now."
                .formatted(Words.brokers(restored), restored.size() == 1 ? "leads" : "lead"),
            "To keep a broker demoted, name it with --demote-brokers.");
  }

  private @Nullable Notice filledBrokers() {
    List<Integer> filled = brokersWhere(b -> b.replicasBefore() == 0 && b.replicasAfter() > 0);
    return filled.isEmpty()
        ? null
        : Problem.FILLS_EMPTY_BROKER.notice(
            "This gives replicas to %s, which %s empty now."
                .formatted(Words.brokers(filled), filled.size() == 1 ? "is" : "are"),
            "To keep a broker empty, name it with --exclude-brokers.");
  }

  private List<Integer> brokersWhere(Predicate<Figures.BrokerChange> which) {
    return proposal.figures().brokers().stream().filter(which).map(b -> b.broker().id()).toList();
  }

  private @Nullable Notice missingElections() {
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
        : Problem.ELECTION_MISSING.notice(
            "The replica lists of %s are right, and only an election is missing."
                .formatted(Words.some(due)),
            "apply with the same flags runs it.");
  }

  private @Nullable Notice elections() {
    Integer automatic = cluster.defaults().get(BrokerDefault.AUTO_LEADER_REBALANCE);
    return !rules.choosesLeaders()
            || proposal.figures().preferredLeadersChanged() == 0
            || Objects.equals(automatic, 0)
        ? null
        : Problem.AUTOMATIC_ELECTIONS.notice(
            (automatic == null
                    ? "If auto.leader.rebalance.enable is on, as it is by default,"
                    : "auto.leader.rebalance.enable is on, so")
                + " the controller will move the leaders by itself within five minutes, all at"
                + " once.");
  }
}
