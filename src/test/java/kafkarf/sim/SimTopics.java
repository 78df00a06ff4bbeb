package kafkarf.sim;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.lab.Clusters;
import kafkarf.lab.Topics;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.ThrottleList;

/**
 * Sets up and inspects topics on the simulator, in the terms that {@link Topics} has for real
 * brokers.
 */
public record SimTopics(SimCluster cluster) {
  private static Replicas list(String ids) {
    return Replicas.of(Topics.ids(ids));
  }

  /**
   * Creates a topic from a layout such as {@code "1,2 2,3"}: one replica list for each partition.
   */
  public void create(String name, String layout, Map<String, String> settings) {
    cluster.create(name, List.of(), () -> 0);
    extend(name, layout);
    settings.forEach((key, value) -> set(name, key, value));
  }

  public void create(String name, String layout) {
    create(name, layout, Map.of());
  }

  public void extend(String name, String layout) {
    Stream.of(layout.strip().split(" ", -1))
        .forEach(ids -> cluster.addPartition(name, list(ids), 0));
  }

  public void delete(String name) {
    cluster.delete(name);
  }

  /** Writes this many bytes to each partition in turn; the last size repeats. */
  public void fill(String name, long... sizes) {
    partitions(name)
        .forEach(p -> p.log.append(sizes[Math.min(p.id.partition(), sizes.length - 1)]));
  }

  private List<SimPartition> partitions(String name) {
    return cluster.topics.get(name).partitions();
  }

  public String layout(String name) {
    return partitions(name).stream().map(p -> Clusters.bare(p.replicas)).collect(joining(" "));
  }

  public SortedMap<String, List<Integer>> lists(String... names) {
    SortedMap<String, List<Integer>> lists = new TreeMap<>();
    Stream.of(names)
        .flatMap(name -> partitions(name).stream())
        .forEach(p -> lists.put(p.id.toString(), p.replicas.toList()));
    return lists;
  }

  /** The eligible leader replicas of each partition; "-" for none. */
  public String elr(String name) {
    return partitions(name).stream()
        .map(p -> p.elr.isEmpty() ? "-" : Clusters.bare(p.elr))
        .collect(joining(" "));
  }

  public Set<PartitionId> moving() {
    return cluster.reassignments().keySet();
  }

  public boolean isMoving(String name) {
    return partitions(name).stream().anyMatch(SimPartition::moving);
  }

  /** Somebody else's reassignment; an empty list cancels. */
  public void reassign(String name, int partition, String ids) {
    PartitionId id = new PartitionId(name, partition);
    assertThat(ids.isEmpty() ? cluster.cancel(Set.of(id)) : cluster.reassign(Map.of(id, list(ids))))
        .isEmpty();
    cluster.sleep(1);
  }

  /** Sets a value of a topic, given by name, or of a broker, given by id. Null deletes it. */
  public void set(Object owner, String key, String value) {
    Setting setting =
        Stream.of(Setting.values()).filter(each -> each.key().equals(key)).findAny().orElseThrow();
    cluster.set(new SettingKey(setting, owner.toString()), value);
  }

  /** The settings that a topic or broker has of its own. */
  public SortedMap<String, String> own(Object owner) {
    SortedMap<String, String> own = new TreeMap<>();
    Stream.of(Setting.values())
        .filter(setting -> setting.isRate() == owner instanceof Integer)
        .forEach(
            setting ->
                own.compute(
                    setting.key(),
                    (key, none) -> cluster.setting(new SettingKey(setting, owner.toString()))));
    return own;
  }

  /** The own settings of every topic and broker. */
  public SortedMap<String, SortedMap<String, String>> settings() {
    SortedMap<String, SortedMap<String, String>> all = new TreeMap<>();
    cluster.racks.keySet().forEach(id -> all.put("broker " + id, own(id)));
    cluster.topics.keySet().forEach(name -> all.put(name, own(name)));
    return all;
  }

  /** Leaves a topic as a run that writes no note would have. */
  public void deleteNote(String topic) {
    for (Setting list : Setting.LISTS) {
      SettingKey key = new SettingKey(list, topic);
      Set<String> entries = ThrottleList.parse(cluster.setting(key));
      entries.removeIf(Note::isPair);
      cluster.set(key, entries.isEmpty() ? null : String.join(",", entries));
    }
  }
}
