package kafkarf.app;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kafkarf.message.Notice;
import kafkarf.model.ClusterState;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import kafkarf.model.TopicSettings;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.NotedTopic;
import kafkarf.rollout.status.Hold;

/**
 * Finds the settings that runs had borrowed when a cluster was saved, so that saved input is
 * treated like a live cluster. Describe text shows them in the notes that runs write in topic
 * configs; a snapshot lists them.
 */
public final class SavedNotes {
  private SavedNotes() {}

  /**
   * Returns the saved cluster as it would be with its borrowed settings put back. {@code warn} is
   * told of each min ISR that a run has lowered.
   */
  public static DescribedCluster read(DescribedCluster saved, Consumer<Notice> warn) {
    ClusterState cluster = saved.cluster();
    if (cluster.inForce().isEmpty()) {
      return saved;
    }
    Map<SettingKey, String> inForce = new HashMap<>(cluster.inForce());
    // A snapshot has each topic's original settings already; only text needs them restored.
    ClusterState own =
        cluster.overrides().isEmpty()
            ? cluster.mapTopics(topic -> restored(topic, inForce))
            : cluster;
    List<Hold> holds = new ArrayList<>();
    for (Topic topic : own.topics()) {
      String held = inForce.get(new SettingKey(Setting.MIN_ISR, topic.name()));
      if (held != null) {
        holds.add(
            new Hold(
                topic.name(),
                Integer.parseInt(held.strip()),
                topic.settings().minIsr(),
                null,
                false));
      }
    }
    holds.forEach(hold -> warn.accept(DescribedCluster.warningOf(hold)));
    return new DescribedCluster(
        own.withInForce(inForce), saved.warnings(), saved.movingAt(), saved.unsure(), holds);
  }

  /**
   * Returns the topic with the settings that its note says it had before a run. If the run has
   * lowered min ISR, the lowered value is added to {@code inForce}, which has the text's other
   * current settings.
   */
  private static Topic restored(Topic topic, Map<SettingKey, String> inForce) {
    Note note = Note.on(topic.name(), inForce::get);
    if (note == null) {
      return topic;
    }
    TopicSettings shown = topic.settings();
    Note.MinIsr hold = note.minIsr();
    int minIsr = shown.minIsr();
    if (hold != null && hold.held() == minIsr) {
      inForce.put(new SettingKey(Setting.MIN_ISR, topic.name()), Integer.toString(minIsr));
      minIsr = hold.before();
    }
    Map<SettingKey, SettingRecord> noted =
        requireNonNull(NotedTopic.of(topic, inForce::get)).settings();
    boolean throttled =
        Setting.LISTS.stream()
            .map(list -> new SettingKey(list, topic.name()))
            .map(key -> noted.containsKey(key) ? noted.get(key).original() : inForce.get(key))
            .anyMatch(list -> !ThrottleList.parse(list).isEmpty());
    boolean unclean =
        shown.uncleanElection()
            || noted.containsKey(new SettingKey(Setting.UNCLEAN_ELECTION, topic.name()));
    return topic.withSettings(
        new TopicSettings(
            minIsr,
            shown.managedPlacement(),
            throttled,
            shown.markedForDeletion(),
            shown.tiered(),
            shown.diskless(),
            unclean,
            shown.capped(),
            shown.observers()));
  }
}
