package kafkarf.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafkarf.format.AssignmentReader;
import kafkarf.format.Digest;
import kafkarf.format.Input;
import kafkarf.format.PlanFile;
import kafkarf.format.RunFile;
import kafkarf.model.InputException;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.model.Words;
import org.jspecify.annotations.Nullable;

/** Reads a plan folder, and refuses one whose files are not as they were written. */
public final class PlanFolder {
  private PlanFolder() {}

  public static PlanFile manifest(Path folder) {
    Path file = folder.resolve(PlanFile.NAME);
    if (!Files.exists(file)) {
      throw new InputException(
          folder + " is not a plan folder: it has no " + PlanFile.NAME + ".",
          "Give a folder that kafka-rf plan wrote, or a reassignment file.");
    }
    return PlanFile.read(
        Input.read(file),
        "It was left as it is. Restore it from a copy. Or pass "
            + PlanFile.REASSIGNMENT
            + " to execute to go on, or "
            + PlanFile.ROLLBACK
            + " to go back; run.json, if there is one, lists the settings to put back by hand.");
  }

  /** The manifest, once every assignment file has been checked against it. */
  static PlanFile verified(Path folder) {
    PlanFile manifest = manifest(folder);
    manifest.files().keySet().stream()
        .filter(name -> name.endsWith(".json"))
        .forEach(name -> checked(folder, manifest, name));
    return manifest;
  }

  /** Clears a folder whose plan changes nothing, so that another plan can take its place. */
  public static void deleteEmpty(Path folder) {
    Stream.of(RunFile.NAME, RunLock.NAME, PlanFile.NAME)
        .forEach(name -> folder.resolve(name).toFile().delete());
  }

  public static boolean isReadable(Path folder) {
    try {
      verified(folder);
      return true;
    } catch (InputException damaged) {
      return false;
    }
  }

  public static Plan load(Path folder) {
    PlanFile manifest = manifest(folder);
    List<Stage> stages = new ArrayList<>();
    for (int round : manifest.rounds()) {
      int number = stages.size() + 1;
      stages.add(
          new Stage(
              number,
              round,
              moves(folder, manifest, Stage.file(number), Stage.rollbackFile(number))));
    }
    List<Move> moves =
        stages.isEmpty()
            ? List.of()
            : moves(folder, manifest, PlanFile.REASSIGNMENT, PlanFile.ROLLBACK);
    return new Plan(
        manifest.clusterId(),
        manifest.topics(),
        moves,
        stages,
        partitionCounts(manifest, moves),
        Map.of());
  }

  /**
   * Where a manifest has no counts, but the plan was for whole topics, any partition after the last
   * one that moves should have the plan's replication factor too.
   */
  private static Map<String, Integer> partitionCounts(PlanFile manifest, List<Move> moves) {
    Map<String, Integer> counts = new HashMap<>();
    if (manifest.options().get("replication-factor") != null
        && manifest.options().get("current-rf") == null) {
      moves.forEach(move -> counts.merge(move.id().topic(), move.id().partition() + 1, Math::max));
    }
    counts.putAll(manifest.partitionCounts());
    return counts;
  }

  private static List<Move> moves(Path folder, PlanFile manifest, String forward, String back) {
    Map<PartitionId, Replicas> from =
        AssignmentReader.read(Input.of(back, checked(folder, manifest, back))).targets();
    List<Move> moves = new ArrayList<>();
    AssignmentReader.read(Input.of(forward, checked(folder, manifest, forward)))
        .targets()
        .forEach((id, to) -> moves.add(new Move(id, requireNonNull(from.get(id)), to)));
    return moves;
  }

  private static byte[] checked(Path folder, PlanFile manifest, String name) {
    Path file = folder.resolve(name);
    if (!Files.exists(file)) {
      throw new InputException(
          file + " is missing from the plan folder.",
          "Restore it from a copy. Or pass one of the other files to execute itself.");
    }
    byte[] content = Input.bytesOf(file);
    if (!matches(content, manifest.files().get(name))) {
      throw new InputException(
          file + " has changed since the plan was written.",
          "Undo the edit. Or, to run the file as it is now, pass it to execute itself: kafka-rf"
              + " execute "
              + Words.shell(file.toString()));
    }
    return content;
  }

  /** Git on Windows may check the files out with other line ends. */
  static boolean matches(byte[] content, @Nullable String digest) {
    return Digest.ofFile(content).equals(digest)
        || Digest.ofFile(new String(content, ISO_8859_1).replace("\r\n", "\n").getBytes(ISO_8859_1))
            .equals(digest);
  }
}
