package kafkarf.rollout.records;

import java.util.List;
import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * One plan's entry in a cluster's {@link Loans}: the borrowed settings that the plan has to put
 * back, and its moves that rely on borrowed settings.
 *
 * @param name the path that the plan was last run by
 * @param running whether some process is running the plan
 * @param keys the settings that the plan's runner has to put back
 * @param moves the plan's partitions in flight. Their throttles and min ISR holds follow {@code
 *     limits}, whichever process looks after them.
 */
public record PlanNeeds(
    String name, boolean running, Limits limits, Set<SettingKey> keys, Set<PartitionId> moves) {
  /** The name of a plan that is known only by the notes of borrowed settings on its topics. */
  public static final String UNRECORDED = "a run that is not recorded here";

  /**
   * The name under which {@code cleanup} with no plan is listed in loans.json, in place of a
   * plan's, while it puts settings back.
   */
  public static final String CLEANUP = "cleanup";

  /** The name under which {@code cancel --all} is listed in loans.json, in place of a plan's. */
  public static final String CANCEL_ALL = "cancel --all";

  public PlanNeeds {
    keys = Set.copyOf(keys);
    moves = Set.copyOf(moves);
  }

  /** The plan's path, for use in a command. Null if the name is only a label, such as "cleanup". */
  public @Nullable String path() {
    return isPath(name) ? name : null;
  }

  public static boolean isPath(String name) {
    return !List.of(UNRECORDED, CLEANUP, CANCEL_ALL).contains(name);
  }

  public PlanNeeds with(Set<SettingKey> otherKeys, Set<PartitionId> otherMoves) {
    return new PlanNeeds(name, running, limits, otherKeys, otherMoves);
  }
}
