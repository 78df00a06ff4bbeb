package kafkarf.kafka;

import static java.util.stream.Collectors.toSet;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.BrokerDefault;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.run.Cluster;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what each broker's configuration showed when it was last read: its defaults for topics,
 * and which features its version has.
 */
final class BrokerConfigs {
  /**
   * A broker setting that shows Kafka 3.7 or later, which caps min ISR at the replication factor.
   * No call gives a broker's version.
   */
  private static final String SINCE_THE_CAP = "telemetry.max.bytes";

  private final Map<Integer, Map<BrokerDefault, Integer>> defaults = new HashMap<>();
  private final Map<Integer, Integer> minIsrs = new HashMap<>();
  private final Map<Integer, Boolean> uncleanElections = new HashMap<>();
  private final Map<Integer, String> diskMoveRates = new HashMap<>();
  private final Set<Integer> uncapped = new HashSet<>();
  private final Set<SettingKey> hidden = new HashSet<>();
  private final Map<SettingKey, String> written = new HashMap<>();

  private boolean cordons;

  void note(int broker, Config config) {
    Map<BrokerDefault, Integer> own = new EnumMap<>(BrokerDefault.class);
    for (BrokerDefault setting : BrokerDefault.values()) {
      own.compute(setting, (key, none) -> number(config, key.key()));
    }
    defaults.put(broker, own);
    minIsrs.compute(broker, (id, earlier) -> number(config, Setting.MIN_ISR.key()));
    ConfigEntry unclean = config.get(Setting.UNCLEAN_ELECTION.key());
    uncleanElections.put(broker, unclean != null && Boolean.parseBoolean(unclean.value()));
    ConfigEntry diskRate = config.get(Setting.DISK_MOVE_RATE);
    diskMoveRates.compute(
        broker,
        (id, earlier) -> diskRate == null || diskRate.isDefault() ? null : diskRate.value());
    cordons |= config.get(Setting.CORDON) != null;
    uncapped.remove(broker);
    if (minIsrs.containsKey(broker) && config.get(SINCE_THE_CAP) == null) {
      uncapped.add(broker);
    }
  }

  private static @Nullable Integer number(Config config, String name) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null
        ? null
        : Integer.valueOf(entry.value().replace("true", "1").replace("false", "0"));
  }

  void wrote(SettingKey key, @Nullable String value) {
    if (key.setting().isRate() && value != null) {
      written.put(key, value);
    }
  }

  /**
   * The value of a broker's throttle rate. Kafka 2.4 and 2.5.0 say that a rate is set but hide its
   * value, which is then taken to be the value that we last wrote.
   *
   * @return null if the value is hidden and we have written none
   */
  @Nullable SettingValue rate(SettingKey key, SettingValue read, boolean isSet) {
    hidden.remove(key);
    if (!isSet || read.own() != null) {
      return read;
    }
    if (!written.containsKey(key)) {
      hidden.add(key);
      return null;
    }
    return new SettingValue(written.get(key), null);
  }

  /**
   * A topic's min ISR, with the highest of the brokers' defaults as its inherited value if they
   * differ. Any broker may have answered for the topic, each with its own default.
   */
  static SettingValue minIsr(SettingValue read, List<Integer> all) {
    return all.size() < 2 ? read : new SettingValue(read.own(), all.get(all.size() - 1).toString());
  }

  /**
   * A topic's setting for unclean elections, which inherits true if any broker's default is true.
   * The controller's default is the one that counts, and any broker may be the controller.
   */
  SettingValue uncleanElection(SettingValue read) {
    return uncleanElections.containsValue(true) ? new SettingValue(read.own(), "true") : read;
  }

  Map<Integer, String> diskMoveRates() {
    return new TreeMap<>(diskMoveRates);
  }

  List<Integer> distinctMinIsrs() {
    return minIsrs.values().stream().distinct().sorted().toList();
  }

  Cluster.Defaults defaults() {
    Map<BrokerDefault, Integer> least = new EnumMap<>(BrokerDefault.class);
    defaults
        .values()
        .forEach(own -> own.forEach((setting, factor) -> least.merge(setting, factor, Math::min)));
    return new Cluster.Defaults(
        least,
        distinctMinIsrs(),
        uncapped.isEmpty(),
        cordons,
        hidden.stream().map(SettingKey::broker).collect(toSet()));
  }
}
