package kafkarf.plan.placement;

import java.util.Set;
import kafkarf.model.Broker;
import kafkarf.model.Racks;

/**
 * The operator's rules for which brokers may be preferred leaders.
 *
 * @param balanced whether any partition may get another preferred leader, to even out the
 *     leaderships
 * @param demoted brokers that are to lead nothing
 * @param racks the racks or sites that are to lead everything; empty means any
 */
public record LeaderRules(boolean balanced, Set<Integer> demoted, Set<String> racks) {
  public static final LeaderRules NONE = new LeaderRules(false, Set.of(), Set.of());

  /**
   * How strongly these rules object to a broker as a leader: 0 if it may lead, 1 if it is outside
   * the leader racks, 2 if it is demoted, and 3 if both.
   */
  public int objection(Broker broker, Racks all) {
    boolean outside =
        !racks.isEmpty() && racks.stream().noneMatch(place -> all.isIn(broker.rack(), place));
    return (demoted.contains(broker.id()) ? 2 : 0) + (outside ? 1 : 0);
  }
}
