package kafkarf.plan.placement;

import java.util.Set;
import kafkarf.model.Broker;
import kafkarf.model.Racks;

/**
 * Who may be a preferred leader.
 *
 * @param balanced whether every partition may change its own, to make them even
 * @param demoted brokers that are to lead nothing
 * @param racks the racks or sites that are to lead everything; empty means any
 */
public record LeaderRules(boolean balanced, Set<Integer> demoted, Set<String> racks) {
  public static final LeaderRules NONE = new LeaderRules(false, Set.of(), Set.of());

  /** How much it goes against these rules for a broker to lead; 0 if not at all. */
  public int objection(Broker broker, Racks all) {
    boolean outside =
        !racks.isEmpty() && racks.stream().noneMatch(place -> all.isIn(broker.rack(), place));
    return (demoted.contains(broker.id()) ? 2 : 0) + (outside ? 1 : 0);
  }
}
