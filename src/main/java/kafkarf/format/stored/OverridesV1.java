package kafkarf.format.stored;

import static java.util.Objects.requireNonNullElse;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of the config overrides of one topic or broker. It covers only the settings that
 * a run can borrow, which means change and later put back. Such a setting has no override if it is
 * not in {@code own}.
 *
 * @param type "topic" or "broker"
 * @param owner the topic's name or the broker's id
 */
record OverridesV1(String type, String owner, SortedMap<String, String> own) {
  /**
   * Groups overrides by topic or broker, for storing. Returns null if the map is empty, so that the
   * field is left out of the file.
   */
  static @Nullable List<OverridesV1> of(Map<SettingKey, Optional<String>> overrides) {
    Map<List<String>, OverridesV1> owners = new LinkedHashMap<>();
    new TreeMap<>(overrides)
        .forEach(
            (key, value) -> {
              String type = typeOf(key.setting());
              OverridesV1 owner =
                  owners.computeIfAbsent(
                      List.of(type, key.owner()),
                      k -> new OverridesV1(type, key.owner(), new TreeMap<>()));
              value.ifPresent(text -> owner.own().put(key.setting().key(), text));
            });
    return owners.isEmpty() ? null : List.copyOf(owners.values());
  }

  private static String typeOf(Setting setting) {
    return setting.isRate() ? "broker" : "topic";
  }

  static Map<SettingKey, Optional<String>> toModel(@Nullable List<OverridesV1> owners) {
    Map<SettingKey, Optional<String>> overrides = new HashMap<>();
    for (OverridesV1 each : requireNonNullElse(owners, List.<OverridesV1>of())) {
      // Only the settings that this version of the format records: for any other setting, being
      // absent does not mean being unset.
      for (Setting setting : EnumSet.range(Setting.LEADER_RATE, Setting.UNCLEAN_ELECTION)) {
        if (typeOf(setting).equals(each.type())) {
          String value = each.own().get(setting.key());
          overrides.put(
              StoredFormat.key(setting.key(), each.owner(), value), Optional.ofNullable(value));
        }
      }
    }
    return overrides;
  }
}
