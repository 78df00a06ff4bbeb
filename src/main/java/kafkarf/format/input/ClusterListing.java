package kafkarf.format.input;

import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import kafkarf.app.DescribedCluster;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import org.jspecify.annotations.Nullable;

/**
 * Builds a cluster from the topic headers and partition rows that a reader finds in text, in any
 * order. It refuses a listing that is cut off or contradicts itself.
 */
final class ClusterListing {
  /**
   * The header of a topic in a listing: its id, partition count, replication factor and settings.
   * The replication factor is 0 if the listing does not state it.
   */
  record Header(
      @Nullable String id, int partitions, int replicationFactor, Map<Setting, String> settings) {}

  private record Row(Partition partition, int line) {}

  private static final class TopicRows {
    final String name;
    final List<Row> rows = new ArrayList<>();
    @Nullable Header header;
    int headerLine;
    int observers;
    boolean deleting;

    TopicRows(String name) {
      this.name = name;
    }
  }

  final ConfigsText configs = new ConfigsText();

  private final Input input;
  private final String saveAgain;
  private final Map<String, TopicRows> byTopic = new LinkedHashMap<>();
  private final Map<PartitionId, String> movingAt = new HashMap<>();
  private final Map<PartitionId, String> unsure = new TreeMap<>();
  private final Map<SettingKey, String> shown = new HashMap<>();
  private final Set<Integer> vouchedFor = new HashSet<>();
  private final Set<Integer> offline = new HashSet<>();
  private final Set<String> withGaps = new TreeSet<>();
  private final SortedSet<String> withoutHeader = new TreeSet<>();
  private final List<Notice> warnings = new ArrayList<>();
  private final Set<Integer> listedUp = new TreeSet<>();
  private @Nullable TopicRows last;

  /**
   * Starts an empty listing.
   *
   * @param command the command that prints this form of text; errors tell the operator to run it
   *     again
   */
  ClusterListing(Input input, String command) {
    this.input = input;
    saveAgain = "Save it again with: " + command;
  }

  InputException damaged(int line, String problem) {
    return input.error(line, problem, "The text looks cut off or altered. " + saveAgain);
  }

  private InputException contradiction(int line, String problem) {
    String cause = "The text contradicts itself, as when two listings are joined. ";
    return input.error(line, problem, cause + saveAgain);
  }

  /**
   * Warns if the input may have been cut off inside its last ISR, which shows as an ISR shorter
   * than the replica list. Call this for a row that ends with its ISR and has no line break.
   */
  void endsIn(Replicas replicas, Replicas isr) {
    if (isr.size() < replicas.size()) {
      warnings.add(
          Problem.INPUT_DOUBTFUL.notice(
              "The input ends without a line break, in a short ISR. If it was cut there, that ISR"
                  + " was misread."));
    }
  }

  /**
   * Records that the listing names a broker as up. If it names any, every broker that it does not
   * name is taken as down.
   */
  void brokerUp(int id) {
    listedUp.add(id);
  }

  private TopicRows listed(String topic, int line) {
    TopicRows listed = last != null && last.name.equals(topic) ? last : byTopic.get(topic);
    if (listed == null) {
      try {
        listed = new TopicRows(Topic.requireLegalName(topic));
      } catch (IllegalArgumentException e) {
        throw damaged(line, e.getMessage() + ".");
      }
      byTopic.put(topic, listed);
    }
    last = listed;
    return listed;
  }

  void header(String topic, Header header, int line) {
    TopicRows listed = listed(topic, line);
    if (listed.header != null && !listed.header.equals(header)) {
      throw contradiction(
          line, "topic " + topic + " is described differently on line " + listed.headerLine + ".");
    }
    listed.header = header;
    listed.headerLine = line;
  }

  void row(String topic, Partition partition, int line) {
    listed(topic, line).rows.add(new Row(partition, line));
    if (partition.moving()) {
      movingAt.put(new PartitionId(topic, partition.index()), input.name() + ":" + line);
    }
  }

  /**
   * Adds a partition's row as it was printed, even if it is inconsistent: under ZooKeeper, the ISR
   * can keep a broker that is no longer a replica. An inconsistent row is corrected and marked as
   * untrusted, which matters only if the plan would change that partition.
   */
  void row(
      String topic,
      int index,
      int leader,
      Replicas replicas,
      Replicas isr,
      Replicas adding,
      Replicas removing,
      Replicas elr,
      int line) {
    Replicas inSync = replicas.containsAll(isr) ? isr : isr.within(replicas);
    boolean leads = leader == Partition.NO_LEADER || inSync.contains(leader);
    if (!leads || inSync.size() < isr.size()) {
      distrust(
          topic,
          index,
          leads
              ? "its ISR " + isr + " is not among its replicas " + replicas
              : "its leader " + leader + " is not in its ISR " + inSync,
          line);
    }
    row(
        topic,
        new Partition(
            index,
            leads ? leader : Partition.NO_LEADER,
            replicas,
            inSync,
            adding,
            removing,
            elr,
            Partition.UNKNOWN_SIZE),
        line);
  }

  void distrust(String topic, int index, String why, int line) {
    PartitionId id = new PartitionId(topic, index);
    unsure.put(
        id, "%s:%s: the row of %s cannot be trusted: %s.".formatted(input.name(), line, id, why));
  }

  /**
   * Records a row's Offline field: the brokers in {@code down} are down. The row's other replicas
   * count as up, unless another row shows them as offline.
   */
  void offline(Replicas replicas, Replicas down) {
    replicas.addTo(vouchedFor);
    down.addTo(offline);
  }

  void warn(Notice warning) {
    warnings.add(warning);
  }

  void mark(String topic, int observers, boolean deleting, int line) {
    TopicRows listed = listed(topic, line);
    listed.observers = Math.max(listed.observers, observers);
    listed.deleting |= deleting;
  }

  /**
   * Builds the cluster from the collected rows.
   *
   * @param gaps what this form of text cannot show, such as moves in flight
   * @param partial whether partitions may be missing, as they may from a reassignment file
   */
  DescribedCluster build(Set<ClusterState.Gap> gaps, boolean partial) {
    if (byTopic.values().stream().allMatch(listed -> listed.rows.isEmpty())) {
      throw input.error("it has no row of a partition, in any form that is read here.", saveAgain);
    }
    // If no topic has a header, the text went through a filter such as grep, so partitions may be
    // missing. If there are headers, a missing partition is a lost row.
    boolean filtered = byTopic.values().stream().allMatch(listed -> listed.header == null);
    List<Topic> topics = new ArrayList<>(byTopic.size());
    for (TopicRows listed : byTopic.values()) {
      topics.add(topicOf(listed, partial || filtered));
    }
    if (!unsure.isEmpty()) {
      warn(
          Problem.INPUT_DOUBTFUL.notice(
              "The rows of "
                  + some(unsure.keySet())
                  + " do not add up or carry an error, so what is said of them may be wrong."));
    }
    if (!partial && !withGaps.isEmpty()) {
      warn(
          Problem.INPUT_PARTIAL.notice(
              "The listing is partial: it has only some rows of "
                  + some(withGaps)
                  + ". Every figure covers only the rows that it has, and a broker that is in none"
                  + " of their ISRs is taken as down."));
    } else if (!withoutHeader.isEmpty()) {
      warn(
          Problem.INPUT_PARTIAL.notice(
              "The input gives no partition count for "
                  + some(withoutHeader)
                  + ", so partitions missing from it would go unnoticed."));
    }
    return new DescribedCluster(
        new ClusterState(null, brokersOf(topics), topics, gaps, Map.of(), shown, Map.of()),
        warnings,
        movingAt,
        unsure);
  }

  private Topic topicOf(TopicRows listed, boolean partial) {
    List<Partition> partitions = distinct(listed);
    Header header = listed.header;
    if (header != null) {
      requireMatch(listed, header, partitions);
    } else {
      withoutHeader.add(listed.name);
    }
    if (partitions.get(partitions.size() - 1).index() >= partitions.size()) {
      withGaps.add(listed.name);
    }
    for (int i = 0; !partial && i < partitions.size(); i++) {
      if (partitions.get(i).index() != i) {
        throw damaged(
            listed.rows.get(i).line(), "topic " + listed.name + " lacks partition " + i + ".");
      }
    }
    TopicSettings stated = settingsOf(listed);
    boolean managed = stated.managedPlacement() || listed.observers > 0;
    var settings =
        new TopicSettings(
            stated.minIsr(),
            managed,
            stated.throttled(),
            listed.deleting,
            stated.tiered(),
            stated.diskless(),
            stated.uncleanElection(),
            true,
            listed.observers);
    return new Topic(listed.name, header == null ? null : header.id(), partitions, settings);
  }

  private TopicSettings settingsOf(TopicRows listed) {
    Map<Setting, String> stated = listed.header == null ? Map.of() : listed.header.settings();
    Function<Setting, @Nullable String> value =
        setting -> {
          String own =
              stated.containsKey(setting) ? stated.get(setting) : configs.of(listed.name, setting);
          return own != null ? own : configs.inherited(setting);
        };
    String other = configs.of(listed.name, Setting.MIN_ISR);
    if (other != null && !other.equals(value.apply(Setting.MIN_ISR))) {
      throw contradiction(
          listed.headerLine,
          "the configs of topic " + listed.name + " show another min.insync.replicas.");
    }
    for (Setting setting :
        List.of(Setting.UNCLEAN_ELECTION, Setting.LEADER_REPLICAS, Setting.FOLLOWER_REPLICAS)) {
      if (!stated.getOrDefault(setting, "").isEmpty()) {
        shown.put(new SettingKey(setting, listed.name), stated.get(setting));
      }
    }
    try {
      return TopicSettings.of(value);
    } catch (IllegalArgumentException e) {
      throw damaged(
          listed.headerLine,
          "the min.insync.replicas of topic " + listed.name + " is not a number.");
    }
  }

  private List<Partition> distinct(TopicRows listed) {
    listed.rows.sort((a, b) -> Integer.compare(a.partition().index(), b.partition().index()));
    List<Partition> partitions = new ArrayList<>(listed.rows.size());
    Row previous = null;
    for (Row row : listed.rows) {
      if (previous == null || previous.partition().index() != row.partition().index()) {
        partitions.add(row.partition());
      } else if (!agree(previous.partition(), row.partition())) {
        throw contradiction(
            row.line(),
            "%s-%s has other replicas, or another leader or ISR, on line %s."
                .formatted(listed.name, row.partition().index(), previous.line()));
      }
      previous = row;
    }
    return partitions;
  }

  private static boolean agree(Partition a, Partition b) {
    return a.replicas().equals(b.replicas())
        && a.leader() == b.leader()
        && a.isr().sameBrokers(b.isr())
        && a.adding().sameBrokers(b.adding())
        && a.removing().sameBrokers(b.removing());
  }

  private void requireMatch(TopicRows listed, Header header, List<Partition> partitions) {
    String stated =
        "topic " + listed.name + " has PartitionCount " + header.partitions() + ", but ";
    if (partitions.size() < header.partitions() || partitions.isEmpty()) {
      throw damaged(
          listed.headerLine,
          stated
              + "only "
              + count(partitions.size(), "partition")
              + (partitions.size() == 1 ? " follows." : " follow."));
    }
    if (partitions.size() > header.partitions()) {
      throw contradiction(listed.headerLine, stated + partitions.size() + " partitions follow.");
    }
    int factor = header.replicationFactor();
    if (factor == 0
        || partitions.stream().anyMatch(p -> p.replicas().size() == factor || p.moving())) {
      return;
    }
    throw input.error(
        listed.headerLine,
        "topic %s has ReplicationFactor %s, but no partition has that many replicas."
            .formatted(listed.name, factor),
        "It is in mid-move, or the text was altered. " + saveAgain);
  }

  /**
   * Lists the brokers that the rows name, and decides which are up. Unless the listing itself says
   * which brokers are up or offline, a broker is up if it is in the ISR of a partition that has a
   * leader.
   */
  private Brokers brokersOf(List<Topic> topics) {
    Set<Integer> all = new HashSet<>(listedUp);
    all.addAll(vouchedFor);
    topics.forEach(topic -> topic.partitions().forEach(p -> p.inSync().addTo(all)));
    Set<Integer> up = listedUp.isEmpty() ? new HashSet<>(all) : listedUp;
    topics.forEach(
        topic -> topic.partitions().forEach(p -> p.replicas().minus(p.inSync()).addTo(all)));
    return new Brokers(
        all.stream()
            .map(id -> Broker.of(id, null, up.contains(id) && !offline.contains(id)))
            .toList());
  }
}
