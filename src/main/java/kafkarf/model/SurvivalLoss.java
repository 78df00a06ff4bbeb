package kafkarf.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * Topics that a change leaves with a partition which survives less than it does now. The names
 * appear in JSON output.
 *
 * @param ofRacks whether the losses are of racks or sites, and not of brokers
 * @param of what they are of, as a noun; null in an older plan
 */
public record SurvivalLoss(
    boolean ofRacks,
    @Nullable String of,
    boolean acksAll,
    int before,
    int after,
    List<String> topics) {
  public Notice notice() {
    return Problem.WEAKER.notice(sentence());
  }

  public String sentence() {
    return "This change leaves %s weaker: %s losses survived%s go from %s to %s."
        .formatted(
            Words.some(topics),
            of != null ? of : ofRacks ? "rack" : "broker",
            acksAll ? " with acks=all" : "",
            Survival.spelled(before),
            Survival.spelled(after));
  }

  /** Gathers the losses of a change, partition by partition. */
  public static final class Finder {
    private final Map<SurvivalLoss, Set<String>> topics = new LinkedHashMap<>();

    /**
     * Notes the gravest loss that nobody asked for. Fewer replicas were asked for, so of a lowering
     * only the racks and sites that it could have kept count.
     */
    public void add(
        String topic,
        Replicas from,
        Replicas to,
        Survival before,
        Survival after,
        boolean raisesMinIsr) {
      boolean lowers = to.size() < from.size();
      for (int figure = 0; figure < (lowers ? 1 : 2) * before.kinds(); figure++) {
        int kind = figure % before.kinds();
        boolean acksAll = figure >= before.kinds();
        int was = before.losses(kind, acksAll);
        int now = after.losses(kind, acksAll);
        if (after.isBelow(before, kind, acksAll, raisesMinIsr)
            && (!lowers || now < after.losses(Survival.BROKERS, false))) {
          SurvivalLoss loss =
              new SurvivalLoss(
                  kind > Survival.BROKERS, before.nameOf(kind), acksAll, was, now, List.of());
          topics.computeIfAbsent(loss, first -> new TreeSet<>()).add(topic);
          return;
        }
      }
    }

    public List<SurvivalLoss> found() {
      List<SurvivalLoss> found = new ArrayList<>();
      topics.forEach(
          (loss, names) ->
              found.add(
                  new SurvivalLoss(
                      loss.ofRacks,
                      loss.of,
                      loss.acksAll,
                      loss.before,
                      loss.after,
                      List.copyOf(names))));
      return found;
    }
  }
}
