package kafkarf.rollout.records;

import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is stored about a plan's runs, and about the settings borrowed from its cluster.
 *
 * @param plan the plan's id
 * @param name the plan's path, which the runs of other plans show in their messages
 * @param run null if the plan has never run, as far as is known
 * @param damaged whether a file could not be read, and was skipped
 */
public record Records(
    String plan,
    String name,
    Approval approval,
    @Nullable RunRecord run,
    Loans loans,
    boolean damaged) {
  public static final Records NONE = new Records("", "", Approval.NONE, null, Loans.EMPTY, false);

  /**
   * The limits of the plan's last run or, if it has never run, the limits that it was made with.
   */
  public Limits limits() {
    return run == null ? approval.limits() : run.limits();
  }

  public PlanGoal goal() {
    return run == null ? PlanGoal.NOT_STARTED : run.goal();
  }

  public Set<PartitionId> fallenNeighbours() {
    return run == null ? Set.of() : run.fallenNeighbours();
  }

  public SortedSet<String> undone() {
    return new TreeSet<>(goal().undone());
  }

  /** The settings that a run of the plan would put back. */
  public SortedMap<SettingKey, SettingRecord> borrowed() {
    return SettingRecord.toPutBack(loans.ownedBy(plan));
  }

  public PlanNeeds needs() {
    return loans
        .plans()
        .getOrDefault(plan, new PlanNeeds(name, false, limits(), Set.of(), Set.of()));
  }

  public Records with(@Nullable RunRecord otherRun, Loans otherShared) {
    return new Records(plan, name, approval, otherRun, otherShared, damaged);
  }

  /**
   * Returns these records with the later of the two stored copies of the plan's run record: one
   * from the plan folder, and one from the state folder.
   *
   * <p>That copy lists the settings that the run has changed and has yet to put back. They are
   * added to {@link Loans}, the cluster-wide record of such settings, only if that record may lack
   * them: the plan last ran with another state folder, or the loans file has been replaced by an
   * older one.
   *
   * @param sharedAt when the cluster's loans were saved; 0 if unknown
   * @param running whether a process is running the plan; matters if it last ran with another state
   *     folder
   */
  public Records merging(
      @Nullable Saved<RunRecord> inFolder,
      @Nullable Saved<RunRecord> inState,
      long sharedAt,
      @Nullable String clusterId,
      boolean running,
      Map<String, Plan.TopicStamp> planned) {
    boolean stateIsLater =
        inFolder == null
            || (inState != null
                && inState.at() >= inFolder.at()
                && inFolder.record().isFor(clusterId));
    Saved<RunRecord> later = stateIsLater ? inState : inFolder;
    if (later == null) {
      return this;
    }
    boolean outdated = stateIsLater && sharedAt > 0 && sharedAt < later.at();
    Loans known = outdated ? loans.without(needs().keys()) : loans;
    boolean unseen = later.record().isFor(clusterId) && (outdated || !stateIsLater);
    return with(
        later.record(),
        unseen ? known.including(plan, name, running, later.record(), planned) : known);
  }
}
