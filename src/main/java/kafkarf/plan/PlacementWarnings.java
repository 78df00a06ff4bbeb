package kafkarf.plan;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.BestSpread;
import kafkarf.model.BrokerDefault;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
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
    return Stream.of(lopsided, sharedRacks(), unequalRacks(), bent, barredLeaders(), elections())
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
