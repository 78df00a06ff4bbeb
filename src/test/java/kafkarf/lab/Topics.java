package kafkarf.lab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.PartitionReassignment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Sets up and inspects topics on real brokers, without the code under test.
 *
 * @param agreement waits until every broker knows what one of them has shown
 */
public record Topics(Admin admin, String bootstrap, Runnable agreement) {
  private static final int RECORD_BYTES = 50_000;

  public static Topics of(LocalCluster cluster) {
    return new Topics(cluster.admin(), cluster.bootstrap(), cluster::awaitAgreement);
  }

  private void awaitEverywhere(String what, Callable<Boolean> condition) {
    Wait.until(what, condition);
    agreement.run();
  }

  /**
   * Creates a topic from a layout such as {@code "1,2 2,3"}: one replica list for each partition.
   */
  public void create(String name, String layout, Map<String, String> settings) {
    Map<Integer, List<Integer>> assignment = new TreeMap<>();
    for (String list : layout.strip().split(" ", -1)) {
      assignment.put(assignment.size(), ids(list));
    }
    Wait.until(
        "topic " + name + " is created",
        () ->
            admin
                    .createTopics(List.of(new NewTopic(name, assignment).configs(settings)))
                    .all()
                    .get()
                == null);
    Map<TopicPartition, OffsetSpec> all = new HashMap<>();
    assignment
        .keySet()
        .forEach(index -> all.put(new TopicPartition(name, index), OffsetSpec.latest()));
    Wait.until(
        "topic " + name + " is served",
        () -> admin.listOffsets(all).all().get().size() == all.size());
    awaitInSync(name);
  }

  public void create(String name, String layout) {
    create(name, layout, Map.of());
  }

  public static List<Integer> ids(String list) {
    return Arrays.stream(list.split(",", -1)).map(Integer::valueOf).toList();
  }

  /** Writes this many bytes to each partition in turn; the last size repeats. */
  public void fill(String topic, long... sizes) {
    byte[] value = new byte[RECORD_BYTES];
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of())) {
      for (int p = 0, partitions = describe(topic).size(); p < partitions; p++) {
        for (long written = 0;
            written < sizes[Math.min(p, sizes.length - 1)];
            written += RECORD_BYTES) {
          sent.add(producer.send(new ProducerRecord<>(topic, p, null, value)));
        }
      }
    }
    sent.forEach(Wait::on);
  }

  /**
   * Whether a partition that has a leader takes an acks=all write, or refuses it for too few
   * replicas in sync.
   */
  public boolean acceptsWrite(String topic, int partition) {
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of("acks", "all", "retries", 0))) {
      return Wait.on(producer.send(new ProducerRecord<>(topic, partition, null, new byte[1])))
          .hasOffset();
    } catch (IllegalStateException e) {
      assertThat(e).hasRootCauseInstanceOf(NotEnoughReplicasException.class);
      return false;
    }
  }

  /** Writes a record with acks=1, and returns its offset. */
  public long writeToLeaderOnly(String topic, int partition) {
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of("acks", "1"))) {
      return Wait.on(producer.send(new ProducerRecord<>(topic, partition, null, new byte[1])))
          .offset();
    }
  }

  /** The offset up to which consumers can read. */
  public long highWatermark(String topic, int partition) {
    TopicPartition id = new TopicPartition(topic, partition);
    return Wait.on(admin.listOffsets(Map.of(id, OffsetSpec.latest())).partitionResult(id)).offset();
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, Object> extra) {
    Map<String, Object> settings =
        new HashMap<>(Map.of("bootstrap.servers", bootstrap, "enable.idempotence", false));
    settings.putAll(extra);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public List<TopicPartitionInfo> describe(String topic) {
    return Wait.on(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic).partitions();
  }

  public SortedMap<String, List<Integer>> lists(String... topics) {
    SortedMap<String, List<Integer>> lists = new TreeMap<>();
    for (String topic : topics) {
      describe(topic)
          .forEach(
              p ->
                  lists.put(
                      topic + "-" + p.partition(), p.replicas().stream().map(Node::id).toList()));
    }
    return lists;
  }

  public String layout(String topic) {
    return describe(topic).stream()
        .map(p -> p.replicas().stream().map(Node::idString).collect(joining(",")))
        .collect(joining(" "));
  }

  public void awaitLayout(String topic, String layout) {
    awaitEverywhere(
        topic + " is on " + layout, () -> !isMoving(topic) && layout(topic).equals(layout));
  }

  /** Waits until nothing moves and the cluster has the lists of a reassignment file. */
  public void awaitFile(Path file) {
    SortedMap<String, List<Integer>> wanted = Tool.lists(file);
    String[] names =
        wanted.keySet().stream()
            .map(id -> id.substring(0, id.lastIndexOf('-')))
            .distinct()
            .toArray(String[]::new);
    awaitEverywhere(
        "the cluster matches " + file,
        () ->
            Arrays.stream(names).noneMatch(this::isMoving)
                && lists(names).entrySet().containsAll(wanted.entrySet()));
  }

  public void awaitInSync(String topic) {
    awaitEverywhere(
        topic + " is in sync",
        () ->
            describe(topic).stream()
                .allMatch(p -> p.leader() != null && p.isr().size() == p.replicas().size()));
  }

  public Map<TopicPartition, PartitionReassignment> moving() {
    return Wait.on(admin.listPartitionReassignments().reassignments());
  }

  public boolean isMoving(String topic) {
    return moving().keySet().stream().anyMatch(p -> p.topic().equals(topic));
  }

  public void awaitMoving(String topic) {
    awaitEverywhere(topic + " is moving", () -> isMoving(topic));
  }

  /** Somebody else's reassignment; an empty list cancels. */
  public void reassign(String topic, int partition, String list) {
    Wait.on(
        admin
            .alterPartitionReassignments(
                Map.of(
                    new TopicPartition(topic, partition),
                    list.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new NewPartitionReassignment(ids(list)))))
            .all());
  }

  public static ConfigResource topic(String name) {
    return new ConfigResource(ConfigResource.Type.TOPIC, name);
  }

  /** A broker by id, or with "" the default for all. */
  public static ConfigResource broker(Object id) {
    return new ConfigResource(ConfigResource.Type.BROKER, id.toString());
  }

  /** Sets a value, or with null deletes it, and waits until that shows. */
  public void set(ConfigResource resource, String key, String value) {
    AlterConfigOp change =
        new AlterConfigOp(
            new ConfigEntry(key, value),
            value == null ? AlterConfigOp.OpType.DELETE : AlterConfigOp.OpType.SET);
    Wait.on(admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all());
    awaitEverywhere(key + " shows", () -> Objects.equals(own(resource).get(key), value));
  }

  /** The settings that a topic or broker has of its own. */
  public SortedMap<String, String> own(ConfigResource resource) {
    ConfigEntry.ConfigSource source =
        resource.type() == ConfigResource.Type.TOPIC
            ? ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG
            : resource.isDefault()
                ? ConfigEntry.ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG
                : ConfigEntry.ConfigSource.DYNAMIC_BROKER_CONFIG;
    Config config = Wait.on(admin.describeConfigs(List.of(resource)).all()).get(resource);
    SortedMap<String, String> own = new TreeMap<>();
    config.entries().stream()
        .filter(entry -> entry.source() == source && !entry.name().equals(LocalCluster.MARK))
        .forEach(entry -> own.put(entry.name(), entry.value()));
    return own;
  }

  /** The own settings of these topics and of every broker that is up. */
  public SortedMap<String, SortedMap<String, String>> settings(String... topics) {
    SortedMap<String, SortedMap<String, String>> all = new TreeMap<>();
    Wait.on(admin.describeCluster().nodes())
        .forEach(node -> all.put("broker " + node.id(), own(broker(node.id()))));
    for (String name : topics) {
      all.put(name, own(topic(name)));
    }
    return all;
  }

  /** Deletes every topic and every throttle. */
  public void clear() {
    // A broker that restarts shows the settings that a topic was deleted with on every later topic
    // of that name. So they are removed first.
    for (String name : Wait.on(admin.listTopics().names())) {
      Map<String, String> settings = own(topic(name));
      if (describe(name).stream().anyMatch(p -> p.elr() != null && !p.elr().isEmpty())) {
        // Changing min ISR beside an ELR would damage the controller, so a stand-in takes them.
        delete(name);
        create(name, "1", settings);
      }
      settings.keySet().forEach(key -> set(topic(name), key, null));
    }
    awaitEverywhere(
        "all topics are gone",
        () -> {
          Set<String> names = admin.listTopics().names().get();
          admin.deleteTopics(names).all().get();
          return names.isEmpty() && moving().isEmpty();
        });
    List<ConfigResource> brokers = new ArrayList<>(List.of(broker("")));
    Wait.on(admin.describeCluster().nodes()).forEach(node -> brokers.add(broker(node.id())));
    for (ConfigResource broker : brokers) {
      own(broker).keySet().stream()
          .filter(key -> key.contains("throttled"))
          .forEach(key -> set(broker, key, null));
    }
  }

  /**
   * The eligible leader replicas of each partition, laid out as in {@link #create}; "-" for none.
   */
  public String elr(String topic) {
    return describe(topic).stream()
        .map(
            p ->
                p.elr().isEmpty()
                    ? "-"
                    : p.elr().stream().map(Node::idString).sorted().collect(joining(",")))
        .collect(joining(" "));
  }

  public void awaitElr(String topic, String layout) {
    awaitEverywhere("the ELR of " + topic + " is " + layout, () -> elr(topic).equals(layout));
  }

  public void delete(String topic) {
    Wait.on(admin.deleteTopics(List.of(topic)).all());
    agreement.run();
  }

  /** Adds partitions, laid out as in {@link #create}. */
  public void extend(String topic, String layout) {
    List<List<Integer>> lists = Arrays.stream(layout.split(" ", -1)).map(Topics::ids).toList();
    int count = describe(topic).size() + lists.size();
    Wait.on(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(count, lists))).all());
    awaitEverywhere("the partitions show", () -> describe(topic).size() == count);
  }
}
