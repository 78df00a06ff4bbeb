package kafkarf.rollout.state;

import java.util.List;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened in a run and that the operator is told about. If the event has
 * partitions, the message is printed after their names.
 */
public record Event(
    Kind kind, List<PartitionId> partitions, @Nullable String message, @Nullable About about) {
  /**
   * The setting that an event is about. A null value means that there is no override.
   *
   * @param value the override that the setting has, or is about to get
   * @param prior the override that is put back in the end
   */
  public record About(SettingKey key, @Nullable String value, @Nullable String prior) {
    /** Creates an event that shows the operator a message about this setting. */
    public Event told(String message) {
      return new Event(Kind.SETTING, List.of(), message, this);
    }
  }

  /** What has happened. {@link #id} gives its name in JSON output and in the journal. */
  public enum Kind {
    STARTED,
    FINISHED,
    CANCELLED,
    BLOCKED,
    STALLED,
    SKIPPED,
    STAGE,
    SETTING,
    BORROWED,
    RETURNED,
    NOTICE;

    public String id() {
      return this == BLOCKED ? "held" : Words.name(this);
    }
  }

  public static Event of(Kind kind, @Nullable String message) {
    return new Event(kind, List.of(), message, null);
  }
}
