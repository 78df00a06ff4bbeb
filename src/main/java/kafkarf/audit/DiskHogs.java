package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.model.ClusterState;
import kafkarf.model.Move;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanInput;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Planner;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.DiskBudget;

/** Chooses the topics to leave out of a plan that the disk guard refuses. */
final class DiskHogs {
  /**
   * The most topics that are tried one by one to see whether each fits the disks. Each try is a
   * plan of its own, so a longer list is halved instead.
   */
  private static final int MOST_TRIED_ALONE = 32;

  private DiskHogs() {}

  /**
   * Returns at least one topic to leave out of the refused plan. It may return only some of the
   * topics that overflow the disks: the plan is then placed anew, and the rest may fit elsewhere.
   */
  static List<String> in(PlanInput input, PlanRequest request, Proposal refused) {
    List<String> suspects = overflowing(input.cluster(), request, refused);
    if (suspects.size() <= MOST_TRIED_ALONE) {
      List<String> neverFit =
          suspects.stream()
              .filter(
                  topic ->
                      !Planner.accepts(
                          input,
                          request.with(Selections.named(input.cluster(), request, List.of(topic)))))
              .toList();
      if (!neverFit.isEmpty()) {
        return neverFit;
      }
    }
    return suspects.subList(suspects.size() / 2, suspects.size());
  }

  /**
   * The topics whose copies do not fit the disks, when the topics with least to copy get their
   * space first. The result is in that order.
   */
  private static List<String> overflowing(
      ClusterState cluster, PlanRequest request, Proposal refused) {
    Map<String, List<Move>> moves =
        refused.plan().moves().stream().collect(groupingBy(move -> move.id().topic()));
    List<String> smallestFirst =
        refused.figures().topics().stream()
            .sorted(Comparator.comparingLong(Figures.TopicChange::bytes))
            .map(Figures.TopicChange::name)
            .toList();
    DiskBudget disks = new DiskBudget(request.rules().maxDiskPercent(), cluster.brokers());
    Set<String> found = new LinkedHashSet<>();
    for (String topic : smallestFirst) {
      for (Move move : requireNonNull(moves.get(topic))) {
        long size = requireNonNull(cluster.partition(move.id())).knownBytes();
        for (int broker : move.to().minus(move.from()).toList()) {
          if (disks.fits(broker, size, null)) {
            disks.addCopy(broker, size, null);
          } else {
            found.add(topic);
          }
        }
      }
    }
    // With several volumes, the order of the copies can decide whether they fit.
    return found.isEmpty() ? smallestFirst : List.copyOf(found);
  }
}
