package kafkarf.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.Input;
import kafkarf.format.stored.AssignmentWriter;
import kafkarf.format.stored.Digests;
import kafkarf.format.stored.PlanSummary;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredPlan;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.Stage;
import kafkarf.plan.Proposal;
import kafkarf.report.Change;
import kafkarf.report.Runbook;
import kafkarf.report.StockProcedure;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan folder under a temporary name and renames it into place. It never replaces another
 * plan.
 *
 * @param commands the commands that the runbook lists, by purpose
 * @param source the digest of the reassignment file that the plan was made from, if any
 */
public record PlanWriter(Proposal proposal, Map<String, String> commands, @Nullable String source) {
  /**
   * How many threads write the files. Each write waits for the disk, so more threads than cores pay
   * off.
   */
  private static final int WRITERS = 4;

  private static final int ID_LENGTH_IN_NAME = 8;

  /**
   * The result of writing a plan: its folder and its id.
   *
   * @param written false if the folder held this plan already
   * @param warnings says whether a runbook that was already in the folder was kept or rewritten
   */
  public record Saved(Path folder, String id, boolean written, List<Notice> warnings) {}

  public Saved writeTo(Path folder) {
    return write(folder, id -> folder);
  }

  /** Writes to a folder whose name is the prefix followed by the start of the plan's id. */
  public Saved writeNamedById(Path prefix) {
    return write(
        prefix,
        id -> prefix.resolveSibling(prefix.getFileName() + id.substring(0, ID_LENGTH_IN_NAME)));
  }

  /**
   * Writes the plan when {@code folder} already holds a plan. If that is the same plan, the folder
   * is reused. Otherwise this plan goes beside it, to a folder with the start of the id added to
   * the name.
   */
  public Saved writeToOrBeside(Path folder) {
    Path whole = folder.toAbsolutePath().normalize();
    String there = PlanFolder.manifest(folder).id();
    Path named = folder.endsWith(whole.getFileName()) ? folder : whole;
    return write(
        named.resolveSibling(named.getFileName() + "-"),
        id ->
            id.equals(there)
                ? folder
                : named.resolveSibling(
                    named.getFileName() + "-" + id.substring(0, ID_LENGTH_IN_NAME)));
  }

  private Saved write(Path near, Function<String, Path> name) {
    try (FolderDraft draft = new FolderDraft(near)) {
      Path files = draft.create();
      String id = fill(files);
      Path folder = name.apply(id);
      if (!draft.fits(folder)) {
        requireSamePlan(folder, id);
        return new Saved(folder, id, false, RunbookRefresh.apply(files, folder));
      }
      draft.moveTo(folder);
      return new Saved(folder, id, true, List.of());
    } catch (IOException e) {
      throw new InputException(
          "cannot write the plan folder " + near + ": " + Input.reason(e) + ".",
          OutputFile.CHOOSE_WRITABLE);
    }
  }

  private String fill(Path draft) throws IOException {
    Plan plan = proposal.plan();
    Map<String, Digests.Content> contents = new LinkedHashMap<>();
    PlanSummary summary = PlanSummary.of(proposal.figures(), proposal.warnings());
    if (!plan.isEmpty()) {
      // The runbook is the slowest file to make, so it is begun first.
      contents.put(
          OwnFiles.RUNBOOK,
          out ->
              out.write(
                  Runbook.of(new Change(plan, proposal.request(), summary), commands)
                      .getBytes(UTF_8)));
    }
    if (!plan.moves().isEmpty()) {
      Files.createDirectory(draft.resolve("stages"));
      addPair(contents, OwnFiles.REASSIGNMENT, OwnFiles.ROLLBACK, plan.moves());
      for (Stage stage : plan.stages()) {
        int number = stage.number();
        addPair(contents, OwnFiles.stage(number), OwnFiles.stageRollback(number), stage.moves());
      }
    }
    SortedMap<String, String> digests = createAll(draft, contents);
    if (!plan.isEmpty()) {
      Map<String, String> documents = new StockProcedure(proposal).files(digests);
      contents.clear();
      documents.forEach((name, text) -> contents.put(name, out -> out.write(text.getBytes(UTF_8))));
      digests.putAll(createAll(draft, contents));
    }
    StoredPlan manifest = StoredPlan.of(proposal, summary, digests, source);
    DurableFiles.create(draft.resolve(OwnFiles.MANIFEST), StoredFormat.PLAN.write(manifest));
    if (!plan.moves().isEmpty()) {
      DurableFiles.forceFolder(draft.resolve("stages"));
    }
    DurableFiles.forceFolder(draft);
    return manifest.id();
  }

  private static void addPair(
      Map<String, Digests.Content> contents, String forward, String back, List<Move> moves) {
    contents.put(forward, out -> AssignmentWriter.write(moves, false, out));
    contents.put(back, out -> AssignmentWriter.write(moves, true, out));
  }

  /**
   * Writes the files in parallel, and returns the digest of each by its name. If a write fails, it
   * throws only once all the writes have ended.
   */
  private static SortedMap<String, String> createAll(
      Path draft, Map<String, Digests.Content> contents) throws IOException {
    SortedMap<String, String> digests = new ConcurrentSkipListMap<>();
    List<Callable<@Nullable String>> writes = new ArrayList<>();
    contents.forEach(
        (name, content) ->
            writes.add(() -> digests.put(name, DurableFiles.create(draft.resolve(name), content))));
    ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
    try {
      for (Future<?> write : writers.invokeAll(writes)) {
        write.get();
      }
      return digests;
    } catch (ExecutionException | InterruptedException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
    } finally {
      writers.shutdown();
    }
  }

  private static void requireSamePlan(Path folder, String id) {
    if (!Files.exists(folder.resolve(OwnFiles.MANIFEST))) {
      throw new InputException(
          folder + " already exists and is not a plan folder.",
          "Choose a new or empty folder with --out.");
    }
    if (!PlanFolder.verified(folder).id().equals(id)) {
      throw new InputException(
          folder + " already holds a different plan.",
          "Its rollback file may be somebody's only way back, so it is never replaced. Choose"
              + " another folder with --out.");
    }
  }
}
