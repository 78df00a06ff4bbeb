package kafkarf.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafkarf.model.Broker;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Reassignment;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.rollout.state.Failure;
import kafkarf.rollout.state.LogOffsets;
import kafkarf.run.Cluster;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterPartitionReassignmentsOptions;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.PartitionReassignment;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.ElectionNotNeededException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Implements {@link Cluster} for real brokers, with Kafka's Admin client. */
final class AdminCluster implements Cluster {
  /**
   * The most topics, partitions or settings that go into one request. The controller applies at
   * most 10,000 changes of a request.
   */
  static final int BATCH = 1_000;

  /**
   * How many times the usual timeout a call to describe topics may take, as long as the cluster
   * still answers other calls. The client fetches pages of 2,000 partitions one after another, all
   * under one deadline.
   */
  private static final int PAGING_PATIENCE = 20;

  private final Admin admin;
  private final AdminCalls calls;
  private final AdminSettings settings;
  private boolean listsFencedBrokers = true;
  private boolean knowsLocalOffsets = true;
  private boolean guardsFactors = true;

  AdminCluster(Admin admin, AdminCalls calls) {
    this.admin = admin;
    this.calls = calls;
    settings = new AdminSettings(admin, calls, new BrokerConfigs());
  }

  static <T> List<List<T>> batches(Collection<T> items) {
    List<T> all = List.copyOf(items);
    return IntStream.range(0, (all.size() + BATCH - 1) / BATCH)
        .mapToObj(i -> all.subList(i * BATCH, Math.min(all.size(), (i + 1) * BATCH)))
        .toList();
  }

  @Override
  public Members members() {
    DescribeClusterResult result =
        admin.describeCluster(
            new DescribeClusterOptions().includeFencedBrokers(listsFencedBrokers));
    AdminCalls.Answer<Collection<Node>> nodes = calls.answer(result.nodes(), calls.deadline());
    if (listsFencedBrokers && nodes.error() instanceof UnsupportedVersionException) {
      listsFencedBrokers = false;
      return members();
    }
    if (nodes.error() != null) {
      throw calls.explain(nodes.error(), "describe the cluster");
    }
    List<Broker> brokers = new ArrayList<>();
    for (Node node : requireNonNull(nodes.value())) {
      String rack = node.rack() == null || node.rack().isEmpty() ? null : node.rack();
      brokers.add(Broker.of(node.id(), rack, !node.isFenced()));
    }
    return new Members(
        calls.answer(result.clusterId(), calls.deadline()).value(), brokers, listsFencedBrokers);
  }

  @Override
  public Map<PartitionId, Reassignment> reassignments() {
    Map<PartitionId, Reassignment> moving = new HashMap<>();
    var listed =
        calls.read(admin.listPartitionReassignments().reassignments(), "list reassignments");
    listed.forEach((partition, move) -> moving.put(idOf(partition), reassignmentOf(move)));
    return moving;
  }

  private static Reassignment reassignmentOf(PartitionReassignment m) {
    return new Reassignment(
        distinct(m.replicas()), distinct(m.addingReplicas()), distinct(m.removingReplicas()));
  }

  @Override
  public Set<String> topicNames() {
    return calls.read(
        admin.listTopics(new ListTopicsOptions().listInternal(true)).names(), "list topics");
  }

  @Override
  public Map<String, Topic> topics(Collection<String> names) {
    Map<String, Topic> topics = new HashMap<>();
    for (List<String> batch : batches(names)) {
      var options =
          new DescribeTopicsOptions()
              .timeoutMs(calls.connection().timeoutMillis() * PAGING_PATIENCE);
      for (var each : admin.describeTopics(batch, options).topicNameValues().entrySet()) {
        AdminCalls.Answer<TopicDescription> answer =
            calls.answer(each.getValue(), calls.deadline());
        for (int i = 0; i < PAGING_PATIENCE && answer.error() instanceof TimeoutException; i++) {
          calls.read(admin.describeCluster().nodes(), "describe topic " + each.getKey());
          answer = calls.answer(each.getValue(), calls.deadline());
        }
        Throwable error = answer.error();
        if (answer.value() != null && !answer.value().partitions().isEmpty()) {
          topics.put(each.getKey(), topicOf(answer.value()));
        } else if (error != null && !(error instanceof UnknownTopicOrPartitionException)) {
          throw calls.explain(error, "describe topic " + each.getKey());
        }
      }
    }
    return topics;
  }

  private static Topic topicOf(TopicDescription topic) {
    List<Partition> partitions = new ArrayList<>();
    for (TopicPartitionInfo info : topic.partitions()) {
      Replicas replicas = ids(info.replicas());
      Replicas isr = ids(info.isr()).within(replicas);
      int leader =
          info.leader() != null && isr.contains(info.leader().id())
              ? info.leader().id()
              : Partition.NO_LEADER;
      partitions.add(Partition.of(info.partition(), leader, replicas, isr, ids(info.elr())));
    }
    partitions.sort(Comparator.comparingInt(Partition::index));
    Uuid id = topic.topicId();
    return new Topic(
        topic.name(),
        id == null || id.equals(Uuid.ZERO_UUID) ? null : id.toString(),
        partitions,
        TopicSettings.UNKNOWN);
  }

  private static Replicas ids(@Nullable List<Node> nodes) {
    return nodes == null ? Replicas.NONE : distinct(nodes.stream().map(Node::id).toList());
  }

  private static Replicas distinct(List<Integer> ids) {
    return Replicas.of(new LinkedHashSet<>(ids));
  }

  @Override
  public Map<SettingKey, SettingValue> settings(
      Collection<String> topics, Collection<Integer> brokers) {
    return settings.read(topics, brokers);
  }

  @Override
  public Defaults defaults() {
    return settings.configs().defaults();
  }

  @Override
  public Map<Integer, String> diskMoveRates() {
    return settings.configs().diskMoveRates();
  }

  @Override
  public void recall(Map<SettingKey, String> rates) {
    rates.forEach(settings.configs()::wrote);
  }

  @Override
  public LogDirs logDirs(Collection<Integer> brokers) {
    return new AdminLogDirs(admin, calls).read(brokers);
  }

  @Override
  public Map<ReplicaId, Failure> chooseLogDirs(Map<ReplicaId, String> paths) {
    return new AdminLogDirs(admin, calls).choose(paths);
  }

  @Override
  public Map<PartitionId, LogOffsets.Range> offsets(Collection<PartitionId> partitions) {
    long deadline = calls.deadline(calls.perBrokerTimeout());
    var ends = askForOffsets(partitions, OffsetSpec.latest());
    // The size of a tiered log is that of its local part. Brokers that cannot tell that part
    // have no tiers.
    var starts =
        askForOffsets(
            partitions, knowsLocalOffsets ? OffsetSpec.earliestLocal() : OffsetSpec.earliest());
    Map<PartitionId, LogOffsets.Range> ranges = new HashMap<>();
    for (PartitionId id : partitions) {
      var start = calls.answer(requireNonNull(starts.get(id)), deadline);
      var end = calls.answer(requireNonNull(ends.get(id)), deadline);
      if (knowsLocalOffsets && start.error() instanceof UnsupportedVersionException) {
        knowsLocalOffsets = false;
        return offsets(partitions);
      }
      if (start.value() != null && end.value() != null) {
        ranges.put(id, new LogOffsets.Range(start.value().offset(), end.value().offset()));
      }
    }
    return ranges;
  }

  /**
   * Sends the requests for one offset of each partition, and does not wait for the answers. They go
   * in batches, because the client's time for one call can grow with the square of its partitions.
   */
  private Map<PartitionId, KafkaFuture<ListOffsetsResultInfo>> askForOffsets(
      Collection<PartitionId> partitions, OffsetSpec spec) {
    var options = new ListOffsetsOptions().timeoutMs(calls.perBrokerTimeout());
    Map<PartitionId, KafkaFuture<ListOffsetsResultInfo>> answers = new HashMap<>();
    for (List<PartitionId> batch : batches(partitions)) {
      ListOffsetsResult result =
          admin.listOffsets(
              batch.stream().collect(Collectors.toMap(AdminCluster::kafkaId, id -> spec)), options);
      batch.forEach(id -> answers.put(id, result.partitionResult(kafkaId(id))));
    }
    return answers;
  }

  /**
   * Finds the brokers that do not answer, by asking each for its settings, which only that broker
   * can give. A refusal for lack of permission counts as an answer.
   */
  @Override
  public Set<Integer> unresponsive(Collection<Integer> brokers) {
    Set<Integer> silent = new HashSet<>();
    long deadline = calls.deadline(calls.perBrokerTimeout());
    var options = new DescribeConfigsOptions().timeoutMs(calls.perBrokerTimeout());
    var resources = brokers.stream().map(AdminSettings::resourceOf).toList();
    for (var each : admin.describeConfigs(resources, options).values().entrySet()) {
      Throwable error = calls.answer(each.getValue(), deadline).error();
      if (error != null && !(error instanceof AuthorizationException)) {
        silent.add(Integer.valueOf(each.getKey().name()));
      }
    }
    return silent;
  }

  @Override
  public Map<SettingKey, Failure> alter(List<SettingChange> changes) {
    return settings.alter(changes, false);
  }

  @Override
  public Map<SettingKey, Failure> validate(List<SettingChange> changes) {
    return settings.alter(changes, true);
  }

  @Override
  public boolean mayReassign() {
    var result =
        admin.describeCluster(new DescribeClusterOptions().includeAuthorizedOperations(true));
    var allowed = calls.answer(result.authorizedOperations(), calls.deadline()).value();
    return allowed == null
        || allowed.contains(AclOperation.ALTER)
        || allowed.contains(AclOperation.ALL);
  }

  @Override
  public Map<PartitionId, Failure> reassign(
      Map<PartitionId, Replicas> targets, Set<PartitionId> keepingFactor) {
    Map<PartitionId, Failure> failures = new HashMap<>();
    targets.keySet().stream()
        .collect(Collectors.partitioningBy(keepingFactor::contains))
        .forEach(
            (keeping, ids) ->
                failures.putAll(
                    submit(
                        ids,
                        id ->
                            Optional.of(
                                new NewPartitionReassignment(
                                    requireNonNull(targets.get(id)).toList())),
                        keeping)));
    return failures;
  }

  @Override
  public Map<PartitionId, Failure> cancel(Set<PartitionId> partitions) {
    return submit(partitions, id -> Optional.empty(), false);
  }

  private Map<PartitionId, Failure> submit(
      Collection<PartitionId> partitions,
      Function<PartitionId, Optional<NewPartitionReassignment>> target,
      boolean keepingFactor) {
    Map<PartitionId, Failure> failures = new HashMap<>();
    for (List<PartitionId> batch : batches(partitions)) {
      var request = batch.stream().collect(Collectors.toMap(AdminCluster::kafkaId, target));
      boolean guarded = keepingFactor && guardsFactors;
      var answers =
          admin
              .alterPartitionReassignments(
                  request,
                  new AlterPartitionReassignmentsOptions().allowReplicationFactorChange(!guarded))
              .values();
      if (guarded
          && calls
                  .answer(requireNonNull(answers.get(kafkaId(batch.get(0)))), calls.deadline())
                  .error()
              instanceof UnsupportedVersionException) {
        guardsFactors = false;
        answers = admin.alterPartitionReassignments(request).values();
      }
      failures.putAll(calls.failures(answers, partition -> List.of(idOf(partition))));
    }
    failures.replaceAll((id, failure) -> calls.withVendorsCure(failure));
    return failures;
  }

  @Override
  public Map<PartitionId, Failure> electPreferredLeaders(Collection<PartitionId> partitions) {
    Map<PartitionId, Failure> failures = new HashMap<>();
    for (List<PartitionId> batch : batches(partitions)) {
      var ids = batch.stream().map(AdminCluster::kafkaId).collect(Collectors.toSet());
      var election = admin.electLeaders(ElectionType.PREFERRED, ids);
      var answer = calls.answer(election.partitions(), calls.deadline());
      for (PartitionId id : batch) {
        Throwable error =
            answer.value() == null
                ? answer.error()
                : answer.value().getOrDefault(kafkaId(id), Optional.empty()).orElse(null);
        if (error != null && !(error instanceof ElectionNotNeededException)) {
          failures.put(id, calls.failure(error));
        }
      }
    }
    return failures;
  }

  static PartitionId idOf(TopicPartition partition) {
    return new PartitionId(partition.topic(), partition.partition());
  }

  private static TopicPartition kafkaId(PartitionId id) {
    return new TopicPartition(id.topic(), id.partition());
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
