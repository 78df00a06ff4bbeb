package kafkarf.cli.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Objects;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.state.Event;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a run's event, for the journal and for {@code --format json}.
 *
 * @param topic the topic that the event is about, or null if there is not exactly one
 */
record EventJson(
    List<PartitionId> partitions,
    String message,
    @Nullable String topic,
    @JsonUnwrapped @Nullable SettingJson about) {
  record SettingJson(
      @Nullable Integer broker, String setting, @Nullable String value, @Nullable String prior) {}

  static EventJson of(Event event) {
    String message = Objects.toString(event.message(), "");
    Event.About about = event.about();
    if (about == null) {
      List<String> topics = event.partitions().stream().map(PartitionId::topic).distinct().toList();
      return new EventJson(
          event.partitions(), message, topics.size() == 1 ? topics.get(0) : null, null);
    }
    SettingKey key = about.key();
    boolean rate = key.setting().isRate();
    return new EventJson(
        event.partitions(),
        message,
        rate ? null : key.owner(),
        new SettingJson(
            rate ? key.broker() : null, key.setting().key(), about.value(), about.prior()));
  }
}
