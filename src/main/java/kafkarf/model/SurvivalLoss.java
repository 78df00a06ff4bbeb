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
 * One way in which a change weakens some topics: a partition of each survives fewer failures after
 * the change than before. The field names appear in JSON output.
 *
 * @param ofRacks whether the losses are of racks or sites, and not of brokers
 * @param of the noun for what is lost, such as "broker" or "site"; null in a plan that was stored
 *     without it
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
    String kind = ofRacks ? "rack" : "broker";
    return "This change leaves %s weaker: %s losses survived%s go from %s to %s."
        .formatted(
            Words.some(topics),
            of != null ? of : kind,
            acksAll ? " with acks=all" : "",
            Survival.spelled(before),
            Survival.spelled(after));
  }

  /** Collects the ways in which a change weakens topics, partition by partition. */
  public static final class Finder {
    private final Map<SurvivalLoss, Set<String>> topics = new LinkedHashMap<>();

    /**
     * Records the gravest way, if any, in which one partition's move weakens it more than the
     * operator asked for. A move to fewer replicas is meant to survive fewer broker losses, so it
     * counts only if the remaining replicas survive fewer rack or site losses than broker losses.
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
