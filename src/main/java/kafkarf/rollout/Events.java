package kafkarf.rollout;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.model.PartitionId;

/** Gathers the events of one step, merging those that say the same of several partitions. */
final class Events {
  private final Map<Event, List<PartitionId>> pending = new LinkedHashMap<>();

  void add(Event.Kind kind, String message) {
    pending.putIfAbsent(Event.of(kind, message), new ArrayList<>());
  }

  void add(Event.Kind kind, PartitionId id, String message) {
    pending.computeIfAbsent(Event.of(kind, message), event -> new ArrayList<>()).add(id);
  }

  List<Event> drain() {
    List<Event> events = new ArrayList<>();
    pending.forEach((event, ids) -> events.add(new Event(event.kind(), ids, event.message())));
    pending.clear();
    return events;
  }
}
