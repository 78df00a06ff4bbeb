package kafkarf.model;

import org.jspecify.annotations.Nullable;

/**
 * A change to one setting of a topic or broker. It sets the override to {@code value}, or deletes
 * the override if {@code value} is null.
 */
public record SettingChange(SettingKey key, @Nullable String value) {
  public SettingChange {
    if (value != null && value.length() > Setting.MAX_LENGTH) {
      throw new IllegalArgumentException(key + " would be too long");
    }
  }
}
