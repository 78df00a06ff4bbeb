package kafkarf.lab;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;

/**
 * Makes describe text: small random clusters for property tests, and large ones for the benchmark.
 */
public final class Clusters {
  private Clusters() {}

  /**
   * Describe text for a topic. In a layout such as {@code "1,2 2,3/2"}, what follows a slash is the
   * ISR; its first member leads.
   */
  public static String topic(String name, String layout, String configs) {
    String[] lists = layout.strip().split(" ", -1);
    StringBuilder text =
        new StringBuilder(
            "Topic: "
                + name
                + "\tPartitionCount: "
                + lists.length
                + "\tReplicationFactor: "
                + lists[0].split("/", -1)[0].split(",", -1).length
                + "\tConfigs: "
                + configs
                + "\n");
    for (int p = 0; p < lists.length; p++) {
      String[] parts = lists[p].split("/", -1);
      String isr = parts[parts.length - 1];
      text.append(
          "\tTopic: "
              + name
              + "\tPartition: "
              + p
              + "\tLeader: "
              + (isr.isEmpty() ? "none" : isr.split(",", -1)[0])
              + "\tReplicas: "
              + parts[0]
              + "\tIsr: "
              + isr
              + "\tElr: \tLastKnownElr: \n");
    }
    return text.toString();
  }

  public static String topic(String name, String layout) {
    return topic(name, layout, "min.insync.replicas=1");
  }

  /**
   * A cluster with uneven racks, mixed replication factors, lagging replicas and perhaps a broker
   * down.
   */
  public static ClusterState random(
      Random random, int brokerCount, int topicCount, int mostPartitions) {
    int racks = random.nextInt(5);
    int down = random.nextInt(3) == 0 ? random.nextInt(brokerCount) : -1;
    List<Broker> brokers =
        IntStream.range(0, brokerCount)
            .mapToObj(
                i ->
                    Broker.of(
                        10 * i + 1, racks == 0 ? null : "r" + random.nextInt(racks), i != down))
            .toList();
    List<Broker> hosts = new ArrayList<>(brokers.subList(0, brokerCount - random.nextInt(2)));
    List<Topic> topics = new ArrayList<>();
    for (int t = 0; t < topicCount; t++) {
      List<Partition> partitions = new ArrayList<>();
      for (int p = 0, size = 1 + random.nextInt(mostPartitions); p < size; p++) {
        Collections.shuffle(hosts, random);
        List<Broker> list = hosts.subList(0, 1 + random.nextInt(Math.min(4, hosts.size())));
        Replicas isr =
            Replicas.of(
                list.stream()
                    .filter(b -> b.up() && random.nextInt(8) > 0)
                    .map(Broker::id)
                    .toList());
        partitions.add(
            Partition.of(
                    p,
                    isr.isEmpty() ? Partition.NO_LEADER : isr.get(random.nextInt(isr.size())),
                    Replicas.of(list.stream().map(Broker::id).toList()),
                    isr)
                .withBytes(random.nextInt(1000)));
      }
      topics.add(new Topic("t" + t, null, partitions, TopicSettings.UNKNOWN.withMinIsr(1)));
    }
    return new ClusterState(null, new Brokers(brokers), topics, Set.of());
  }

  /** The same brokers in racks that are paths of one to three steps. */
  public static ClusterState withSites(ClusterState cluster, Random random) {
    return cluster.withBrokers(
        cluster
            .brokers()
            .map(
                broker ->
                    broker.withRack(
                        "/dc"
                            + random.nextInt(3)
                            + (random.nextInt(8) == 0
                                ? ""
                                : "/r"
                                    + random.nextInt(2)
                                    + (random.nextInt(4) == 0
                                        ? "/row" + random.nextInt(2)
                                        : "")))));
  }

  public static String describe(ClusterState cluster) {
    StringBuilder text = new StringBuilder();
    for (Topic topic : cluster.topics()) {
      text.append(
          topic(
              topic.name(),
              topic.partitions().stream()
                  .map(
                      p ->
                          bare(p.replicas())
                              + "/"
                              + (p.hasLeader() ? bare(Replicas.of(p.leader()).plus(p.isr())) : ""))
                  .collect(joining(" ")),
              "min.insync.replicas=" + topic.settings().assumedMinIsr()));
    }
    return text.toString();
  }

  public static String bare(Replicas list) {
    return list.stream().mapToObj(Integer::toString).collect(joining(","));
  }
}
