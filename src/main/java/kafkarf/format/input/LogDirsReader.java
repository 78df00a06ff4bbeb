package kafkarf.format.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kafkarf.message.Words;
import kafkarf.model.LogDir;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import org.jspecify.annotations.Nullable;

/** Reads the output of {@code kafka-log-dirs.sh --describe}. */
public final class LogDirsReader {
  private final JsonReader json;
  private final Map<Integer, LogDirs.OnBroker> brokers = new HashMap<>();
  private final Map<String, String> topicNames = new HashMap<>();

  private @Nullable Integer broker;
  private Map<PartitionId, Long> sizes = new HashMap<>();
  private Map<PartitionId, Long> arriving = new HashMap<>();
  private List<LogDir> dirs = new ArrayList<>();
  private String path = "";
  private long total;
  private long usable;
  private boolean failed;

  private @Nullable String partition;
  private @Nullable Long size;
  private boolean future;

  private LogDirsReader(JsonReader json) {
    this.json = json;
  }

  public static LogDirs read(Input input) {
    return JsonDocuments.readOnly(
        input,
        "Save it with: kafka-log-dirs.sh --bootstrap-server HOST:PORT --describe > log-dirs.txt",
        json -> {
          LogDirsReader reader = new LogDirsReader(json);
          json.objectWith("brokers", () -> json.array(reader::readBroker));
          return new LogDirs(reader.brokers);
        });
  }

  private void readBroker() {
    broker = null;
    dirs = new ArrayList<>();
    json.object(
        field -> {
          switch (field) {
            case "broker" -> broker = json.integer();
            case "logDirs" -> json.array(this::readDirectory);
            default -> json.skip();
          }
        });
    LogDirs.OnBroker logs = new LogDirs.OnBroker(dirs);
    LogDirs.OnBroker earlier = brokers.put(json.required(broker, "broker"), logs);
    if (earlier != null && !earlier.equals(logs)) {
      throw new IllegalArgumentException("broker " + broker + " is listed twice, differently");
    }
  }

  private void readDirectory() {
    path = "";
    sizes = new HashMap<>();
    arriving = new HashMap<>();
    total = 0;
    usable = 0;
    failed = false;
    json.object(this::readDirectoryField);
    // Redpanda lists what is in its object store as a directory, such as remote://bucket.
    if (!path.contains("://")) {
      dirs.add(new LogDir(path, sizes, arriving, total, usable, failed, false));
    }
  }

  private void readDirectoryField(String field) {
    switch (field) {
      case "logDir" -> path = json.string();
      case "error" -> failed = json.stringOrNull() != null;
      case "totalBytes" -> total = json.isNull() ? 0 : json.longInteger();
      case "usableBytes" -> usable = json.isNull() ? 0 : json.longInteger();
      case "partitions" -> json.array(this::readReplica);
      default -> json.skip();
    }
  }

  private void readReplica() {
    partition = null;
    size = null;
    future = false;
    json.object(
        field -> {
          switch (field) {
            case "partition" -> partition = json.string();
            case "size" -> size = json.longInteger();
            case "isFuture" -> future = json.bool();
            default -> json.skip();
          }
        });
    String name = json.required(partition, "partition");
    long held = json.required(size, "size");
    int dash = name.lastIndexOf('-');
    if (dash < 1
        || dash == name.length() - 1
        || !name.substring(dash + 1).chars().allMatch(Character::isDigit)) {
      throw new IllegalArgumentException(Words.quote(name) + " is not TOPIC-PARTITION");
    }
    if (held < 0 || held > Partition.MAX_BYTES) {
      throw new IllegalArgumentException(Words.quote(name) + " cannot have the size " + held);
    }
    String topic = topicNames.computeIfAbsent(name.substring(0, dash), Function.identity());
    (future ? arriving : sizes)
        .merge(new PartitionId(topic, Integer.parseInt(name.substring(dash + 1))), held, Math::max);
  }
}
