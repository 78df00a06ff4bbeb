package kafkarf.rollout.records;

import java.util.List;
import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * What one plan needs of a cluster's borrowed settings.
 *
 * @param name the path that the plan was last run by
 * @param running whether some process is running it
 * @param keys the settings that its runner is to put back
 * @param moves its partitions in flight, which stay throttled and held under {@code limits} whoever
 *     is running
 */
public record PlanNeeds(
    String name, boolean running, Limits limits, Set<SettingKey> keys, Set<PartitionId> moves) {
  /** The name of a plan that is known only by the notes on its topics. */
  public static final String UNRECORDED = "a run that is not recorded here";

  /** The names of the commands that run with no plan of their own. */
  public static final String CLEANUP = "cleanup";

  public static final String CANCEL_ALL = "cancel --all";

  public PlanNeeds {
    keys = Set.copyOf(keys);
    moves = Set.copyOf(moves);
  }

  /** Null unless the name is that of a plan which a command can be given. */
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
