package kafkarf.app;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Timeouts;
import kafkarf.model.Topic;
import kafkarf.plan.WrongLeader;
import kafkarf.rollout.state.Failure;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;

/**
 * Runs preferred leader elections, in batches, until the leaders are as a {@link LeaderGoal} wants
 * them or further elections would not help.
 */
public record Elections(
    Cluster cluster, Clock clock, BooleanSupplier stopped, Consumer<String> tell) {
  /**
   * The most partitions to elect leaders for at once. An election stalls the partition's producers
   * for a moment, so the batches are small.
   */
  private static final int BATCH = 50;

  private static final long PAUSE = 500;
  private static final long POLL = 100;
  private static final int ATTEMPTS = 3;

  /**
   * Runs the elections, and returns the partitions that the brokers still show with a wrong leader.
   */
  public List<WrongLeader> run(LeaderGoal goal) {
    List<WrongLeader> wrong = look(goal);
    int elected = WrongLeader.electable(wrong).size();
    for (int attempt = 0;
        attempt < ATTEMPTS && !wrong.isEmpty() && !stopped.getAsBoolean();
        attempt++) {
      List<PartitionId> due = WrongLeader.electable(wrong);
      if (due.isEmpty() && attempt > 0) {
        break;
      }
      elect(due);
      wrong = awaitLeaders(goal);
    }
    elected -= WrongLeader.electable(wrong).size();
    if (elected > 0) {
      tell.accept("Elected the preferred leader of " + Words.count(elected, "partition") + ".");
    }
    return wrong;
  }

  private List<WrongLeader> look(LeaderGoal goal) {
    if (goal.topics().isEmpty()) {
      return List.of();
    }
    long deadline = clock.now() + Timeouts.SETTLE;
    Collection<Topic> seen = cluster.topics(goal.topics()).values();
    while (goal.predatesTheMoves(seen) && clock.now() < deadline) {
      clock.sleep(POLL);
      seen = cluster.topics(goal.topics()).values();
    }
    return goal.missedIn(seen);
  }

  /**
   * Polls until no leader is wrong or some seconds have passed, and returns the wrong leaders that
   * remain. The wait is needed because a broker with lagging metadata still shows the old leader.
   */
  private List<WrongLeader> awaitLeaders(LeaderGoal goal) {
    long deadline = clock.now() + Timeouts.SETTLE;
    List<WrongLeader> wrong = look(goal);
    while (!wrong.isEmpty() && clock.now() < deadline) {
      clock.sleep(POLL);
      wrong = look(goal);
    }
    return wrong;
  }

  private void elect(List<PartitionId> partitions) {
    if (partitions.size() > BATCH) {
      tell.accept(
          "Electing the preferred leader of %s, %s at a time..."
              .formatted(Words.count(partitions.size(), "partition"), BATCH));
    }
    SortedMap<PartitionId, Failure> failures = new TreeMap<>();
    for (int asked = 0; asked < partitions.size() && !stopped.getAsBoolean(); asked += BATCH) {
      clock.sleep(asked == 0 ? 0 : PAUSE);
      failures.putAll(
          cluster.electPreferredLeaders(
              partitions.subList(asked, Math.min(partitions.size(), asked + BATCH))));
    }
    if (!failures.isEmpty()) {
      tell.accept(
          "No election for "
              + Words.some(failures.keySet())
              + ": "
              + failures.values().iterator().next().message());
    }
  }
}
