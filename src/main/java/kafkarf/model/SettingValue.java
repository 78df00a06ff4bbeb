package kafkarf.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A setting as the cluster reports it.
 *
 * @param own the override of the topic or broker itself: the only part that is ever changed or put
 *     back
 * @param inherited what applies without that, such as a cluster-wide default
 */
public record SettingValue(@Nullable String own, @Nullable String inherited) {
  public static final SettingValue UNSET = new SettingValue(null, null);

  /** The value as a min ISR, whose default is 1. */
  public int minIsr() {
    return Integer.parseInt(Objects.requireNonNullElse(effective(), "1").strip());
  }

  /** The value as a switch, whose default is off. */
  public boolean isOn() {
    return Boolean.parseBoolean(Objects.toString(effective(), "").strip());
  }

  public @Nullable String effective() {
    return own != null ? own : inherited;
  }
}
