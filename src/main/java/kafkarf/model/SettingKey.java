package kafkarf.model;

import java.util.Collection;
import java.util.List;

/** Names one setting of one topic or broker. The owner is the topic's name or the broker's id. */
public record SettingKey(Setting setting, String owner) implements Comparable<SettingKey> {
  public SettingKey {
    if (setting.isRate() && Integer.parseInt(owner) < 0) {
      throw new IllegalArgumentException("broker id " + owner + " is negative");
    }
  }

  public static SettingKey of(Setting rate, int broker) {
    return new SettingKey(rate, Integer.toString(broker));
  }

  /** The sorted ids of the brokers that have a throttle rate among these keys. */
  public static List<Integer> brokersOf(Collection<SettingKey> keys) {
    return keys.stream()
        .filter(key -> key.setting().isRate())
        .map(SettingKey::broker)
        .distinct()
        .sorted()
        .toList();
  }

  public int broker() {
    return Integer.parseInt(owner);
  }

  @Override
  public int compareTo(SettingKey other) {
    int byOwner = owner.compareTo(other.owner);
    return byOwner != 0 ? byOwner : setting.compareTo(other.setting);
  }

  @Override
  public String toString() {
    return setting.key() + " of " + (setting.isRate() ? "broker " : "topic ") + owner;
  }
}
