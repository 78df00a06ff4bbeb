package kafkarf.rollout.state;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.PartitionId;
import org.jspecify.annotations.Nullable;

/**
 * Collects the events of one step of a run. Events of one kind with the same message are merged
 * into one event that lists all their partitions.
 */
public final class Events {
  private final Map<Event, List<PartitionId>> pending = new LinkedHashMap<>();

  public void add(Event.Kind kind, String message) {
    pending.putIfAbsent(Event.of(kind, message), new ArrayList<>());
  }

  public void add(Event.Kind kind, PartitionId id, @Nullable String message) {
    pending.computeIfAbsent(Event.of(kind, message), event -> new ArrayList<>()).add(id);
  }

  public void add(@Nullable Event event) {
    if (event != null) {
      pending.putIfAbsent(event, new ArrayList<>());
    }
  }

  public List<Event> drain() {
    List<Event> events = new ArrayList<>();
    pending.forEach(
        (event, ids) -> events.add(new Event(event.kind(), ids, event.message(), event.about())));
    pending.clear();
    return events;
  }
}
