package kafkarf.store;

import static java.util.Objects.requireNonNull;
import static kafkarf.model.Words.some;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.format.PlanFile;
import kafkarf.model.InputException;

/**
 * Brings a folder's runbook and manifest up to date when the same plan is made again from input
 * that shows more, such as min ISR. The assignment files are the same, and are not touched.
 */
final class RunbookRefresh {
  private RunbookRefresh() {}

  /** Takes the files from a fresh draft of the folder, and returns what to tell the operator. */
  static List<String> apply(Path draft, Path folder) throws IOException {
    PlanFile old = PlanFolder.manifest(folder);
    PlanFile fresh = PlanFolder.manifest(draft);
    List<String> lower = topicsWhere(old, fresh, (before, now) -> before > Math.max(1, now));
    boolean learned =
        !topicsWhere(old, fresh, (before, now) -> now > Math.max(1, before)).isEmpty();
    if (!lower.isEmpty()) {
      // The lower value may be a hold, or only unknown. Either way the runbook must keep its holds.
      String problem = folder + " was planned with a higher min.insync.replicas for " + some(lower);
      if (learned) {
        throw new InputException(
            problem + ", and a lower one for others.", "Choose another folder with --out.");
      }
      return List.of(
          problem + ", and keeps that runbook. For a new one, choose another folder with --out.");
    }
    if (fresh.files().equals(old.files())) {
      return List.of();
    }
    List<String> notes = new ArrayList<>();
    for (String name : new TreeSet<>(fresh.files().keySet())) {
      Path file = folder.resolve(name);
      if (!Objects.equals(fresh.files().get(name), old.files().get(name))) {
        if (Files.exists(file)
            && !PlanFolder.matches(Files.readAllBytes(file), old.files().get(name))) {
          Path kept = unusedName(folder, name);
          Files.copy(file, kept);
          notes.add(
              "Your edited "
                  + name
                  + " is now "
                  + kept
                  + ". Do not follow it: carry your notes over to the new one.");
        }
        Durable.rename(draft.resolve(name), file);
      }
    }
    Durable.forceFolder(folder);
    Durable.rename(draft.resolve(PlanFile.NAME), folder.resolve(PlanFile.NAME));
    notes.add(
        0,
        "The runbook in "
            + folder
            + " was written anew from this input. Replace any copy of it"
            + (learned ? ": min.insync.replicas is higher than it allowed for." : "."));
    return notes;
  }

  private static List<String> topicsWhere(
      PlanFile old, PlanFile fresh, BiPredicate<Integer, Integer> minIsr) {
    return old.topics().keySet().stream()
        .filter(
            name ->
                minIsr.test(
                    requireNonNull(old.topics().get(name)).minIsr(),
                    requireNonNull(fresh.topics().get(name)).minIsr()))
        .toList();
  }

  private static Path unusedName(Path folder, String name) {
    return Stream.iterate(1, n -> n + 1)
        .map(n -> folder.resolve(name.replace(".", ".edited-" + n + ".")))
        .filter(Files::notExists)
        .findFirst()
        .orElseThrow();
  }
}
