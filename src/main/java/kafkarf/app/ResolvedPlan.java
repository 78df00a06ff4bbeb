package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.Assignment;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.state.RunOptions;
import org.jspecify.annotations.Nullable;

/**
 * The plan that a {@link PlanStore} stands for. A bare file that has no saved plan, or only one
 * that changes nothing, is planned against the cluster as it is now.
 *
 * @param unsaved what was just planned, or null
 * @param foreign whether the plan only describes somebody's moves, in order to cancel them
 */
record ResolvedPlan(Plan plan, @Nullable Proposal unsaved, boolean foreign) {
  static ResolvedPlan of(PlanStore store, Supplier<ClusterState> cluster) {
    Assignment file = store.file();
    Plan saved = store.savedPlan();
    if (file == null || !needsPlanning(store)) {
      return new ResolvedPlan(withLists(requireNonNull(saved), file), null, false);
    }
    ClusterState state = cluster.get();
    Assignment.Change change = file.on(state);
    if (!change.unknown().isEmpty()) {
      throw new InputException(
          "%s names %s, which the cluster does not have."
              .formatted(store.name(), Words.some(change.unknown())),
          "Check the file, and that this is the right cluster.");
    }
    state.brokers().require(change.brokers(), store.name());
    Proposal proposal = Planning.ofMoves(state, change.moves());
    return new ResolvedPlan(withLists(proposal.plan(), file), proposal, false);
  }

  /** The same for a run. A file's partitions may be moving elsewhere, as when it undoes a raise. */
  static ResolvedPlan forRun(
      PlanStore store, RunOptions options, Supplier<ClusterState> cluster, Consumer<String> warn) {
    if (!needsPlanning(store)) {
      return of(store, cluster);
    }
    if (options.direction().isBack()) {
      return new ResolvedPlan(requireNonNull(store.savedPlan()), null, false);
    }
    ClusterState state = cluster.get();
    Map<PartitionId, Replicas> listed = requireNonNull(store.file()).targets();
    List<Move> inFlight = inFlight(state, listed.keySet());
    List<Move> contrary =
        inFlight.stream().filter(move -> !move.to().equals(listed.get(move.id()))).toList();
    if (contrary.isEmpty()) {
      return of(store, () -> state);
    }
    if (options.direction().submitsMoves()) {
      throw new RefusedException(
          contrary.stream()
              .map(m -> new Violation(Guard.MID_MOVE, m.id(), Violation.inFlight(m.from(), m.to())))
              .toList());
    }
    if (options.allows(Guard.OTHER_REASSIGNMENTS)) {
      return new ResolvedPlan(Planning.ofMoves(state, inFlight).plan(), null, true);
    }
    warn.accept(
        Words.some(contrary.stream().map(Move::id).toList())
            + " of this file are being moved to other lists. --allow other-reassignments cancels"
            + " those moves too.");
    return of(store, () -> state);
  }

  static boolean needsPlanning(PlanStore store) {
    Plan saved = store.savedPlan();
    return store.file() != null && (saved == null || saved.moves().isEmpty());
  }

  private static List<Move> inFlight(ClusterState state, Set<PartitionId> partitions) {
    List<Move> moves = new ArrayList<>();
    for (PartitionId id : new TreeSet<>(partitions)) {
      Partition partition = state.partition(id);
      if (partition != null && !partition.target().equals(partition.source())) {
        moves.add(new Move(id, partition.source(), partition.target()));
      }
    }
    return moves;
  }

  /** Adds what a bare file asks for beyond the plan's moves. */
  private static Plan withLists(Plan plan, @Nullable Assignment file) {
    if (file == null) {
      return plan;
    }
    Map<PartitionId, Replicas> inPlace = new TreeMap<>(file.targets());
    plan.moves().forEach(move -> inPlace.remove(move.id()));
    return plan.forFile(inPlace, file.logDirs());
  }
}
