package kafkarf.audit;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.PlacementRules;

/**
 * One thing that a finding asks a plan to do to one topic. Remedies are taken apart into wishes, so
 * that one command can grant those of many findings, and leave out only what cannot be done.
 *
 * @param value the factor, the min ISR or the broker to replace; otherwise 0
 */
record Wish(String topic, Kind kind, int value) {

  /**
   * The kinds of change that a finding can ask for, in the order in which they are given up when a
   * topic cannot have them all.
   */
  enum Kind {
    EVEN_LEADERS,
    EVEN_REPLICAS,
    EVEN_BYTES,
    RACK_SPREAD,
    MIN_ISR,
    FACTOR,
    POLICY,
    REPLACEMENT;

    /**
     * Whether this kind of change evens out the whole cluster, which other changes may do as a side
     * effect.
     */
    boolean isEvenness() {
      return this == EVEN_LEADERS || this == EVEN_REPLICAS || this == EVEN_BYTES;
    }

    /**
     * Whether this kind of change sets a number: the replication factor or the min ISR. One command
     * can have only one value of each, so topics are grouped by them. Every other kind is a flag,
     * such as --fix-racks, and flags can be combined freely.
     */
    boolean isTarget() {
      return this == FACTOR || this == MIN_ISR;
    }
  }

  /**
   * Splits a plan request that mends an audit finding into single changes (wishes), one for each
   * topic and kind of change, so that they can be regrouped into few commands. The request must
   * lower nothing.
   */
  static List<Wish> of(PlanRequest remedy) {
    PlacementRules rules = remedy.rules();
    List<Wish> flags = new ArrayList<>();
    if (remedy.target().replicationFactor() > 0) {
      flags.add(new Wish("", Kind.FACTOR, remedy.target().replicationFactor()));
    }
    if (remedy.target().minIsr() > 0) {
      flags.add(new Wish("", Kind.MIN_ISR, remedy.target().minIsr()));
    }
    if (remedy.policy() != null) {
      flags.add(new Wish("", Kind.POLICY, 0));
    }
    rules.replacedBrokers().forEach(broker -> flags.add(new Wish("", Kind.REPLACEMENT, broker)));
    if (rules.rebalance()) {
      flags.add(
          new Wish(
              "",
              rules.balance() == PlacementRules.Balance.BYTES
                  ? Kind.EVEN_BYTES
                  : Kind.EVEN_REPLICAS,
              0));
    } else if (rules.fixRacks()) {
      flags.add(new Wish("", Kind.RACK_SPREAD, 0));
    } else if (rules.balanceLeaders()) {
      flags.add(new Wish("", Kind.EVEN_LEADERS, 0));
    }
    return remedy.selection().names().stream()
        .flatMap(topic -> flags.stream().map(flag -> flag.forTopic(topic)))
        .toList();
  }

  Wish forTopic(String other) {
    return new Wish(other, kind, value);
  }

  /**
   * Combines the changes that audit findings ask for (wishes), such as a rebalance or a broker's
   * replacement, into the placement rules of one command. The wishes' topics are ignored.
   */
  static PlacementRules rulesFor(Collection<Wish> wishes) {
    Set<Kind> kinds = wishes.stream().map(Wish::kind).collect(toSet());
    boolean rebalance = kinds.contains(Kind.EVEN_REPLICAS) || kinds.contains(Kind.EVEN_BYTES);
    return PlacementRules.DEFAULT
        .with(
            kinds.contains(Kind.EVEN_BYTES)
                ? PlacementRules.Balance.BYTES
                : PlacementRules.DEFAULT.balance(),
            PlacementRules.Movable.of(kinds.contains(Kind.RACK_SPREAD), rebalance))
        .balancingLeaders(kinds.contains(Kind.EVEN_LEADERS) && !rebalance)
        .alsoReplacing(
            wishes.stream()
                .filter(wish -> wish.kind == Kind.REPLACEMENT)
                .map(Wish::value)
                .collect(toSet()));
  }
}
