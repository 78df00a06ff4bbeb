package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/** Shows a plan's lasting changes of min ISR. */
final class MinIsrView {
  private MinIsrView() {}

  /**
   * One topic's change of min ISR, as JSON. {@code now} is null if the topic is gone, or the input
   * does not show its min ISR.
   */
  record AsJson(
      String topic, MinIsrStep.State state, @Nullable Integer now, int target, boolean inherited) {}

  static List<AsJson> json(Collection<MinIsrStep> steps) {
    return steps.stream()
        .map(
            s ->
                new AsJson(
                    s.topic(),
                    s.state(),
                    s.now() == null || s.now().effective() == null ? null : s.now().minIsr(),
                    s.value(),
                    s.goal() == null))
        .toList();
  }

  /**
   * Describes the changes of min ISR, with one line for all topics that have the same change, such
   * as "min.insync.replicas of a, b: 1 -> 2".
   */
  static List<String> lines(Collection<MinIsrStep> steps) {
    return lines(steps.stream().collect(toMap(MinIsrStep::topic, MinIsrView::words)));
  }

  static List<String> lines(Map<String, ?> byTopic) {
    Map<String, List<String>> alike = new LinkedHashMap<>();
    new TreeMap<>(byTopic)
        .forEach(
            (topic, what) ->
                alike.computeIfAbsent(what.toString(), key -> new ArrayList<>()).add(topic));
    return alike.entrySet().stream()
        .map(each -> "min.insync.replicas of " + some(each.getValue()) + ": " + each.getKey())
        .toList();
  }

  private static String words(MinIsrStep step) {
    String goal = step.value() + (step.goal() == null ? " (inherited)" : "");
    return switch (step.state()) {
      case DONE -> goal + ", in force";
      case WAITING ->
          requireNonNullElse(requireNonNull(step.now()).effective(), "unknown") + " -> " + goal;
      case DRIFTED -> WaitReason.drifted(step.drift().detail()).text();
    };
  }

  static String cannotChange(String topic, String obstacle) {
    return "min.insync.replicas of %s cannot be changed now, because %s."
        .formatted(topic, obstacle);
  }

  static String cannotHold(String topic, String obstacle) {
    return "min.insync.replicas of %s cannot be held, because %s.".formatted(topic, obstacle);
  }
}
