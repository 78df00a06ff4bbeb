package kafkarf.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * Topics that a change leaves with a partition which survives less than it does now. The names
 * appear in JSON output.
 */
public record SurvivalLoss(
    boolean ofRacks, boolean acksAll, int before, int after, List<String> topics) {
  public String sentence() {
    return "This change leaves %s weaker: %s losses survived%s go from %s to %s."
        .formatted(
            Words.some(topics),
            ofRacks ? "rack" : "broker",
            acksAll ? " with acks=all" : "",
            Survival.spelled(before),
            Survival.spelled(after));
  }

  /** Gathers the losses of a change, partition by partition. */
  public static final class Finder {
    private final Map<SurvivalLoss, Set<String>> topics = new LinkedHashMap<>();

    /**
     * Notes the gravest loss. Fewer replicas were asked for, so of a lowering only racks that it
     * could have kept count.
     */
    public void add(String topic, Replicas from, Replicas to, Survival before, Survival after) {
      SurvivalLoss loss = null;
      if (to.size() < from.size()) {
        loss =
            after.racks() < after.brokers() ? of(true, false, before.racks(), after.racks()) : null;
      } else if (!before.equals(after)) {
        loss = of(false, false, before.brokers(), after.brokers());
        loss = loss != null ? loss : of(true, false, before.racks(), after.racks());
        loss =
            loss != null ? loss : of(false, true, before.brokersAcksAll(), after.brokersAcksAll());
        loss = loss != null ? loss : of(true, true, before.racksAcksAll(), after.racksAcksAll());
      }
      if (loss != null) {
        topics.computeIfAbsent(loss, first -> new TreeSet<>()).add(topic);
      }
    }

    private static @Nullable SurvivalLoss of(
        boolean ofRacks, boolean acksAll, int before, int after) {
      return after < before && after != Survival.UNKNOWN
          ? new SurvivalLoss(ofRacks, acksAll, before, after, List.of())
          : null;
    }

    public List<SurvivalLoss> found() {
      List<SurvivalLoss> found = new ArrayList<>();
      topics.forEach(
          (loss, names) ->
              found.add(
                  new SurvivalLoss(
                      loss.ofRacks, loss.acksAll, loss.before, loss.after, List.copyOf(names))));
      return found;
    }
  }
}
