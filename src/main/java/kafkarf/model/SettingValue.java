package kafkarf.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The value of one setting of a topic or broker, as the cluster reports it.
 *
 * @param own the override on the topic or broker itself, or null. Only this part is ever changed or
 *     put back.
 * @param inherited the value that applies without the override, such as a cluster-wide default
 */
public record SettingValue(@Nullable String own, @Nullable String inherited) {
  public static final SettingValue UNSET = new SettingValue(null, null);

  /** The effective value as a min ISR; 1 if the setting is unset. */
  public int minIsr() {
    return Integer.parseInt(Objects.requireNonNullElse(effective(), "1").strip());
  }

  /** The effective value as a boolean; false if the setting is unset. */
  public boolean isOn() {
    return Boolean.parseBoolean(Objects.toString(effective(), "").strip());
  }

  public @Nullable String effective() {
    return own != null ? own : inherited;
  }
}
