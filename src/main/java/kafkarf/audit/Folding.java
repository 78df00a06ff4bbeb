package kafkarf.audit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import kafkarf.message.Problem;
import kafkarf.model.PartitionId;

/**
 * A finding as the text output shows it, so that one cause is not reported many times. It lacks the
 * subjects that it has only because of another finding, and has the names of the findings that
 * follow from it. For example, a partition that is under min ISR is not listed again as
 * under-replicated.
 */
public record Folding(Finding finding, SortedSet<String> consequences) {
  /** For each problem, the problems that can cause it. */
  private static final Map<Problem, List<Problem>> CAUSES =
      Map.of(
          Problem.MIN_ISR_IN_ONE_SITE,
              List.of(Problem.MIN_ISR_1, Problem.RF_2, Problem.SHARED_RACK),
          Problem.SITE_LOSS_OFFLINE,
              List.of(Problem.RF_1, Problem.DEAD_REPLICA, Problem.SHARED_RACK),
          Problem.SITE_LOSS_STOPS_WRITES,
              List.of(Problem.MIN_ISR_AT_RF, Problem.DEAD_REPLICA, Problem.SHARED_RACK),
          Problem.INTERNAL_RF, List.of(Problem.RF_1, Problem.RF_2),
          Problem.UNDER_REPLICATED, List.of(Problem.UNDER_MIN_ISR, Problem.DEAD_REPLICA));

  /**
   * Shortens an audit's findings so that one cause is reported once. Each finding loses the
   * subjects, such as topics or partitions, that a finding which causes it already lists, and is
   * dropped if none is left. A cause counts only if it is at least as severe.
   */
  public static List<Folding> of(List<Finding> findings) {
    List<Folding> all =
        findings.stream().map(finding -> new Folding(finding, new TreeSet<>())).toList();
    List<Folding> shown = new ArrayList<>();
    for (Folding each : all) {
      Finding finding = each.finding;
      List<Object> own = new ArrayList<>(finding.subjects());
      for (Folding cause : causesOf(finding, all)) {
        Set<Object> covered = new HashSet<>(cause.finding.subjects());
        if (own.removeIf(
            subject ->
                covered.contains(subject)
                    || (subject instanceof PartitionId id && covered.contains(id.topic())))) {
          cause.consequences.add(finding.name());
        }
      }
      if (!own.isEmpty()) {
        shown.add(
            new Folding(
                new Finding(
                    finding.notice(),
                    finding.severity(),
                    finding.subjectType(),
                    own,
                    finding.remedies()),
                each.consequences));
      }
    }
    return shown;
  }

  private static List<Folding> causesOf(Finding finding, List<Folding> all) {
    return CAUSES.entrySet().stream()
        .filter(each -> finding.notice().is(each.getKey()))
        .flatMap(each -> each.getValue().stream())
        .flatMap(problem -> all.stream().filter(other -> other.finding.notice().is(problem)))
        .filter(other -> other.finding.severity().compareTo(finding.severity()) <= 0)
        .toList();
  }
}
