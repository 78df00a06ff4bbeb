package kafkarf.plan;

import java.util.List;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Detects that one broker is the preferred leader of far too many partitions, without the cost of
 * working out the best leaders.
 */
public final class LeaderShares {
  private LeaderShares() {}

  /**
   * A broker that is the preferred leader of too many partitions: {@code led} of the cluster's
   * {@code partitions}. With balanced leaders, no broker would lead more than {@code ceiling}.
   */
  public record Lopsided(int broker, int led, int partitions, int ceiling) {
    public Notice notice() {
      return Problem.LOPSIDED_LEADERS.notice(
          "Leaders are lopsided: broker %s is the preferred leader of %s of %s."
              .formatted(broker, Words.number(led), Words.count(partitions, "partition")),
          "With --balance-leaders, which copies nothing, no broker leads more than %s."
              .formatted(Words.number(ceiling)));
    }
  }

  /**
   * Returns the broker that is the preferred leader of most partitions after the moves, if it leads
   * far too many; else null. It leads far too many if balancing is sure to take away at least two
   * of its leaderships, and more than a third of those that it has among the selected partitions.
   *
   * <p>The bound comes from letting each partition share its leadership equally among the replicas
   * that can lead, such as a third each. The largest sum on a broker, rounded up, is the ceiling:
   * such shares can always be rounded to a real choice of leaders.
   */
  public static @Nullable Lopsided lopsided(
      ClusterState cluster, List<Topic> selected, List<Move> moves) {
    Brokers brokers = cluster.brokers();
    int[] fixed = cluster.preferredLeaderships();
    int[] free = new int[fixed.length];
    double[] share = new double[fixed.length];
    MoveCursor after = new MoveCursor(moves);
    for (Topic topic : selected) {
      for (Partition partition : topic.partitions()) {
        Replicas list = after.listOf(topic, partition);
        if (partition.hasLeader() && !partition.moving() && brokers.isUp(list.first())) {
          fixed[brokers.indexOf(partition.replicas().first())]--;
          free[brokers.indexOf(list.first())]++;
          Replicas live = brokers.live(list).minus(partition.replicas().minus(partition.isr()));
          for (int i = 0; i < live.size(); i++) {
            share[brokers.indexOf(live.get(i))] += 1.0 / live.size();
          }
        }
      }
    }
    int most = -1;
    int ceiling = 0;
    for (int b = 0; b < fixed.length; b++) {
      if (brokers.at(b).up()) {
        if (most < 0 || fixed[b] + free[b] > fixed[most] + free[most]) {
          most = b;
        }
        ceiling = Math.max(ceiling, fixed[b] + (int) Math.ceil(share[b] - 1e-6));
      }
    }
    int led = most < 0 ? 0 : fixed[most] + free[most];
    return led - ceiling >= 2 && 3 * (led - ceiling) > free[most]
        ? new Lopsided(brokers.idAt(most), led, cluster.partitionCount(), ceiling)
        : null;
  }
}
