package kafkarf.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafkarf.message.Words;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.guard.DiskBudget;

/**
 * Writes RUNBOOK.md: one page to approve a change from, of at most 100 lines at any size, and after
 * it a list of the topics.
 */
public final class Runbook {
  private static final int MOST_TOPICS = 5;

  private static final int MOST_RISKS = 25;

  private Runbook() {}

  /**
   * Returns the text of RUNBOOK.md for a change.
   *
   * @param commands the kafka-rf commands to list, in order, keyed by their purpose. HOST:PORT in a
   *     command is replaced by the shell variable BOOTSTRAP.
   */
  public static String of(Change change, Map<String, String> commands) {
    ChangeSections sections = new ChangeSections(change);
    String clusterId = change.plan().clusterId();
    List<Block> blocks = new ArrayList<>(sections.losses());
    if (clusterId != null) {
      blocks.add(new Block.Text("For cluster " + clusterId + "."));
    }
    List<Change.TopicMoves> topics = change.topics();
    blocks.addAll(sections.whatAndWhy());
    blocks.addAll(TopicTable.of(topics, MOST_TOPICS));
    blocks.addAll(sections.survival());
    blocks.addAll(sections.cost());
    blocks.addAll(sections.risks(MOST_RISKS));
    blocks.add(new Block.Heading("When to abort"));
    blocks.add(new Block.Bullets(abortCriteria(change)));
    StringBuilder rows = new StringBuilder();
    commands.forEach(
        (purpose, command) ->
            rows.append(
                "| "
                    + purpose
                    + " | `"
                    + command.replace("HOST:PORT", "\"$BOOTSTRAP\"")
                    + "` |\n"));
    String files =
        change.plan().moves().isEmpty()
            ? ""
            : "[reassignment.json](reassignment.json) has every new replica list, and"
                + " [rollback.json](rollback.json) every present one. ";
    String appendix = Markdown.of(TopicTable.appendix(change, topics, MOST_TOPICS));
    return Markdown.of(change.title(), blocks)
        + """

        ## Commands

        Run them in this folder, with `BOOTSTRAP` set to a broker's `HOST:PORT`. Add `--command-config FILE` if the cluster needs a login.

        | To | Type |
        |---|---|
        %s
        Without kafka-rf, follow [STOCK-TOOLS.md](STOCK-TOOLS.md). %s[plan.json](plan.json) has the figures for each topic and broker.
        """
            .formatted(rows, files)
        + (appendix.isEmpty() ? "" : "\n" + appendix);
  }

  private static List<String> abortCriteria(Change change) {
    List<String> criteria = new ArrayList<>();
    criteria.add(
        "Producers to these topics get NotEnoughReplicas errors, or their consumers stop advancing:"
            + " roll back.");
    criteria.add(
        "A broker goes down, or a replica that was in sync falls behind: stop, and read what status"
            + " advises before going on or back.");
    if (change.figures().replicasToCopy() > 0) {
      PlanRequest request = change.request();
      Long seconds = change.seconds();
      int most = request == null ? DiskBudget.DEFAULT_PERCENT : request.rules().maxDiskPercent();
      criteria.add(
          "A disk that is receiving copies %s: roll back."
              .formatted(most < 100 ? "passes " + most + "%" : "is about to fill up"));
      criteria.add(
          "Client latency passes what your service allows: stop, and resume at a lower throttle.");
      // The estimate counts only bytes. Each run, stage and partition takes time of its own.
      long overhead = 300 + 60L * change.plan().stages().size() + change.plan().moves().size() / 10;
      criteria.add(
          (seconds == null
                  ? "It"
                  : "It has run for "
                      + Words.duration(2 * seconds + overhead)
                      + " (twice the estimate, and time for each stage and partition), or")
              + " has copied nothing for ten minutes: stop, and find out why.");
    }
    return criteria;
  }
}
