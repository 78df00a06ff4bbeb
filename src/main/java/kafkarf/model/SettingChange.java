package kafkarf.model;

import org.jspecify.annotations.Nullable;

/** Sets an override, or with a null value deletes it. */
public record SettingChange(SettingKey key, @Nullable String value) {
  public SettingChange {
    if (value != null && value.length() > Setting.MAX_LENGTH) {
      throw new IllegalArgumentException(key + " would be too long");
    }
  }
}
