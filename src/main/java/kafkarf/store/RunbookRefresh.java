package kafkarf.store;

import static java.util.Objects.requireNonNull;
import static kafkarf.message.Words.some;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;
import kafkarf.format.stored.Digests;
import kafkarf.format.stored.PlanManifest;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;

/**
 * Updates the documents in a plan folder when the same plan is made again from input that shows
 * more, such as min ISR. It rewrites the runbook, the procedure for Kafka's own scripts, and
 * plan.json. The assignment files are the same, and are not touched.
 */
final class RunbookRefresh {
  private RunbookRefresh() {}

  /**
   * Moves the documents that differ from a fresh draft into the existing plan folder, and returns
   * what to tell the operator. A document that the operator has edited is kept under another name.
   */
  static List<Notice> apply(Path draft, Path folder) throws IOException {
    PlanManifest old = PlanFolder.manifest(folder);
    PlanManifest fresh = PlanFolder.manifest(draft);
    List<String> lower = topicsWhere(old, fresh, (before, now) -> before > Math.max(1, now));
    boolean learned =
        !topicsWhere(old, fresh, (before, now) -> now > Math.max(1, before)).isEmpty();
    if (!lower.isEmpty()) {
      // The lower min ISR may be one that a run has lowered temporarily (a hold), or may only be
      // unknown. Either way, keep the old runbook, whose steps allow for the higher value.
      if (learned) {
        throw new InputException(
            "%s was planned with a higher min.insync.replicas for %s, and a lower one for others."
                .formatted(folder, some(lower)),
            "Choose another folder with --out.");
      }
      return List.of(
          Problem.RUNBOOK_KEPT.notice(
              "%s was planned with a higher min.insync.replicas for %s, and keeps that runbook."
                  .formatted(folder, some(lower)),
              "For a new one, choose another folder with --out."));
    }
    if (fresh.files().equals(old.files())) {
      // Once the plan has run, keep the settings that it first found: if the other records are
      // lost, only they show what to put back.
      boolean foundAnew =
          !fresh.found().equals(old.found())
              && Files.notExists(folder.resolve(OwnFiles.RUN_RECORD));
      if (!fresh.found().isEmpty()
          && (foundAnew || !Objects.equals(fresh.request(), old.request()))) {
        DurableFiles.rename(draft.resolve(OwnFiles.MANIFEST), folder.resolve(OwnFiles.MANIFEST));
      }
      return List.of();
    }
    List<Notice> notes = new ArrayList<>();
    for (String name : new TreeSet<>(fresh.files().keySet())) {
      Path file = folder.resolve(name);
      if (!Objects.equals(fresh.files().get(name), old.files().get(name))) {
        if (Files.exists(file)
            && !Digests.matchesV1(Files.readAllBytes(file), old.files().get(name))) {
          Path kept = unusedName(folder, name);
          Files.copy(file, kept);
          notes.add(
              Problem.RUNBOOK_EDITED.notice(
                  "Your edited %s is now %s.".formatted(name, kept),
                  "Do not follow it: carry your changes over to the new one."));
        }
        DurableFiles.rename(draft.resolve(name), file);
      }
    }
    DurableFiles.forceFolder(folder);
    DurableFiles.rename(draft.resolve(OwnFiles.MANIFEST), folder.resolve(OwnFiles.MANIFEST));
    notes.add(
        0,
        Problem.RUNBOOK_RENEWED.notice(
            "The runbook in " + folder + " was written anew from this input.",
            "Replace any copy of it"
                + (learned ? ": min.insync.replicas is higher than it allowed for." : ".")));
    return notes;
  }

  private static List<String> topicsWhere(
      PlanManifest old, PlanManifest fresh, BiPredicate<Integer, Integer> minIsr) {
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
