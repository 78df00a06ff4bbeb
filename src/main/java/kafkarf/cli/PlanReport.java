package kafkarf.cli;

import static kafkarf.model.Words.count;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kafkarf.format.Json;
import kafkarf.format.ProposalJson;
import kafkarf.model.Figures;
import kafkarf.model.Proposal;
import kafkarf.model.Stage;
import kafkarf.store.PlanWriter;

/** Prints a new plan: one screen to approve it from, or the same as data. */
record PlanReport(Terminal terminal, Proposal proposal, PlanWriter.Saved saved, String next) {
  void print(boolean json) {
    if (json) {
      printJson();
    } else {
      printText();
    }
  }

  private void printJson() {
    Figures figures = proposal.figures();
    terminal.warn(warnings());
    terminal.json(
        Json.object(
            "folder",
            saved.folder().toString(),
            "id",
            saved.id(),
            "written",
            saved.written(),
            "figures",
            ProposalJson.totals(figures),
            "topics",
            ProposalJson.topics(figures),
            "brokers",
            ProposalJson.brokers(figures),
            "stages",
            ProposalJson.stages(proposal),
            "left_alone",
            Json.each(
                proposal.leftAlone(),
                left ->
                    Json.object(
                        "topic",
                        left.topic(),
                        "partitions",
                        left.partitions(),
                        "reason",
                        left.reason())),
            "warnings",
            warnings(),
            "next",
            proposal.plan().moves().isEmpty() ? null : next));
  }

  private void printText() {
    List<Stage> stages = proposal.plan().stages();
    Figures figures = proposal.figures();
    String factor = "Replication factor " + proposal.options().get("replication-factor");
    if (stages.isEmpty()) {
      terminal.result(factor + ": nothing to change.");
    } else {
      terminal.result(
          factor
              + " for "
              + count(figures.partitions(), "partition")
              + " of "
              + count(figures.topics().size(), "topic")
              + ", in "
              + count(stages.size(), "stage")
              + (stages.get(0).isCanary() ? ", the first a canary" : ""));
      terminal.result(new FiguresView(terminal, figures).lines());
    }
    terminal.result(leftAlone());
    terminal.result("");
    terminal.warn(warnings());
    terminal.result(
        (saved.written() ? "Wrote " : "This plan is already in ")
            + saved.folder()
            + (stages.isEmpty() ? "" : ". Review its RUNBOOK.md, then:"));
    if (!stages.isEmpty()) {
      terminal.result("  " + next);
    }
  }

  private List<String> leftAlone() {
    Map<Proposal.Reason, List<Proposal.LeftAlone>> byReason = new EnumMap<>(Proposal.Reason.class);
    proposal
        .leftAlone()
        .forEach(
            left -> byReason.computeIfAbsent(left.reason(), reason -> new ArrayList<>()).add(left));
    List<String> lines = new ArrayList<>();
    byReason.forEach(
        (reason, topics) ->
            lines.addAll(
                terminal.wrap(
                    "  Left alone: "
                        + count(
                            topics.stream().mapToLong(Proposal.LeftAlone::partitions).sum(),
                            "partition")
                        + " of "
                        + some(topics.stream().map(Proposal.LeftAlone::topic).toList())
                        + " ("
                        + reason.why()
                        + ")",
                    "    ")));
    return lines;
  }

  private List<String> warnings() {
    return Stream.concat(proposal.warnings().stream(), saved.warnings().stream()).toList();
  }
}
