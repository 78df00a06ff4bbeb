package kafkarf.plan.guard;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import org.jspecify.annotations.Nullable;

/**
 * Checks that moves spread their replicas well over the racks and sites that the live brokers
 * really have.
 */
public interface RackGuard {
  RackGuard OFF = (moves, now, live) -> List.of();

  /**
   * The guard for a reassignment file. A file records no racks that it was made for, so a move only
   * must not reduce the number of racks or sites that its partition is in, unless the new list is
   * too short to cover them.
   */
  RackGuard FOR_A_FILE =
      (moves, now, live) ->
          live.racks().names().isEmpty()
              ? List.of()
              : moves.stream().flatMap(move -> Stream.ofNullable(narrowing(move, live))).toList();

  /**
   * Returns a violation for each move that is spread badly. Each move must be whole, from the
   * partition's original list to its final one. {@code live} must show cordons too, and have every
   * broker that the moves name.
   */
  List<Violation> check(List<Move> moves, Function<PartitionId, Partition> now, Brokers live);

  private static @Nullable Violation narrowing(Move move, Brokers live) {
    for (int level = 0; level < live.racks().levels(); level++) {
      int before = live.perDomain(move.from(), level).length;
      int after = live.perDomain(move.to(), level).length;
      if (after < Math.min(before, move.to().size())) {
        String held = Words.count(before, level + 1 < live.racks().levels() ? "site" : "rack");
        return new Violation(
            Guard.RACK_SPREAD,
            move.id(),
            "would go from %s, on %s, to %s, on %s".formatted(held, move.from(), after, move.to()),
            move);
      }
    }
    return null;
  }

  /**
   * The guard for a plan that the planner made. Such a plan has the best spread for the racks that
   * it assumed, so its moves are checked only if the real racks differ.
   *
   * @param assumed every broker that the plan knew, with its rack if it knew one
   * @param wanted the brokers that the plan was allowed to use
   * @param fixRacks whether the plan was asked to move existing followers too
   */
  static RackGuard assuming(Brokers assumed, IntPredicate wanted, boolean fixRacks) {
    return (moves, now, live) -> {
      List<Violation> found = new ArrayList<>();
      if (areAlike(assumed, live)) {
        return found;
      }
      List<Integer> receivers =
          live.ids(b -> b.up() && !b.cordoned() && b.rack() != null && wanted.test(b.id()));
      for (Move move : moves) {
        Partition partition = now.apply(move.id());
        List<Integer> dropped = move.dropped().within(partition.inSync()).filter(wanted).toList();
        long skew = live.rackSkew(move.to());
        // Spread is convex, so a list that no single swap improves is the best there is.
        IntPredicate misplaced =
            broker -> {
              boolean leads = broker == move.to().first() || broker == partition.leader();
              boolean existing = move.from().contains(broker);
              if (existing && leads) {
                return false;
              }
              List<Integer> others = !existing || fixRacks ? receivers : dropped;
              Replicas rest = move.to().minus(Replicas.of(broker));
              return others.stream()
                  .anyMatch(
                      other ->
                          !move.to().contains(other)
                              && live.rackSkew(rest.plus(Replicas.of(other))) < skew);
            };
        Replicas crowded = skew == 0 ? Replicas.NONE : move.to().filter(misplaced);
        if (!crowded.isEmpty()) {
          String rack = Words.quote(String.valueOf(live.at(live.indexOf(crowded.first())).rack()));
          found.add(
              new Violation(
                  Guard.RACK_SPREAD,
                  move.id(),
                  "would be on %s, with more replicas in rack %s%s than the cluster's racks call for"
                      .formatted(
                          move.to(), rack, live.racks().levels() > 1 ? " or its site" : "")));
        }
      }
      return found;
    };
  }

  /**
   * Whether the assumed and the live racks group the brokers the same way at every level, whatever
   * the racks and sites are called.
   */
  private static boolean areAlike(Brokers assumed, Brokers live) {
    List<Integer> ids = live.ids(broker -> broker.rack() != null && assumed.contains(broker.id()));
    if (live.racks().names().isEmpty()) {
      return true;
    }
    if (assumed.racks().levels() != live.racks().levels()
        || ids.stream().anyMatch(id -> assumed.at(assumed.indexOf(id)).rack() == null)) {
      return false;
    }
    return IntStream.range(0, live.racks().levels())
        .allMatch(
            level -> {
              Set<List<Integer>> pairs =
                  ids.stream()
                      .map(
                          id ->
                              List.of(
                                  assumed.racks().domainAt(level, assumed.indexOf(id)),
                                  live.racks().domainAt(level, live.indexOf(id))))
                      .collect(toSet());
              return pairs.size() == live.racks().names(level).size()
                  && Stream.of(0, 1)
                      .allMatch(
                          side ->
                              pairs.stream().map(pair -> pair.get(side)).distinct().count()
                                  == pairs.size());
            });
  }
}
