package kafkarf.format.stored;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.format.FiguresJson;
import kafkarf.format.Json;
import kafkarf.format.NoticesJson;
import kafkarf.format.input.Input;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.plan.Figures;
import org.jspecify.annotations.Nullable;

/**
 * The figures and warnings in plan.json, from which the runbook and the report are written. No run
 * depends on them.
 *
 * @param notices the warnings again, each with its stable name; null in an older file
 * @param risks the facts of the warnings that concern whoever approves the change; null in an older
 *     file
 */
public record PlanSummary(
    FiguresJson figures,
    List<FiguresJson.BrokerRow> brokers,
    List<TopicBytes> topics,
    List<String> warnings,
    @Nullable List<NoticesJson.NoticeJson> notices,
    @Nullable List<String> risks) {

  public record TopicBytes(String name, @Nullable Long bytesToCopy, @Nullable Long bytesToDrop) {}

  public PlanSummary {
    Stream.of(figures, brokers, topics, warnings).forEach(Objects::requireNonNull);
  }

  public static PlanSummary of(Figures figures, List<Notice> warnings) {
    NoticesJson json = NoticesJson.of(warnings);
    // A runbook opens with the topics that the change leaves less fault-tolerant, so its risks do
    // not repeat that warning.
    List<String> risks =
        warnings.stream()
            .filter(each -> each.weight() != Notice.Weight.LOCAL && !each.is(Problem.WEAKER))
            .map(Notice::fact)
            .toList();
    return new PlanSummary(
        FiguresJson.of(figures),
        FiguresJson.brokers(figures),
        figures.topics().stream()
            .filter(topic -> figures.sizesKnown())
            .map(topic -> new TopicBytes(topic.name(), topic.bytes(), topic.bytesDropped()))
            .toList(),
        json.warnings(),
        json.notices(),
        risks);
  }

  public static PlanSummary read(Input manifest) {
    try {
      return Json.read(manifest.stream().readAllBytes(), PlanSummary.class);
    } catch (IOException e) {
      throw manifest.error(
          "it is damaged: its figures cannot be read.",
          "Restore it from a copy. Only a report needs them.");
    }
  }

  /**
   * Returns a look-up from a topic's name to its bytes to copy and to drop. Both are null for a
   * topic whose sizes are unknown.
   */
  public Function<String, TopicBytes> bytes() {
    Map<String, TopicBytes> byName = new HashMap<>();
    topics.forEach(topic -> byName.put(topic.name(), topic));
    return name -> byName.getOrDefault(name, new TopicBytes(name, null, null));
  }
}
