package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Assignment;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.CommonNotices;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Direction;
import kafkarf.run.ClusterReader;
import org.jspecify.annotations.Nullable;

/**
 * The plan that a {@link PlanStore} stands for: the saved plan, or one made just now from a bare
 * reassignment file. A file is planned against the current cluster if it has no saved plan, or only
 * one that changes nothing.
 *
 * @param unsaved the plan that was made just now and is still to be saved, or null
 * @param foreign whether the plan only describes somebody else's moves, in order to cancel them
 */
record ResolvedPlan(Plan plan, @Nullable Proposal unsaved, boolean foreign) {
  static ResolvedPlan of(PlanStore store, Supplier<ClusterState> cluster) {
    Assignment file = store.file();
    Plan saved = store.savedPlan();
    if (file == null || !needsPlanning(store)) {
      return new ResolvedPlan(withLists(requireNonNull(saved), file), null, false);
    }
    ClusterState state = cluster.get();
    Assignment.Effect change = file.on(state);
    if (!change.unknown().isEmpty()) {
      throw new InputException(
          "%s names %s, which the cluster does not have."
              .formatted(store.name(), Words.some(change.unknown())),
          "Check the file, and that this is the right cluster.");
    }
    state.brokers().require(change.brokers(), store.name());
    Proposal proposal = Planning.ofMoves(withoutOthersSettings(state, file), change.moves());
    return new ResolvedPlan(withLists(proposal.plan(), file), proposal, false);
  }

  /**
   * Removes from the cluster's state the settings that another tool may have changed, if one has
   * begun to run the file: the settings of the topics concerned, and every throttle rate. The plan
   * must not record such values as the originals.
   */
  private static ClusterState withoutOthersSettings(ClusterState state, Assignment file) {
    Set<String> begun = new HashSet<>();
    for (var listed : file.targets().entrySet()) {
      PartitionId id = listed.getKey();
      Partition now = state.partition(id);
      String followers =
          state
              .overrides()
              .getOrDefault(new SettingKey(Setting.FOLLOWER_REPLICAS, id.topic()), Optional.empty())
              .orElse(null);
      if (now != null
          && (now.moving()
              || (now.replicas().equals(listed.getValue())
                  && !ThrottleList.naming(id.topic(), followers, id::equals).isEmpty()))) {
        begun.add(id.topic());
      }
    }
    Map<SettingKey, Optional<String>> trusted = new HashMap<>(state.overrides());
    trusted
        .keySet()
        .removeIf(key -> key.setting().isRate() ? !begun.isEmpty() : begun.contains(key.owner()));
    return state.withOverrides(trusted);
  }

  /**
   * Finds the plan for a command that changes the cluster: the saved plan, or one made now from a
   * reassignment file.
   *
   * <p>The file's partitions may be moving to other replica lists than the file gives, as when the
   * file undoes a raise of the replication factor that is still in flight. Every command but cancel
   * is then refused, and cancel aborts those moves only if the other-reassignments guard is lifted.
   */
  static ResolvedPlan forRun(
      PlanStore store, ChangeRequest options, ClusterReader reader, Consumer<Notice> warn) {
    if (!needsPlanning(store) || options.direction().isBack()) {
      return new ResolvedPlan(
          withLists(requireNonNull(store.savedPlan()), store.file()), null, false);
    }
    // Warn before the guards are checked, because this can be why one of them refuses.
    PlanStore.Parent parent = store.parent();
    if (parent != null) {
      warn.accept(
          Problem.PART_OF_A_PLAN.notice(
              store.name() + " runs as a change of its own.",
              "To run or undo the plan that it belongs to, pass the folder "
                  + parent.folder()
                  + " to execute or rollback."));
    }
    ClusterState state = reader.state(warning -> {}, store.records()::loans, hold -> {});
    Map<PartitionId, Replicas> listed = requireNonNull(store.file()).targets();
    List<Move> inFlight = inFlight(state, listed.keySet());
    List<Move> contrary =
        inFlight.stream().filter(move -> !move.to().equals(listed.get(move.id()))).toList();
    if (contrary.isEmpty()) {
      store.requireSavable();
      return of(store, () -> state);
    }
    if (!options.direction().equals(Direction.HALT)) {
      throw new RefusedException(
          contrary.stream()
              .map(m -> new Violation(Guard.MID_MOVE, m.id(), Violation.inFlight(m.from(), m.to())))
              .toList());
    }
    if (options.allowed().contains(Guard.OTHER_REASSIGNMENTS)) {
      return new ResolvedPlan(
          Planning.ofMoves(withoutOthersSettings(state, requireNonNull(store.file())), inFlight)
              .plan(),
          null,
          true);
    }
    warn.accept(
        Problem.OTHER_REASSIGNMENTS.notice(
            Words.some(contrary.stream().map(Move::id).toList())
                + " of this file are being moved to other lists.",
            "--allow other-reassignments cancels those moves too."));
    return of(store, () -> state);
  }

  /**
   * The warnings about a bare reassignment file that the preview of its run does not give already.
   */
  List<Notice> warnings(Preflight run, String file) {
    List<Notice> warnings = new ArrayList<>();
    if (unsaved != null && run.options().direction().submitsMoves()) {
      warnings.addAll(Preview.notRepeated(unsaved.warnings()));
    }
    int inPlace = plan.alreadyInPlace().size();
    if (inPlace > 0) {
      warnings.add(
          Problem.ALREADY_IN_PLACE.notice(
              "%s of the %s in %s already had the listed replicas when kafka-rf first ran it. If another tool moved them, a rollback will not undo that."
                  .formatted(
                      Words.number(inPlace),
                      Words.count(inPlace + plan.moves().size(), "partition"),
                      file)));
    }
    warnings.remove(CommonNotices.noneToSpare(run.noneToSpare()));
    return warnings;
  }

  /**
   * Saves the plan that was just made for a bare reassignment file. Does nothing if a plan is saved
   * already and the new one has no moves.
   */
  void save(PlanStore store, Consumer<String> tell) {
    if (unsaved != null
        && (store.savedPlan() == null || !plan.moves().isEmpty())
        && store.save(unsaved)) {
      tell.accept("Wrote " + store.folder() + ", which holds the rollback.");
    }
  }

  private static boolean needsPlanning(PlanStore store) {
    Plan saved = store.savedPlan();
    return store.file() != null && (saved == null || saved.moves().isEmpty());
  }

  private static List<Move> inFlight(ClusterState state, Set<PartitionId> partitions) {
    List<Move> moves = new ArrayList<>();
    for (PartitionId id : new TreeSet<>(partitions)) {
      Partition partition = state.partition(id);
      if (partition != null && partition.moving()) {
        moves.add(partition.reassignment().asMove(id));
      }
    }
    return moves;
  }

  /**
   * Adds to a plan what its reassignment file asks for besides the moves: the replica lists that
   * the partitions already had, and the log directories.
   */
  private static Plan withLists(Plan plan, @Nullable Assignment file) {
    if (file == null) {
      return plan;
    }
    Map<PartitionId, Replicas> inPlace = new TreeMap<>(file.targets());
    plan.moves().forEach(move -> inPlace.remove(move.id()));
    return plan.forFile(inPlace, file.logDirs());
  }
}
