package kafkarf.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * Finds the warnings about replicas that a plan leaves where they are: offline, lagging, or on a
 * broker that is down or not wanted.
 */
public final class ReplicaWarnings {
  private final ClusterState cluster;
  private final Brokers brokers;
  private final List<Move> moves;
  private final List<Topic> topics;
  private final PlacementRules rules;
  private final KeptReplicas dead;
  private final KeptReplicas unwanted;

  public ReplicaWarnings(
      ClusterState cluster, List<Move> moves, List<Topic> topics, PlacementRules rules) {
    this.cluster = cluster;
    this.moves = moves;
    this.topics = topics;
    this.rules = rules;
    brokers = cluster.brokers();
    dead = KeptReplicas.dead(brokers, topics, moves, rules);
    List<Integer> barred =
        brokers.ids(
            b -> b.up() && !rules.wants(b.id()) && !rules.replacedBrokers().contains(b.id()));
    unwanted = KeptReplicas.on(barred, brokers, topics, moves, rules, Partition::hasLeader);
  }

  /** The warnings for a plan that was made from a request. */
  List<Notice> ofSelection() {
    return present(
        offline(),
        dead(),
        stillOnReplaced(),
        possiblyMoving(),
        lagging(),
        listsNamingDownBrokers(),
        unwanted());
  }

  /**
   * The warnings about replicas left in place, for the review of a reassignment file. There are
   * fewer than for a plan, since the review reports the other problems itself.
   */
  public List<Notice> ofFile() {
    return present(dead(), stillOnReplaced(), possiblyMoving(), lagging());
  }

  private static List<Notice> present(@Nullable Notice... all) {
    return Stream.of(all).filter(Objects::nonNull).toList();
  }

  /**
   * The placement rules, extended to replace the replicas on brokers that are down or not wanted,
   * as far as there are enough other brokers.
   */
  PlacementRules mended() {
    return unwanted.replacedUnder(withDeadReplaced());
  }

  /**
   * The placement rules, extended to replace the replicas on brokers that are down, if there are
   * enough other brokers.
   */
  public PlacementRules withDeadReplaced() {
    return dead.replacedUnder(rules);
  }

  private @Nullable Notice dead() {
    if (dead.isEmpty()) {
      return null;
    }
    return Problem.DEAD_REPLICA.notice(
        "Fewer live copies than replicas, because of %s (down): %s."
            .formatted(Words.brokers(dead.brokers()), Words.some(dead.partitions())),
        "Start what is down or, if it is gone for good, " + dead.cure());
  }

  private @Nullable Notice stillOnReplaced() {
    KeptReplicas left =
        KeptReplicas.on(
            rules.replacedBrokers(), brokers, cluster.topics(), moves, rules, p -> true);
    if (left.isEmpty()) {
      return null;
    }
    return Problem.REPLICAS_STAY.notice(
        "Not everything leaves %s: %s will still have a replica there."
            .formatted(Words.brokers(left.brokers()), Words.some(left.partitions())));
  }

  /**
   * The warning that replicas stay on brokers which the operator has ruled out, or null. Keeping
   * new replicas off a broker does not move the replicas that it has.
   */
  private @Nullable Notice unwanted() {
    if (unwanted.isEmpty()) {
      return null;
    }
    return Problem.REPLICAS_STAY.notice(
        "%s will still have a replica on %s, where no new ones go."
            .formatted(Words.some(unwanted.partitions()), Words.brokers(unwanted.brokers())),
        "%s only says where new replicas go. To move these too, %s"
            .formatted(
                rules.excludedBrokers().isEmpty() ? "--broker-list" : "--exclude-brokers",
                unwanted.cure()));
  }

  private @Nullable Notice possiblyMoving() {
    List<PartitionId> suspect = HiddenMoves.in(cluster, topics);
    return suspect.isEmpty() ? null : CommonNotices.possiblyMoving(suspect);
  }

  private @Nullable Notice lagging() {
    MoveCursor changes = new MoveCursor(moves);
    List<PartitionId> waiting =
        Topic.partitionsWhere(
            topics,
            (topic, p) -> {
              Move move = changes.moveOf(topic, p);
              return move != null
                  && p.isr().size() + topic.settings().observers() < p.replicas().size()
                  && move.to().within(p.replicas()).minus(p.isr()).stream().anyMatch(brokers::isUp);
            });
    if (waiting.isEmpty()) {
      return null;
    }
    return Problem.UNDER_REPLICATED.notice(
        "A replica that stays is up but out of sync: %s.".formatted(Words.some(waiting)),
        "They are not done until it catches up, and before Kafka 4.3 their moves stay in flight"
            + " until then.");
  }

  private @Nullable Notice offline() {
    List<PartitionId> offline = Topic.partitionsWhere(topics, (topic, p) -> !p.hasLeader());
    if (offline.isEmpty()) {
      return null;
    }
    Set<Integer> awaited = new TreeSet<>();
    offline.forEach(id -> awaitedBy(id).addTo(awaited));
    return Problem.OFFLINE.notice(
        "No leader, so nothing can be copied: %s.".formatted(Words.some(offline)),
        ("Start %s, and plan again. If that cannot be, only an unclean election brings them back,"
                + " and it loses records; see docs/dead-broker.md.")
            .formatted(Words.brokers(awaited)));
  }

  /**
   * The brokers to start so that an offline partition gets a leader: the replicas in its last ISR
   * or its ELR, or failing that the replicas that are down, or failing that all its replicas.
   */
  private Replicas awaitedBy(PartitionId id) {
    Partition partition = requireNonNull(cluster.partition(id));
    Replicas all = partition.replicas();
    return Stream.of(all.within(partition.isr().plus(partition.elr())), brokers.down(all))
        .filter(some -> !some.isEmpty())
        .findFirst()
        .orElse(all);
  }

  private @Nullable Notice listsNamingDownBrokers() {
    Set<Integer> named = new TreeSet<>();
    if (!brokers.ids(broker -> !broker.up()).isEmpty()) {
      moves.forEach(move -> brokers.down(move.to()).addTo(named));
    }
    if (named.isEmpty()) {
      return null;
    }
    return Problem.LIST_NAMES_DOWN_BROKER.notice(
        "The new lists name %s (down), so the change cannot finish."
            .formatted(Words.brokers(named)),
        "Meanwhile kafka-reassign-partitions.sh rejects the whole file.");
  }
}
