package kafkarf.audit;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import kafkarf.message.Notice;
import kafkarf.model.Survival;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import org.jspecify.annotations.Nullable;

/**
 * The commands that mend every finding which a plan can mend without lowering anything. Each has
 * been through the planner and its guards, and none leaves a topic weaker.
 *
 * @param steps the commands, to be run in order. There is one, unless the topics need different
 *     targets or flags
 * @param mends the names of the findings that the commands mend, for some subjects or all
 * @param survives what every audited partition survives afterwards; null if there are none
 * @param caveats what the steps take for granted, and only the operator can know
 */
public record Fix(
    List<Step> steps,
    List<String> mends,
    @Nullable Survival survives,
    List<Notice> caveats,
    List<LeftOut> leftOut) {

  /** One command of the fix, with the figures of its plan, and whether it needs --hold-min-isr. */
  public record Step(PlanRequest request, Figures figures, boolean needsHoldFlag) {}

  /**
   * Topics whose findings the fix does not mend, with the names of those findings and the reason.
   */
  public record LeftOut(Notice why, SortedSet<String> topics, SortedSet<String> findings) {}

  public long copies() {
    return steps.stream().mapToLong(step -> step.figures().copies()).sum();
  }

  /** The bytes that all the steps copy; null if the sizes are unknown. */
  public @Nullable Long bytes() {
    if (!steps.stream().allMatch(step -> step.figures().sizesKnown())) {
      return null;
    }
    return steps.stream().mapToLong(step -> step.figures().bytes()).sum();
  }

  /** The topics that still have the finding of this name after the fix. */
  public Set<String> topicsLeftWith(String finding) {
    return leftOut.stream()
        .filter(left -> left.findings().contains(finding))
        .flatMap(left -> left.topics().stream())
        .collect(toSet());
  }
}
