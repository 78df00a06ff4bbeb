package kafkarf.plan.guard;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;

/** Holds moves against the racks that the brokers really have. */
public interface RackGuard {
  RackGuard OFF = (moves, now, live) -> List.of();

  /** A file has assumed nothing, so it only has to keep the racks that a list of its length can. */
  RackGuard FOR_A_FILE =
      (moves, now, live) -> {
        List<Violation> found = new ArrayList<>();
        for (Move move : live.rackNames().isEmpty() ? List.<Move>of() : moves) {
          int before = perRack(move.from(), live).size();
          int after = perRack(move.to(), live).size();
          if (after < Math.min(before, move.to().size())) {
            found.add(
                new Violation(
                    Guard.RACK_SPREAD,
                    move.id(),
                    "would go from %s, on %s, to %s, on %s"
                        .formatted(Words.count(before, "rack"), move.from(), after, move.to()),
                    move));
          }
        }
        return found;
      };

  /** Judges whole moves, each from its original list. {@code live} has the cordons too. */
  List<Violation> check(List<Move> moves, Function<PartitionId, Partition> now, Brokers live);

  /**
   * For a plan. It is the best for the racks that it assumed, so it is judged only if the real ones
   * differ.
   *
   * @param assumed every broker that the plan knew, with its rack if it knew one
   * @param wanted the brokers that the plan was allowed to use
   * @param fixRacks whether it was asked to move existing followers too
   */
  static RackGuard assuming(List<Broker> assumed, IntPredicate wanted, boolean fixRacks) {
    return (moves, now, live) -> {
      List<Violation> found = new ArrayList<>();
      List<Integer> receivers =
          live.ids(b -> b.up() && !b.cordoned() && b.rack() != null && wanted.test(b.id()));
      for (Move move : areAlike(assumed, live) ? List.<Move>of() : moves) {
        Map<String, Integer> held = perRack(move.to(), live);
        Partition partition = now.apply(move.id());
        List<Integer> dropped = move.dropped().within(partition.inSync()).filter(wanted).toList();
        // Spread is convex, so a list that no single swap improves is the best there is.
        IntPredicate misplaced =
            broker -> {
              int sharing = requireNonNull(held.get(rackOf(broker, live)));
              boolean leads = broker == move.to().first() || broker == partition.leader();
              List<Integer> others =
                  !move.from().contains(broker)
                      ? receivers
                      : leads ? List.of() : fixRacks ? receivers : dropped;
              return sharing > 1
                  && others.stream()
                      .anyMatch(
                          other ->
                              !move.to().contains(other)
                                  && held.getOrDefault(rackOf(other, live), 0) + 1 < sharing);
            };
        Replicas crowded = move.to().filter(misplaced);
        if (!crowded.isEmpty()) {
          found.add(
              new Violation(
                  Guard.RACK_SPREAD,
                  move.id(),
                  "would be on %s, with more replicas in rack %s than the cluster's racks call for"
                      .formatted(move.to(), Words.quote(rackOf(crowded.first(), live)))));
        }
      }
      return found;
    };
  }

  /** Whether the brokers are grouped the same way, whatever the racks are called. */
  private static boolean areAlike(List<Broker> assumed, Brokers live) {
    Set<List<String>> pairs = new HashSet<>();
    for (Broker planned : assumed) {
      String rack = live.contains(planned.id()) ? live.at(live.indexOf(planned.id())).rack() : null;
      if (rack != null && planned.rack() == null) {
        return false;
      }
      if (rack != null) {
        pairs.add(List.of(requireNonNull(planned.rack()), rack));
      }
    }
    return pairs.size() == live.rackNames().size()
        && Stream.of(0, 1)
            .allMatch(
                side ->
                    pairs.stream().map(pair -> pair.get(side)).distinct().count() == pairs.size());
  }

  private static Map<String, Integer> perRack(Replicas list, Brokers live) {
    Map<String, Integer> held = new HashMap<>();
    list.stream().forEach(broker -> held.merge(rackOf(broker, live), 1, Integer::sum));
    return held;
  }

  /** A broker whose rack is unknown is taken to be alone in one. */
  private static String rackOf(int broker, Brokers live) {
    String rack = live.contains(broker) ? live.at(live.indexOf(broker)).rack() : null;
    return rack != null ? rack : "\0" + broker;
  }
}
