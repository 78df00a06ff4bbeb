package kafkarf.cli.advice;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * The flags that give a later command the same connection, with secrets left out.
 *
 * @param own the flags for kafka-rf, which reads the same environment variables again
 * @param stock the flags for Kafka's own scripts, which need everything spelled out
 */
public record ConnectionFlags(String address, List<String> own, List<String> stock) {

  /**
   * Names the cluster by its id and its address, since few people know a cluster by its id alone.
   */
  public String cluster(@Nullable String id) {
    return "cluster " + id + " at " + address();
  }

  /** A kafka-rf command that takes no plan. */
  public CommandText command(String... words) {
    return CommandText.of("kafka-rf").with(words).with(own);
  }

  /**
   * The advice for a move that belongs to no plan, and never ends because it both adds and removes
   * the same broker: cancel every move.
   */
  public String cancelNeverEnding() {
    return "Only a cancel ends such a move. This aborts every move in flight: "
        + command("cancel", "--all");
  }

  /**
   * The start of a {@code kafka-configs.sh} command that alters the topic or broker which has this
   * setting.
   */
  public CommandText alter(SettingKey key) {
    String type = key.setting().isRate() ? "brokers" : "topics";
    return CommandText.of("kafka-configs.sh")
        .with(stock)
        .with("--alter", "--entity-type", type, "--entity-name", key.owner());
  }

  /** The command that keeps new replicas off a broker. */
  public CommandText cordon(int broker) {
    return alter(SettingKey.of(Setting.LEADER_RATE, broker))
        .option("--add-config", Setting.CORDON + "=*");
  }

  /** The command that sets one setting or, for null, deletes it. */
  public CommandText setting(SettingKey key, @Nullable String value) {
    String name = key.setting().key();
    return value == null
        ? alter(key).option("--delete-config", name)
        : alter(key)
            .option("--add-config", name + "=" + (value.contains(",") ? "[" + value + "]" : value));
  }

  /** A command for each topic or broker that deletes these settings. */
  public List<CommandText> deleting(List<SettingKey> keys) {
    Map<CommandText, String> names = new LinkedHashMap<>();
    keys.forEach(key -> names.merge(alter(key), key.setting().key(), (a, b) -> a + "," + b));
    return names.keySet().stream().map(c -> c.option("--delete-config", names.get(c))).toList();
  }
}
