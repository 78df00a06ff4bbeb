package kafkarf.store;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import kafkarf.app.PlanStore;
import kafkarf.format.OwnFiles;
import kafkarf.format.input.AssignmentReader;
import kafkarf.format.input.Input;
import kafkarf.format.stored.Digests;
import kafkarf.format.stored.PlanManifest;
import kafkarf.format.stored.PlanSummary;
import kafkarf.format.stored.StoredFormat;
import kafkarf.format.stored.StoredPlan;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.model.Assignment;
import kafkarf.model.Plan;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.RackGuard;
import kafkarf.report.Change;
import kafkarf.rollout.records.Approval;
import kafkarf.run.RunStore;
import org.jspecify.annotations.Nullable;

/**
 * The plan that a command's PLAN argument names, with access to the records of its runs. The
 * argument is a plan folder, a zip of one, or a "bare" reassignment file, whose plan is saved in
 * the folder FILE.plan.
 *
 * @param given the argument as it was typed
 * @param path the plan folder, which may not exist yet
 */
public record PlanArgument(
    Path given,
    Path path,
    Function<Proposal, Map<String, String>> wording,
    @Nullable Assignment file,
    @Nullable PlanRequest request,
    @Nullable Plan savedPlan,
    RunPlaces places,
    RunStore records)
    implements PlanStore {
  /**
   * Opens the plan that an argument names. It refuses a reassignment file that has changed since
   * its FILE.plan folder was made.
   *
   * @param wording gives the commands for the runbook, if a folder has to be written for a
   *     reassignment file
   */
  public static PlanArgument open(
      Path given,
      Function<Proposal, Map<String, String>> wording,
      StateFolder state,
      RunPlaces.Use use,
      Consumer<Notice> warn) {
    boolean bare = isBare(given);
    Path folder = folderOf(given);
    boolean saved = !bare || Files.exists(folder);
    if (!saved && parentOf(given) != null && !given.toString().endsWith(".json")) {
      throw new InputException(
          given + " is not a reassignment file.", "Pass its plan folder, " + parentOf(given) + ".");
    }
    Assignment file = bare && (!saved || Files.exists(given)) ? readBare(given, use) : null;
    PlanManifest manifest = saved ? PlanFolder.manifest(folder) : null;
    if (file != null
        && manifest != null
        && !manifest.rounds().isEmpty()
        && !StoredPlan.sourceOf(file).equals(manifest.source())) {
      throw new InputException(
          given + " has changed since " + folder + " was made from it.",
          "That folder holds the way back from the earlier run; pass it to status or rollback. To"
              + " run the new content, copy it to a new name.");
    }
    Plan plan = manifest == null ? null : PlanFolder.load(folder, manifest);
    PlanRequest request = manifest == null ? null : manifest.request();
    RunPlaces places = new RunPlaces(folder, state, use, warn);
    places.identify(manifest == null ? "" : manifest.id());
    RunStore records =
        new RecordFiles(
            places,
            given.toAbsolutePath().normalize().toString(),
            request == null ? approvalOfFile(given) : requireNonNull(manifest).approval(),
            plan);
    return new PlanArgument(given, folder, wording, file, request, plan, places, records);
  }

  /**
   * Wraps a plan that exists only in memory, such as that of cleanup or cancel --all. The plan gets
   * a random id, so its run is recorded in the state folder apart from every other run.
   */
  public static PlanArgument unsaved(
      String name,
      Plan plan,
      @Nullable PlanRequest request,
      Approval approval,
      StateFolder state,
      RunPlaces.Use use,
      Consumer<Notice> warn) {
    Path nowhere = Path.of(name);
    RunPlaces places = new RunPlaces(nowhere, state, use, warn);
    places.identify(Digests.sha256(UUID.randomUUID().toString()));
    Function<Proposal, Map<String, String>> none = proposal -> Map.of();
    return new PlanArgument(
        nowhere,
        nowhere,
        none,
        null,
        request,
        plan,
        places,
        new RecordFiles(places, name, approval, plan));
  }

  /**
   * Returns the limits and rack rules for running a reassignment file. A file that belongs to a
   * plan folder keeps to the limits of that plan, even when it is run by itself.
   */
  private static Approval approvalOfFile(Path file) {
    Path parent = parentOf(file);
    try {
      Approval whole = parent == null ? Approval.OF_A_FILE : PlanFolder.manifest(parent).approval();
      return new Approval(whole.limits(), RackGuard.FOR_A_FILE, whole.told());
    } catch (InputException damaged) {
      // Use the defaults, because running a plan's files one by one is how the operator gets round
      // a damaged plan.json.
      return Approval.OF_A_FILE;
    }
  }

  /**
   * Reads a reassignment file, and refuses one whose meaning is unclear. The whole output of {@code
   * kafka-reassign-partitions.sh --generate} holds both a change and its rollback, so it is
   * accepted only by a command that runs nothing.
   */
  private static Assignment readBare(Path path, RunPlaces.Use use) {
    Input input = Input.read(path);
    Assignment assignment =
        use == RunPlaces.Use.READ
            ? AssignmentReader.readProposal(input)
            : AssignmentReader.read(input);
    if (assignment.ambiguous()) {
      throw new InputException(
          assignment.rejections().get(0) + ".",
          "Mend the file. kafka-rf check lists everything that is wrong with it.");
    }
    return assignment;
  }

  /**
   * Returns the plan folder that a file such as rollback.json or stages/001.json belongs to, or
   * null if it belongs to none.
   */
  private static @Nullable Path parentOf(Path path) {
    Path beside = path.resolveSibling(".");
    Path home =
        (beside.toAbsolutePath().normalize().endsWith("stages") ? beside.resolve("..") : beside)
            .normalize();
    boolean written =
        String.valueOf(path.getFileName())
            .matches("(reassignment|rollback|\\d+(\\.rollback)?)\\.json|RUNBOOK\\.md");
    if (!written || !Files.isRegularFile(home.resolve(OwnFiles.MANIFEST))) {
      return null;
    }
    return home.toString().isEmpty() ? Path.of(".") : home;
  }

  /** Returns the saved plan with its figures, for a report. Throws if no plan has been saved. */
  public Change change() {
    if (savedPlan == null) {
      throw new InputException(
          given + " has not been run, so it has no plan to report on.",
          "To see what it would change, use kafka-rf check.");
    }
    return new Change(
        savedPlan, request, PlanSummary.read(Input.read(path.resolve(OwnFiles.MANIFEST))));
  }

  /**
   * Loads the plans that have run on the cluster since this one did, by their paths, the latest
   * first. A plan that is damaged, or no longer at its recorded path, is left out.
   */
  @Override
  public Map<String, Plan> laterPlans() {
    Map<String, Plan> later = new LinkedHashMap<>();
    Path home = places.home();
    if (home == null) {
      return later;
    }
    for (String other : StateFolder.runAfter(home)) {
      try {
        later.compute(other, (same, none) -> PlanFolder.load(folderOf(Path.of(other))));
      } catch (InputException goneOrDamaged) {
        // Here a later plan only explains why partitions have moved. Its damage is reported when it
        // is run itself.
      }
    }
    return later;
  }

  private static boolean isManifest(Path given) {
    return given.endsWith(OwnFiles.MANIFEST)
        && Files.isRegularFile(given)
        && StoredFormat.PLAN.labels(OutputFile.startOf(given));
  }

  private static boolean isBare(Path given) {
    return !PlanZip.isNamed(given) && !isManifest(given) && !Files.isDirectory(given);
  }

  static Path folderOf(Path given) {
    if (PlanZip.isNamed(given)) {
      return PlanZip.folderIn(given);
    }
    if (isBare(given)) {
      return Path.of(given + ".plan");
    }
    return isManifest(given) ? given.resolveSibling(".") : given;
  }

  public String id() {
    return places.planId();
  }

  @Override
  public String name() {
    return given.toString();
  }

  @Override
  public String folder() {
    return (PlanZip.holds(path) ? given : path).toString();
  }

  @Override
  public void requireSavable() {
    if (savedPlan == null && !DurableFiles.canWriteIn(path)) {
      throw new InputException(
          "cannot write " + path + ", which would hold the rollback of " + given + ".",
          "Copy the file to a folder that you can write to. Nothing was changed.");
    }
  }

  @Override
  public @Nullable Parent parent() {
    Path home = parentOf(given);
    return home == null
        ? null
        : new Parent(
            home.toString(),
            new RunLock(home).isLocked(),
            given.toString().endsWith(OwnFiles.ROLLBACK) && PlanFolder.isReadable(home));
  }

  @Override
  public boolean save(Proposal proposal) {
    if (savedPlan != null) {
      PlanFolder.deleteEmpty(path);
    }

    String source = StoredPlan.sourceOf(requireNonNull(file));
    PlanWriter.Saved saved =
        new PlanWriter(proposal, wording.apply(proposal), source).writeTo(path);
    places.identify(saved.id());
    return saved.written();
  }
}
