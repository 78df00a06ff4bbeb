package kafkarf.rollout.records;

import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is recorded for a plan and its cluster.
 *
 * @param plan the plan's id
 * @param name its path, for the runs of other plans to name it by
 * @param run null if it has never run, as far as is known
 */
public record Records(
    String plan, String name, Approval approval, @Nullable RunRecord run, Ledger ledger) {
  public static final Records NONE = new Records("", "", Approval.NONE, null, Ledger.EMPTY);

  /** Those of the plan's last run, or else the plan's own. */
  public Limits limits() {
    return run == null ? approval.limits() : run.limits();
  }

  public SortedSet<String> undone() {
    return new TreeSet<>(run == null ? Set.of() : run.undone());
  }

  /** The settings that a run of the plan would put back. */
  public SortedMap<SettingKey, Loan> owed() {
    return Loan.owed(ledger.fallingTo(plan));
  }

  /** The plan's claim, which is empty if it has none. */
  public Claim claim() {
    return ledger.claims().getOrDefault(plan, new Claim(name, false, limits(), Set.of(), Set.of()));
  }

  public Records with(Ledger changed) {
    return new Records(plan, name, approval, run, changed);
  }
}
