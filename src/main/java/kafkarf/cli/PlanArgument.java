package kafkarf.cli;

import static java.util.Objects.requireNonNull;
import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import kafkarf.format.AssignmentReader;
import kafkarf.format.Digest;
import kafkarf.format.Input;
import kafkarf.format.PlanFile;
import kafkarf.model.Assignment;
import kafkarf.model.Broker;
import kafkarf.model.ClusterState;
import kafkarf.model.Figures;
import kafkarf.model.InputException;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Proposal;
import kafkarf.model.Replicas;
import kafkarf.model.Words;
import kafkarf.plan.Cautions;
import kafkarf.plan.Staging;
import kafkarf.plan.Tally;
import kafkarf.store.PlanFolder;
import kafkarf.store.PlanWriter;
import org.jspecify.annotations.Nullable;

/** The PLAN argument: a plan folder, or a bare reassignment file, whose folder is FILE.plan. */
final class PlanArgument {
  final Path folder;

  private final Path given;

  /** What a bare file asks for. Null once it has its folder. */
  private final @Nullable Assignment unplanned;

  /** The lists in a bare file. */
  private Map<PartitionId, Replicas> listed = Map.of();

  private @Nullable Plan plan;
  private @Nullable Proposal unwritten;

  /** The folder of an earlier run of the file that found nothing to change. */
  private boolean emptyFolder;

  /**
   * Whether the plan only describes somebody's moves, to cancel them, and so is not to be saved.
   */
  private boolean foreign;

  PlanArgument(Path given) {
    this.given = given;
    boolean manifest =
        given.endsWith(PlanFile.NAME) && Files.isRegularFile(given) && PlanFile.isOne(given);
    Path beside = Path.of(given + ".plan");
    if (Files.isDirectory(given) || manifest) {
      folder = manifest ? given.resolveSibling(".") : given;
      unplanned = null;
    } else if (Files.exists(beside)) {
      folder = beside;
      Assignment file = Files.exists(given) ? readBare() : null;
      // An empty plan holds no way back, so the file is planned afresh.
      emptyFolder = PlanFolder.manifest(beside).rounds().isEmpty();
      unplanned = emptyFolder ? file : null;
      if (file != null
          && !emptyFolder
          && !Digest.of(file).equals(PlanFolder.manifest(beside).source())) {
        throw new InputException(
            given + " has changed since " + beside + " was made from it.",
            "That folder holds the way back from the earlier run; pass it to status or rollback. To"
                + " run the new content, copy it to a new name.");
      }
    } else if (enclosingPlan() != null && !given.toString().endsWith(".json")) {
      throw new InputException(
          given + " is not a reassignment file.", "Pass its plan folder, " + enclosingPlan() + ".");
    } else {
      folder = beside;
      unplanned = readBare();
    }
    plan = unplanned == null ? withFileLists(PlanFolder.load(folder)) : null;
  }

  /** Adds what a bare file asks for beyond the plan's moves. */
  private Plan withFileLists(Plan made) {
    Map<PartitionId, Replicas> inPlace = new TreeMap<>(listed);
    made.moves().forEach(move -> inPlace.remove(move.id()));
    return made.withAlreadyInPlace(inPlace);
  }

  /** The flags that shaped the plan. */
  Map<String, @Nullable Object> options() {
    return hasFolder() ? PlanFolder.manifest(folder).options() : Map.of();
  }

  private Assignment readBare() {
    Assignment assignment = AssignmentReader.read(Input.read(given));
    listed = assignment.targets();
    if (assignment.ambiguous()) {
      throw new InputException(
          given + ": " + assignment.rejections().get(0) + ".",
          "Mend the file. kafka-rf check lists everything that is wrong with it.");
    }
    if (!assignment.withLogDirs().isEmpty()) {
      throw new InputException(
          given
              + " names log directories, for "
              + some(assignment.withLogDirs())
              + ", and kafka-rf does not move replicas between directories.",
          "Replace each with \"any\", or run the file with kafka-reassign-partitions.sh.");
    }
    return assignment;
  }

  /** The plan folder that wrote the given file, or null. */
  @Nullable Path enclosingPlan() {
    Path beside = given.resolveSibling(".");
    Path home =
        (beside.toAbsolutePath().normalize().endsWith("stages") ? beside.resolve("..") : beside)
            .normalize();
    boolean written =
        String.valueOf(given.getFileName())
            .matches("(reassignment|rollback|\\d+(\\.rollback)?)\\.json|RUNBOOK\\.md");
    return written && Files.isRegularFile(home.resolve(PlanFile.NAME))
        ? (home.toString().isEmpty() ? Path.of(".") : home)
        : null;
  }

  /** Shown before the guards, because it can be why one of them refuses. */
  List<String> hints() {
    Path home = enclosingPlan();
    return home == null || hasFolder()
        ? List.of()
        : List.of(
            given
                + " runs as a change of its own. To run or undo the plan that it belongs to, pass"
                + " the folder "
                + home
                + " to execute or rollback.");
  }

  boolean hasFolder() {
    return unplanned == null;
  }

  /** The plan for a rollback, which never takes a bare file's lists for the original ones. */
  Plan savedPlan() {
    if (plan == null) {
      plan = PlanFolder.load(folder);
    }
    return plan;
  }

  boolean hasRun() {
    return hasFolder() || emptyFolder;
  }

  boolean isForeign() {
    return foreign;
  }

  /** The moves in flight that take a partition of a bare file somewhere else than the file does. */
  List<Move> contraryMoves(ClusterState state) {
    List<Move> contrary = new ArrayList<>();
    new TreeMap<>(listed)
        .forEach(
            (id, list) -> {
              Partition partition = state.partition(id);
              if (partition != null
                  && partition.moving()
                  && !partition.target().equals(list)
                  && !partition.target().equals(partition.source())) {
                contrary.add(new Move(id, partition.source(), partition.target()));
              }
            });
    return contrary;
  }

  /** A plan of every move in flight among the file's partitions, wherever it is heading. */
  Plan planToCancel(ClusterState state) {
    List<Move> moves = new ArrayList<>(contraryMoves(state));
    requireNonNull(unplanned).movesOn(state).stream()
        .filter(move -> requireNonNull(state.partition(move.id())).target().equals(move.to()))
        .forEach(moves::add);
    moves.sort(Comparator.comparing(Move::id));
    foreign = true;
    plan = Plan.of(state, moves, Staging.DEFAULT.stages(state, moves));
    return plan;
  }

  /** The plan. For a bare file without a folder, it is made from the cluster as it is now. */
  Plan plan(Supplier<ClusterState> cluster) {
    if (plan == null) {
      ClusterState state = cluster.get();
      Assignment assignment = requireNonNull(unplanned);
      List<PartitionId> unknown = assignment.partitionsUnknownTo(state);
      if (!unknown.isEmpty()) {
        throw new InputException(
            given + " names " + some(unknown) + ", which the cluster does not have.",
            "Check the file, and that this is the right cluster.");
      }
      state.brokers().requireAll(assignment.brokersUnknownTo(state), given.toString());
      List<Move> moves = assignment.movesOn(state);
      plan = withFileLists(Plan.of(state, moves, Staging.DEFAULT.stages(state, moves)));
      Figures figures = Tally.of(state, plan, Broker::up, null);
      unwritten =
          new Proposal(
              plan, figures, Map.of(), List.of(), List.of(), Cautions.of(state, plan, figures));
    }
    return plan;
  }

  /** The warnings about a bare file. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>(unwritten == null ? List.of() : unwritten.warnings());
    int unchanged = requireNonNull(plan).alreadyInPlace().size();
    if (unchanged > 0) {
      warnings.add(
          Words.number(unchanged)
              + " of the "
              + count(listed.size(), "partition")
              + " in "
              + given
              + " already had the listed replicas when kafka-rf first ran it. If another tool moved"
              + " them, a rollback will not undo that.");
    }
    return warnings;
  }

  /** Writes FILE.plan, with its rollback, if it is not there yet. Says whether it did. */
  boolean writeFolder() {
    if (unwritten == null || (emptyFolder && unwritten.plan().moves().isEmpty())) {
      return false;
    }
    if (emptyFolder) {
      PlanFolder.deleteEmpty(folder);
    }
    return new PlanWriter(unwritten, Digest.of(requireNonNull(unplanned)))
        .writeTo(folder)
        .written();
  }

  @Override
  public String toString() {
    return given.toString();
  }
}
