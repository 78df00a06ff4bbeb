package kafkarf.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import kafkarf.format.FiguresJson;
import kafkarf.format.stored.PlanSummary;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import org.jspecify.annotations.Nullable;

/**
 * A plan together with its request and figures: what a runbook or a report needs to describe the
 * change. The plan may be new, or read from its folder.
 *
 * @param request null for the plan of a reassignment file
 */
public record Change(Plan plan, @Nullable PlanRequest request, PlanSummary summary) {

  /**
   * The totals of one topic's moves: how many partitions change, their replication factors before
   * and after, and what is copied and dropped.
   */
  record TopicMoves(
      String name,
      int changed,
      int minRfBefore,
      int maxRfBefore,
      int minRfAfter,
      int maxRfAfter,
      long replicasToCopy,
      long replicasToDrop,
      @Nullable Long bytesToCopy,
      @Nullable Long bytesToDrop) {
    boolean shrinks() {
      return replicasToDrop > replicasToCopy;
    }
  }

  FiguresJson figures() {
    return summary.figures();
  }

  String title() {
    return plan.isEmpty() ? "Nothing to change" : Title.of(request, plan);
  }

  /** Counts the partitions whose replication factor the plan raises. */
  long raised() {
    return plan.moves().stream().filter(move -> move.to().size() > move.from().size()).count();
  }

  long lowered() {
    return plan.moves().stream().filter(move -> move.to().size() < move.from().size()).count();
  }

  long throttle() {
    return PlanRequest.throttleOf(request);
  }

  /**
   * Returns the least time that the copies take at the plan's throttle, in seconds, or null if
   * sizes are unknown.
   */
  @Nullable Long seconds() {
    return secondsFor(figures().replicasToCopy(), figures().busiestBrokerBytes());
  }

  @Nullable Long rollbackSeconds() {
    return secondsFor(figures().replicasToDrop(), figures().rollbackBusiestBrokerBytes());
  }

  private @Nullable Long secondsFor(long copies, @Nullable Long busiestBytes) {
    if (copies == 0) {
      return 0L;
    }
    return busiestBytes == null ? null : Math.max(1, busiestBytes / throttle());
  }

  /**
   * Returns the totals of each topic that has moves, the largest first: by the bytes copied and
   * deleted, and then by the number of partitions that change.
   */
  List<TopicMoves> topics() {
    Function<String, PlanSummary.TopicBytes> bytes = summary.bytes();
    List<TopicMoves> topics = new ArrayList<>();
    List<Move> moves = plan.moves();
    for (int at = 0; at < moves.size(); ) {
      String name = moves.get(at).id().topic();
      IntSummaryStatistics from = new IntSummaryStatistics();
      IntSummaryStatistics to = new IntSummaryStatistics();
      long copies = 0;
      for (; at < moves.size() && moves.get(at).id().topic().equals(name); at++) {
        from.accept(moves.get(at).from().size());
        to.accept(moves.get(at).to().size());
        copies += moves.get(at).copies();
      }
      topics.add(
          new TopicMoves(
              name,
              (int) from.getCount(),
              from.getMin(),
              from.getMax(),
              to.getMin(),
              to.getMax(),
              copies,
              from.getSum() + copies - to.getSum(),
              bytes.apply(name).bytesToCopy(),
              bytes.apply(name).bytesToDrop()));
    }
    topics.sort(
        Comparator.comparingLong(
                (TopicMoves t) ->
                    -requireNonNullElse(t.bytesToCopy(), 0L)
                        - requireNonNullElse(t.bytesToDrop(), 0L))
            .thenComparingInt(t -> -t.changed()));
    return topics;
  }

  List<Figures.MinIsrChange> minIsr() {
    return plan.minIsrTargets().entrySet().stream()
        .map(
            to ->
                Figures.MinIsrChange.of(
                    to.getKey(),
                    requireNonNull(plan.topics().get(to.getKey())).minIsr(),
                    to.getValue()))
        .toList();
  }

  /**
   * Lists the risks of the change as sentences: first the warnings from planning, and then the
   * general risks of any change of this kind.
   */
  List<String> risks() {
    List<String> risks = new ArrayList<>(requireNonNullElse(summary.risks(), summary.warnings()));
    if (figures().replicasToCopy() > 0) {
      risks.add(
          "Copying adds disk and network load, so producers and consumers may be slower meanwhile."
              + " A partition that is written to faster than the throttle allows for never catches"
              + " up.");
    }
    if (figures().replicasToDrop() > 0) {
      risks.add(
          "Dropped replicas are deleted. If a broker that keeps the data dies at that moment,"
              + " records can be lost. kafka-rf asks those brokers just before; Kafka's own scripts"
              + " leave a gap of seconds.");
    }
    List<Figures.MinIsrChange> minIsr = minIsr();
    if (minIsr.stream().anyMatch(change -> change.to() < change.expected())) {
      risks.add("With a lower min ISR, an acks=all write can be acknowledged with fewer copies.");
    }

    if (!plan.moves().isEmpty()) {
      risks.add(
          "The plan holds only while nobody else moves these partitions. That is checked before"
              + " each is moved.");
    }
    return risks;
  }
}
