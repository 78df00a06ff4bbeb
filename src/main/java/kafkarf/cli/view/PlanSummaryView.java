package kafkarf.cli.view;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static kafkarf.message.Words.count;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import kafkarf.message.Words;
import kafkarf.model.Stage;
import kafkarf.plan.Proposal;
import kafkarf.plan.Scope;
import kafkarf.report.Title;
import kafkarf.rollout.traffic.Forecast;
import org.jspecify.annotations.Nullable;

/** Shows what a new plan changes, and what it leaves alone. */
record PlanSummaryView(Terminal terminal, Proposal proposal) {
  /** The summary of the plan, including the bytes and the time that its copies will take. */
  List<String> lines(@Nullable Forecast forecast) {
    return around(view -> view.lines(proposal.throttle(), forecast));
  }

  /**
   * The summary of the plan without the cost of its copies, which the preview of the run gives
   * right after it.
   */
  List<String> beforeARun() {
    return around(FiguresView::withoutCost);
  }

  private List<String> around(Function<FiguresView, List<String>> figures) {
    List<Stage> stages = proposal.plan().stages();

    List<String> lines = new ArrayList<>();
    if (proposal.plan().isEmpty()) {
      lines.add(Title.of(requireNonNull(proposal.request())) + ": " + proposal.whyEmpty() + ".");
    } else {
      String staged =
          stages.isEmpty()
              ? ""
              : ", in "
                  + count(stages.size(), "stage")
                  + (stages.get(0).isCanary() ? ", the first a canary" : "");
      lines.add(Title.of(proposal.request(), proposal.plan()) + staged);
      lines.addAll(figures.apply(new FiguresView(terminal, proposal.figures())));
    }
    proposal
        .replaced()
        .forEach(
            (broker, ids) ->
                lines.addAll(
                    terminal.wrap(
                        "  Leaving broker %s: %s, of %s"
                            .formatted(broker, count(ids.size(), "replica"), Words.some(ids)),
                        "    ")));
    new TreeMap<>(proposal.leftAlone().stream().collect(groupingBy(Scope.LeftAlone::reason)))
        .forEach(
            (reason, topics) -> {
              long partitions = topics.stream().mapToLong(Scope.LeftAlone::partitions).sum();
              String names = Words.some(topics.stream().map(Scope.LeftAlone::topic).toList());
              lines.addAll(
                  terminal.wrap(
                      Words.and(
                          "  Left alone: %s of %s (%s)."
                              .formatted(count(partitions, "partition"), names, reason.fact()),
                          reason.cure()),
                      "    "));
            });
    lines.add("");
    return lines;
  }
}
