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
final class ExpectedSettings {
  private static final class Expectation {
    final Set<String> everTheirs = new HashSet<>();
    final Set<String> acceptable = new HashSet<>();

    boolean raced;
    boolean writtenOff;
  }

  private final SimCluster cluster;
  private final Map<SettingKey, Expectation> expectations = new TreeMap<>();
  private final Map<String, String> topicIds = new HashMap<>();

  ExpectedSettings(SimCluster cluster) {
    this.cluster = cluster;
    cluster.topics.forEach((name, topic) -> topicIds.put(name, topic.id()));
  }

  /** Opened before the first change, so that it starts with the original value. */
  private Expectation expectation(SettingKey key) {
    return expectations.computeIfAbsent(
        key,
        k -> {
          Expectation expectation = new Expectation();
          expectation.everTheirs.add(cluster.setting(key));
          expectation.acceptable.add(cluster.setting(key));
          return expectation;
        });
  }

  /**
   * A value that somebody sets must stand. One that they remove may come back as any that they ever
   * had.
   */
  void somebodySet(SettingKey key, String value) {
    Expectation expectation = expectation(key);
    String theirs = value != null && key.setting().isList() ? withoutOurs(value) : value;
    // A value that a run might write, or that the setting has had, can pass for ours or for a stale
    // read.
    boolean recognisable =
        value != null
            && (key.setting().isList()
                || !(Set.of("1", "2", "false").contains(value)
                    || expectation.everTheirs.contains(value)));
    expectation.everTheirs.add(theirs);
    expectation.acceptable.clear();
    expectation.acceptable.addAll(recognisable ? Set.of(theirs) : expectation.everTheirs);
    expectation.raced &= !recognisable;
  }

  /** A write that raced with somebody's change may have overwritten it unseen. */
  void toolSet(SettingKey key, boolean raced) {
    expectation(key).raced |= raced;
  }

  void writtenOff(SettingKey key) {
    expectation(key).writtenOff = true;
  }

  void checkAllPutBack() {
    expectations.forEach(
        (key, expectation) -> {
          String value = cluster.setting(key);
          boolean sameOwner =
              key.setting().isRate()
                  || (cluster.topics.containsKey(key.owner())
                      && cluster.topics.get(key.owner()).id().equals(topicIds.get(key.owner())));
          boolean right =
              (key.setting().isList() && (expectation.raced || !sameOwner))
                  ? value == null || value.equals(withoutOurs(value))
                  : !sameOwner
                      || (expectation.raced ? expectation.everTheirs : expectation.acceptable)
                          .contains(value);
          Referee.require(
              right || expectation.writtenOff,
              "the " + key + " was left as " + value + ", not " + expectation.acceptable);
        });
  }

  private static String withoutOurs(String list) {
    return Arrays.stream(list.split(",", -1))
        .filter(entry -> !entry.matches("\\d+:(\\d|\\d{10})"))
        .collect(joining(","));
  }
}
