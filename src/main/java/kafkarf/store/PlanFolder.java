package kafkarf.store;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.AssignmentReader;
import kafkarf.format.input.Input;
import kafkarf.format.stored.Digests;
import kafkarf.format.stored.PlanManifest;
import kafkarf.format.stored.StoredFormat;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Staging;
import org.jspecify.annotations.Nullable;

/** Reads a plan folder, and refuses one whose files are not as they were written. */
public final class PlanFolder {
  private PlanFolder() {}

  public static PlanManifest manifest(Path folder) {
    Path file = folder.resolve(OwnFiles.MANIFEST);
    if (!Files.exists(file)) {
      throw new InputException(
          folder + " is not a plan folder: it has no " + OwnFiles.MANIFEST + ".",
          "Give a folder that kafka-rf plan wrote, or a reassignment file.");
    }
    return StoredFormat.PLAN.read(Input.read(file));
  }

  /**
   * Reads plan.json, and checks every assignment file against the digest that plan.json has for it.
   */
  static PlanManifest verified(Path folder) {
    PlanManifest manifest = manifest(folder);
    manifest.files().keySet().stream()
        .filter(name -> name.endsWith(".json"))
        .forEach(name -> checked(folder, manifest, name));
    return manifest;
  }

  /**
   * Deletes the files of a plan that changes nothing, so that another plan can be written to its
   * folder.
   */
  static void deleteEmpty(Path folder) {
    Stream.of(OwnFiles.RUN_RECORD, OwnFiles.JOURNAL, OwnFiles.LOCK, OwnFiles.MANIFEST)
        .forEach(name -> folder.resolve(name).toFile().delete());
  }

  static boolean isReadable(Path folder) {
    try {
      verified(folder);
      return true;
    } catch (InputException damaged) {
      return false;
    }
  }

  public static Plan load(Path folder) {
    return load(folder, manifest(folder));
  }

  static Plan load(Path folder, PlanManifest manifest) {
    List<Integer> rounds = manifest.rounds();
    if (!rounds.isEmpty()) {
      checked(folder, manifest, OwnFiles.REASSIGNMENT);
      checked(folder, manifest, OwnFiles.ROLLBACK);
    }
    List<Stage> stages = new ArrayList<>();
    for (int round : rounds) {
      int number = stages.size() + 1;
      stages.add(new Stage(number, round, moves(folder, manifest, number)));
    }
    List<Move> moves = Stage.wholeMoves(stages);
    Map<String, Integer> counts = partitionCounts(manifest, moves);
    return new Plan(
        manifest.clusterId(),
        manifest.topics(),
        manifest.minIsrTargets(),
        moves,
        stages,
        counts,
        Map.of(),
        Map.of(),
        manifest.found());
  }

  /**
   * Returns the partition count of each topic when the plan was made. If plan.json lacks a count,
   * but the plan was for whole topics, the count is taken to end at the last partition that moves.
   * Any later partition then counts as added since, and should have the plan's replication factor
   * too.
   */
  private static Map<String, Integer> partitionCounts(PlanManifest manifest, List<Move> moves) {
    Map<String, Integer> counts = new HashMap<>();
    if (manifest.partitionCounts().size() < manifest.topics().size()
        && manifest.request() != null
        && manifest.request().selection().currentRf() == 0) {
      moves.forEach(move -> counts.merge(move.id().topic(), move.id().partition() + 1, Math::max));
    }
    counts.putAll(manifest.partitionCounts());
    return counts;
  }

  private static List<Move> moves(Path folder, PlanManifest manifest, int stage) {
    Function<String, Map<PartitionId, Replicas>> lists =
        name -> AssignmentReader.read(Input.of(name, checked(folder, manifest, name))).targets();
    Map<PartitionId, Replicas> from = lists.apply(OwnFiles.stageRollback(stage));
    List<Move> moves = new ArrayList<>();
    lists
        .apply(OwnFiles.stage(stage))
        .forEach((id, to) -> moves.add(new Move(id, requireNonNull(from.get(id)), to)));
    return moves;
  }

  private static byte[] checked(Path folder, PlanManifest manifest, String name) {
    Path file = folder.resolve(name);
    if (!Files.exists(file)) {
      throw new InputException(
          file + " is missing from the plan folder.",
          "Restore it from a copy. Or pass one of the other files to execute itself.");
    }
    byte[] content = Input.bytesOf(file);
    if (!Digests.matchesV1(content, manifest.files().get(name))) {
      throw new InputException(
          file + " has changed since the plan was written.",
          "Undo the edit. Or, to run the file as it is now, pass it to execute itself: kafka-rf"
              + " execute "
              + Words.shell(file.toString()));
    }
    return content;
  }

  /**
   * Loads the plan in a folder if it was split into stages by the same staging options. Returns
   * null if it was not, or the folder has no plan.
   */
  public static @Nullable Plan stagedBy(Staging staging, Path folder) {
    PlanManifest manifest =
        Files.exists(folder.resolve(OwnFiles.MANIFEST)) ? manifest(folder) : null;
    return manifest != null
            && manifest.request() != null
            && manifest.request().staging().equals(staging)
        ? load(folder, manifest)
        : null;
  }

  /** Whether a folder holds a plan that was made for the same request. */
  public static boolean wasMadeFor(PlanRequest request, Path folder) {
    try {
      PlanRequest made = manifest(folder).request();
      return made != null && made.asksTheSameAs(request);
    } catch (InputException absentOrDamaged) {
      return false;
    }
  }
}
