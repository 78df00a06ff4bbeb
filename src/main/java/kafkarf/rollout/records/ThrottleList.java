package kafkarf.rollout.records;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * Parses and edits the value of a topic's leader or follower throttled-replicas setting: {@code
 * partition:broker} entries, or {@code *}. A list is always read, merged and set whole.
 */
public final class ThrottleList {
  public static final String EVERYTHING = "*";

  private ThrottleList() {}

  public static Set<String> parse(@Nullable String value) {
    return Stream.of(Objects.toString(value, "").split(","))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The entry of a list that throttles a partition on a broker, or null. */
  public static @Nullable String entryFor(Set<String> list, PartitionId id, int broker) {
    String entry = list.contains(EVERYTHING) ? EVERYTHING : id.partition() + ":" + broker;
    return list.contains(entry) ? entry : null;
  }

  /**
   * Whether a list already has all of these entries, or is {@code *}. The list can be long, so it
   * is searched as text and not parsed.
   */
  public static boolean covers(@Nullable String list, List<String> entries) {
    String text = "," + Objects.toString(list, "").replace(" ", "") + ",";
    return text.equals("," + EVERYTHING + ",")
        || entries.stream().allMatch(entry -> text.contains("," + entry + ","));
  }

  public static List<String> entries(PartitionId id, Replicas brokers) {
    return brokers.stream().mapToObj(broker -> id.partition() + ":" + broker).toList();
  }

  /**
   * Removes the entries that runs have written from a list. If nobody else has changed the list,
   * the result is exactly the original, spaces and order included.
   */
  public static @Nullable String without(@Nullable String current, SettingRecord record) {
    Set<String> entries = parse(current);
    boolean hadOurs = entries.removeAll(record.written());
    if (current == null || entries.equals(parse(record.original()))) {
      return record.original();
    }
    if (!hadOurs) {
      return current;
    }
    return entries.isEmpty() ? null : String.join(",", entries);
  }

  /**
   * The wanted entries that the list lacks, as many as fit within the length limit of a setting. A
   * list of {@code *} lacks none.
   */
  public static Set<String> fitting(Set<String> present, Set<String> wanted) {
    int length = present.stream().mapToInt(entry -> entry.length() + 1).sum();
    Set<String> fitting = new LinkedHashSet<>();
    for (String entry : wanted) {
      if (!present.contains(EVERYTHING)
          && !present.contains(entry)
          && length + entry.length() <= Setting.MAX_LENGTH) {
        fitting.add(entry);
        length += entry.length() + 1;
      }
    }
    return fitting;
  }

  /**
   * Chooses the throttled-replicas list that a topic's {@link Note} goes in: the follower list, or
   * else the leader list. Nothing can be added to a list of {@code *}, so the result is null if
   * both are {@code *}.
   */
  public static @Nullable SettingKey forNote(
      String topic, Function<SettingKey, @Nullable String> own) {
    return Stream.of(Setting.FOLLOWER_REPLICAS, Setting.LEADER_REPLICAS)
        .map(list -> new SettingKey(list, topic))
        .filter(key -> !isEverything(own.apply(key)))
        .findFirst()
        .orElse(null);
  }

  public static boolean isEverything(@Nullable String list) {
    return list != null && list.strip().equals(EVERYTHING);
  }

  /**
   * The partitions that these {@code partition:broker} entries of a throttled-replicas list name.
   * Entries that only encode a {@link Note} of borrowed settings are skipped.
   */
  public static List<PartitionId> partitions(String topic, Set<String> entries) {
    return entries.stream()
        .filter(
            entry ->
                entry.matches("\\d{1,9}:\\d+") && !Note.isPair(entry) && !Note.isNewerPair(entry))
        .map(
            entry ->
                new PartitionId(topic, Integer.parseInt(entry.substring(0, entry.indexOf(':')))))
        .toList();
  }

  /** The entries of a topic's throttled-replicas list whose partitions pass the test. */
  public static Set<String> naming(
      String topic, @Nullable String list, Predicate<PartitionId> partitions) {
    Set<String> entries = parse(list);
    entries.removeIf(entry -> partitions(topic, Set.of(entry)).stream().noneMatch(partitions));
    return entries;
  }
}
