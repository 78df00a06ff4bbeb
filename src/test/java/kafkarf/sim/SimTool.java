package kafkarf.sim;

import java.util.Arrays;
import java.util.List;
import kafkarf.cli.command.Backend;
import kafkarf.lab.Advised;
import kafkarf.lab.Clusters;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Tool;
import kafkarf.model.Partition;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.run.Clock;

/** Runs command lines against a simulated cluster. */
public record SimTool(SimCluster cluster) {

  /** The line starts with {@code kafka-rf}, as an advised one does. */
  public CommandResult run(String line) {
    return run(cluster, line);
  }

  /**
   * Leaves the cluster and the records as kill -9 would, after so much time. False if it had ended.
   */
  public boolean runAndKill(String line, long millis) {
    long end = cluster.now() + millis;
    class Killed extends Error {
      private static final long serialVersionUID = 1;
    }
    Clock dying =
        new Clock() {
          @Override
          public long now() {
            return cluster.now();
          }

          @Override
          public void sleep(long pause) {
            if (cluster.now() > end) {
              throw new Killed();
            }
            cluster.sleep(pause);
          }
        };
    try {
      run(dying, line);
      return false;
    } catch (Killed killed) {
      return true;
    }
  }

  /** The same while the cluster stands still. */
  public CommandResult runFrozen(String line) {
    return run(
        new Clock() {
          private long waited;

          @Override
          public long now() {
            return cluster.now() + waited;
          }

          @Override
          public void sleep(long pause) {
            waited += pause;
          }
        },
        line);
  }

  private CommandResult run(Clock clock, String line) {
    String[] words = Advised.words(line);
    return Tool.runOn(
        new Backend(connection -> cluster, clock), Arrays.copyOfRange(words, 1, words.length));
  }

  /** What kafka-topics.sh --describe would print. */
  public String describe() {
    StringBuilder text = new StringBuilder();
    for (Topic topic : cluster.read().topics()) {
      StringBuilder configs =
          new StringBuilder("min.insync.replicas=" + cluster.minIsr(topic.name()));
      for (Setting list :
          List.of(Setting.LEADER_REPLICAS, Setting.FOLLOWER_REPLICAS, Setting.UNCLEAN_ELECTION)) {
        String entries = cluster.setting(new SettingKey(list, topic.name()));
        configs.append(entries == null ? "" : "," + list.key() + "=" + entries);
      }
      text.append(
          "Topic: %s\tTopicId: %s\tPartitionCount: %s\tReplicationFactor: %s\tConfigs: %s\n"
              .formatted(
                  topic.name(),
                  topic.id(),
                  topic.partitions().size(),
                  topic.partitions().get(0).source().size(),
                  configs));
      for (Partition p : topic.partitions()) {
        String move =
            "\tAdding Replicas: "
                + Clusters.bare(p.adding())
                + "\tRemoving Replicas: "
                + Clusters.bare(p.removing());
        text.append(
            "\tTopic: %s\tPartition: %s\tLeader: %s\tReplicas: %s\tIsr: %s%s\tElr: %s\tLastKnownElr: \n"
                .formatted(
                    topic.name(),
                    p.index(),
                    p.hasLeader() ? p.leader() : "none",
                    Clusters.bare(p.replicas()),
                    Clusters.bare(p.isr()),
                    p.moving() ? move : "",
                    Clusters.bare(p.elr())));
      }
    }
    return text.toString();
  }
}
