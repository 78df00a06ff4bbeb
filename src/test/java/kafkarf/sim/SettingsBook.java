package kafkarf.sim;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.SettingKey;

/**
 * What each setting may be left as. Other people's list entries name brokers from 90 up, so they
 * can be told from the tool's.
 */
final class SettingsBook {
  private static final class Page {
    final Set<String> everTheirs = new HashSet<>();
    final Set<String> acceptable = new HashSet<>();
    boolean raced;
  }

  private final SimCluster cluster;
  private final Map<SettingKey, Page> pages = new TreeMap<>();
  private final Map<String, String> topicIds = new HashMap<>();

  SettingsBook(SimCluster cluster) {
    this.cluster = cluster;
    cluster.topics.forEach((name, topic) -> topicIds.put(name, topic.id()));
  }

  /** Opened before the first change, so that it starts with the original value. */
  private Page page(SettingKey key) {
    return pages.computeIfAbsent(
        key,
        k -> {
          Page page = new Page();
          page.everTheirs.add(cluster.setting(key));
          page.acceptable.add(cluster.setting(key));
          return page;
        });
  }

  /**
   * A value that somebody sets must stand. One that they remove may come back as any that they ever
   * had.
   */
  void somebodySet(SettingKey key, String value) {
    Page page = page(key);
    String theirs = value != null && key.setting().isList() ? withoutOurs(value) : value;
    page.everTheirs.add(theirs);
    page.acceptable.clear();
    page.acceptable.addAll(value == null ? page.everTheirs : Set.of(theirs));
    page.raced &= value == null;
  }

  /** A write that raced with somebody's change may have overwritten it unseen. */
  void toolSet(SettingKey key, boolean raced) {
    page(key).raced |= raced;
  }

  void checkAllPutBack() {
    pages.forEach(
        (key, page) -> {
          String value = cluster.setting(key);
          boolean sameOwner =
              key.setting().isRate()
                  || (cluster.topics.containsKey(key.owner())
                      && cluster.topics.get(key.owner()).id().equals(topicIds.get(key.owner())));
          boolean right =
              (key.setting().isList() && (page.raced || !sameOwner))
                  ? value == null || value.equals(withoutOurs(value))
                  : !sameOwner || (page.raced ? page.everTheirs : page.acceptable).contains(value);
          Referee.require(
              right, "the " + key + " was left as " + value + ", not " + page.acceptable);
        });
  }

  private static String withoutOurs(String list) {
    return Arrays.stream(list.split(",", -1))
        .filter(entry -> !entry.matches("\\d+:\\d"))
        .collect(joining(","));
  }
}
