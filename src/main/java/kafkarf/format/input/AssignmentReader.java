package kafkarf.format.input;

import static kafkarf.message.Words.count;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import kafkarf.app.DescribedCluster;
import kafkarf.model.Assignment;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/** Reads the JSON that {@code kafka-reassign-partitions.sh} takes and prints. */
public final class AssignmentReader {
  static final String CURE =
      "It should look like"
          + " {\"version\":1,\"partitions\":[{\"topic\":\"orders\",\"partition\":0,\"replicas\":[1,2]}]}";

  private final Input input;
  private final JsonReader json;
  private final Map<PartitionId, Replicas> targets = new LinkedHashMap<>();
  private final Set<PartitionId> unreadable = new HashSet<>();
  private final List<String> rejections = new ArrayList<>();
  private final Map<ReplicaId, String> namedDirs = new LinkedHashMap<>();
  private final @Nullable ClusterListing listing;
  private boolean ambiguous;
  private boolean hasList;
  private int version = 1;

  private @Nullable String topic;
  private @Nullable Integer index;
  private int @Nullable [] replicas;
  private @Nullable List<String> logDirs;
  private String previousTopic = "";

  private AssignmentReader(Input input, JsonReader json, @Nullable ClusterListing listing) {
    this.input = input;
    this.json = json;
    this.listing = listing;
  }

  /**
   * Reads a reassignment file as the replica lists that partitions should move to. Entries that
   * kafka-reassign-partitions.sh would reject are listed in the result. JSON that is broken or has
   * the wrong shape throws an InputException.
   */
  public static Assignment read(Input input) {
    AssignmentReader reader =
        JsonDocuments.readOnly(
            input, CURE, json -> new AssignmentReader(input, json, null).readDocument());
    if (reader.json.looseNumberLine() > 0) {
      reader.rejections.add(
          input.name()
              + ":"
              + reader.json.looseNumberLine()
              + ": a number is in quotes or has a decimal point");
    }
    if (reader.targets.isEmpty() && !reader.ambiguous) {
      reader.rejections.add("the file lists no partitions");
    }
    return new Assignment(
        reader.targets,
        reader.unreadable,
        reader.rejections,
        reader.ambiguous,
        reader.namedDirs,
        false);
  }

  /**
   * Reads a reassignment file like {@link #read}, but also accepts the whole output of {@code
   * kafka-reassign-partitions.sh --generate}, of which it reads the proposed assignment.
   */
  public static Assignment readProposal(Input input) {
    return read(input.from(Math.max(0, input.indexOf(ClusterText.PROPOSED, 0))));
  }

  /**
   * Reads reassignment JSON as the replica lists that a cluster has now. The JSON shows no ISRs, so
   * every replica is taken as in sync and the first as the leader.
   *
   * @param partial whether the JSON may leave out some partitions of a topic
   */
  static DescribedCluster readAsCluster(Input input, JsonReader json, boolean partial) {
    ClusterListing listing = new ClusterListing(input, DescribeReader.COMMAND);
    new AssignmentReader(input, json, listing).readDocument();
    return listing.build(Set.of(ClusterState.Gap.ISR, ClusterState.Gap.MOVES), partial);
  }

  /**
   * Reads the topic names in a topics-to-move file of kafka-reassign-partitions.sh. That tool
   * ignores keys that it does not know; here each is passed to {@code unusedKey}.
   */
  public static List<String> readTopicsToMove(Input input, Consumer<String> unusedKey) {
    return JsonDocuments.readOnly(
        input,
        "It should look like {\"version\":1,\"topics\":[{\"topic\":\"orders\"}]}",
        json -> {
          SortedSet<String> names = new TreeSet<>();
          json.objectWith(
              "topics",
              () ->
                  json.array(
                      () -> json.objectWith("topic", () -> names.add(json.string()), unusedKey)),
              key -> {
                if (!key.equals("version")) {
                  unusedKey.accept(key);
                }
              });
          if (names.isEmpty()) {
            throw new IllegalArgumentException("it names no topics");
          }
          return List.copyOf(names);
        });
  }

  private AssignmentReader readDocument() {
    json.object(
        field -> {
          switch (field) {
            case "version" -> version = json.integer();
            case "partitions" -> {
              hasList = true;
              json.array(this::readEntry);
            }
            default -> json.skip();
          }
        });
    if (version != 1) {
      throw new IllegalArgumentException("only version 1 of the reassignment format exists");
    }
    if (!hasList) {
      throw new IllegalArgumentException("\"partitions\" is missing");
    }
    return this;
  }

  private void readEntry() {
    int line = json.line();
    topic = null;
    index = null;
    replicas = null;
    logDirs = null;
    json.object(this::readField);
    String name = json.required(topic, "topic");
    previousTopic = name.equals(previousTopic) ? previousTopic : Topic.requireLegalName(name);
    PartitionId id = new PartitionId(previousTopic, json.required(index, "partition"));
    int[] ids = json.required(replicas, "replicas");
    try {
      add(id, Replicas.of(ids), line);
    } catch (IllegalArgumentException e) {
      if (listing != null) {
        throw new IllegalArgumentException(id + ": " + e.getMessage(), e);
      }
      unreadable.add(id);
      reject(line, id + ": " + e.getMessage());
    }
  }

  private void readField(String field) {
    switch (field) {
      case "topic" -> topic = json.string();
      case "partition" -> index = json.integer();
      case "replicas" -> replicas = json.integers();
      case "log_dirs" -> {
        List<String> dirs = new ArrayList<>();
        json.array(() -> dirs.add(json.string()));
        logDirs = dirs;
      }
      case "observers" -> {
        if (json.integers().length > 0) {
          throw new ReadInPartException(
              input.error(
                  json.line(),
                  "it has observers, which only Confluent's own tools can place.",
                  CURE));
        }
      }
      default -> json.skip();
    }
  }

  private void add(PartitionId id, Replicas list, int line) {
    if (list.isEmpty()) {
      throw new IllegalArgumentException("it has no replicas");
    }
    if (listing != null) {
      listing.row(id.topic(), Partition.of(id.partition(), list.first(), list, list), line);
      return;
    }
    if (targets.putIfAbsent(id, list) != null) {
      reject(line, id + " is listed twice");
    }
    if (logDirs != null && logDirs.size() != list.size()) {
      reject(
          line,
          id + " has " + count(list.size(), "replica") + " but " + logDirs.size() + " log_dirs");
    }
    for (int i = 0; logDirs != null && i < Math.min(list.size(), logDirs.size()); i++) {
      if (!logDirs.get(i).equals("any")) {
        namedDirs.put(new ReplicaId(id, list.get(i)), logDirs.get(i).replaceFirst("(?<=.)/+$", ""));
      }
    }
  }

  private void reject(int line, String why) {
    rejections.add(input.name() + ":" + line + ": " + why);
    ambiguous = true;
  }
}
