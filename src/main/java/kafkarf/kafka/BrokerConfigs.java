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

/** What the brokers' own configurations have shown, as they were last described. */
final class BrokerConfigs {
  /** No call gives a broker's version. This setting came in the same release as the cap, 3.7. */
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
   * Kafka 2.4 and 2.5.0 give a rate that is set as null. It is then what we last wrote, if we did.
   *
   * @return null if it cannot be told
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

  /** Any broker may answer for a topic, each with its own default. */
  static SettingValue minIsr(SettingValue read, List<Integer> all) {
    return all.size() < 2 ? read : new SettingValue(read.own(), all.get(all.size() - 1).toString());
  }

  /** Likewise; and any of them may be the controller, whose default is the one that counts. */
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
