package kafkarf.cli.view;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.SettingKey;

/**
 * The flags that give a later command the same connection, with secrets left out.
 *
 * @param stock those for Kafka's own scripts
 */
public record ConnectionFlags(List<String> own, List<String> stock) {
  /** A {@code kafka-configs.sh} command that alters one topic or broker. */
  CommandText alter(SettingKey key) {
    String type = key.setting().isRate() ? "brokers" : "topics";
    return CommandText.of("kafka-configs.sh")
        .with(stock)
        .with("--alter", "--entity-type", type, "--entity-name", key.owner());
  }

  /** A command for each topic or broker that deletes these settings. */
  List<CommandText> deleting(List<SettingKey> keys) {
    Map<CommandText, String> names = new LinkedHashMap<>();
    keys.forEach(key -> names.merge(alter(key), key.setting().key(), (a, b) -> a + "," + b));
    return names.keySet().stream().map(c -> c.option("--delete-config", names.get(c))).toList();
  }
}
