package kafkarf.rollout;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingChange;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.StopReason;

/** Counts the failures of each request, so that a run ends when one is denied or keeps failing. */
final class FailedRequests {
  private static final int MOST_IN_A_ROW = 5;

  private final Map<Object, Integer> inARow = new HashMap<>();

  /** Takes in the answers to one step, and returns the failures that the run cannot get past. */
  List<StopReason> count(
      List<SettingChange> changes, Set<PartitionId> starts, Actions.Answers answers) {
    List<StopReason> fatal = new ArrayList<>();
    changes.forEach(
        change -> count(change.key(), answers.settings(), "the %s cannot be changed: %s", fatal));
    answers
        .cancels()
        .forEach(id -> count(id, answers.moves(), "the move of %s cannot be cancelled: %s", fatal));
    starts.forEach(id -> count(id, answers.moves(), "%s cannot be reassigned: %s", fatal));
    return fatal;
  }

  private <K> void count(
      K item, Map<K, Failure> failures, String sentence, List<StopReason> fatal) {
    Failure failure = failures.get(item);
    if (failure == null) {
      inARow.remove(item);
    } else if (failure.kind() == Failure.Kind.DENIED
        || inARow.merge(item, 1, Integer::sum) >= MOST_IN_A_ROW) {
      fatal.add(StopReason.failure(sentence.formatted(item, failure.message())));
    }
  }
}
