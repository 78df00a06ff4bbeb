package kafkarf.report;

import java.util.ArrayList;
import java.util.List;
import kafkarf.format.FiguresJson;
import kafkarf.format.Json;
import kafkarf.format.OwnFiles;
import kafkarf.plan.Figures;
import org.jspecify.annotations.Nullable;

/**
 * The document that {@code kafka-rf report} writes: a planned change, the history of its runs, and
 * where it stands now. It can be written as Markdown, HTML or JSON.
 *
 * @param written when the report was written, in UTC
 * @param body the sections on the change and its history
 * @param standing the plan's current status; null if no cluster was looked at
 */
public record Report(
    String planId,
    String written,
    Change change,
    History history,
    List<Block> body,
    @Nullable Standing standing,
    Commands commands) {
  private static final String FORMAT = "kafka-rf-report";
  private static final String TITLE = "Change report: ";

  private static final int MOST_TOPICS = 10;
  private static final int MOST_LINES = 100;
  private static final int LONGEST_TEXT = 1000;

  /**
   * The commands that a report suggests: one to continue the change, and one to undo it. Either can
   * be null.
   */
  public record Commands(@Nullable String next, @Nullable String undo) {
    public static final Commands NONE = new Commands(null, null);
  }

  record ReportJson(
      String format,
      int version,
      String written,
      String id,
      @Nullable String clusterId,
      String title,
      String verdict,
      @Nullable Boolean inForce,
      @Nullable String next,
      @Nullable String undo,
      long throttle,
      @Nullable Long plannedSeconds,
      @Nullable Long rollbackSeconds,
      FiguresJson figures,
      List<Change.TopicMoves> topics,
      List<Figures.MinIsrChange> minIsr,
      List<FiguresJson.BrokerRow> brokers,
      List<String> risks,
      List<JournalledRun> runs,
      List<History.StallRow> stalls,
      List<History.SettingRow> settings,
      List<History.SettingNote> settingNotes,
      int unreadableJournalLines,
      @Nullable Object status) {}

  /**
   * Builds a report from the plan and its journal alone. {@link #with} adds the status on a cluster
   * and the suggested commands.
   */
  public static Report of(String planId, String written, Change change, History history) {
    List<Block> body = new ArrayList<>();
    if (!change.plan().isEmpty()) {
      ChangeSections sections = new ChangeSections(change);
      body.addAll(sections.losses());
      body.addAll(sections.whatAndWhy());
      body.addAll(TopicTable.of(change.topics(), MOST_TOPICS));
      body.addAll(sections.survival());
      if (!change.plan().moves().isEmpty()) {
        body.addAll(BrokerSection.of(change.summary().brokers()));
      }
      body.addAll(sections.cost());
      body.addAll(sections.risks(MOST_LINES));
    }
    body.addAll(new HistorySections(change, history).blocks());
    return new Report(planId, written, change, history, body, null, Commands.NONE);
  }

  public Report with(@Nullable Standing found, Commands advised) {
    return new Report(
        planId,
        written,
        change,
        history,
        body,
        found,
        change.plan().isEmpty() ? Commands.NONE : advised);
  }

  /** Whether the given start of a file is that of a kafka-rf report, in Markdown, HTML or JSON. */
  public static boolean starts(String text) {
    return text.startsWith("# " + TITLE)
        || text.matches("(?is)<!doctype html>.*<title>" + TITLE + ".*")
        || OwnFiles.startsAs(FORMAT, text);
  }

  public String markdown() {
    return Markdown.of(TITLE + change.title(), blocks());
  }

  public String html() {
    return Html.of(TITLE + change.title(), blocks());
  }

  public String json() {
    return Json.document(
        new ReportJson(
            FORMAT,
            1,
            written,
            planId,
            change.plan().clusterId(),
            change.title(),
            verdict(),
            standing == null ? null : standing.assessment().isInForce(),
            commands.next(),
            commands.undo(),
            change.throttle(),
            change.seconds(),
            change.rollbackSeconds(),
            change.figures(),
            change.topics(),
            change.minIsr(),
            change.summary().brokers(),
            change.risks(),
            history.runs(),
            history.stalls(),
            history.borrowings(),
            history.settingNotes(),
            history.unreadableLines(),
            standing == null ? null : standing.json()));
  }

  private List<Block> blocks() {
    String clusterId = change.plan().clusterId();
    Verdict verdict = Verdict.of(standing, history);
    List<Block> blocks = new ArrayList<>(List.of(new Block.Banner(verdict.tone(), verdict.text())));
    blocks.add(
        new Block.Text(
            "Plan %s%s. Written %s UTC."
                .formatted(
                    planId.substring(0, 8),
                    clusterId == null ? "" : ", for cluster " + clusterId,
                    HistorySections.time(written))));
    blocks.addAll(body);
    if (commands.next() != null || commands.undo() != null) {
      blocks.add(new Block.Heading("Commands"));
    }
    blocks.addAll(
        command(history.attempts().isEmpty() ? "To run it:" : "To go on:", commands.next()));
    blocks.addAll(
        command(
            "To undo the change, while the brokers that it started from are up:", commands.undo()));
    if (standing != null) {
      blocks.add(new Block.Heading("Where it stands"));
      blocks.add(new Block.Text("What kafka-rf status says of " + standing.source() + ":"));
      blocks.add(new Block.Listing(cut(standing.lines().stream().limit(MOST_LINES).toList())));
    }
    return blocks;
  }

  public String verdict() {
    return Verdict.of(standing, history).text();
  }

  private static List<Block> command(String purpose, @Nullable String line) {
    return line == null
        ? List.of()
        : List.of(new Block.Text(purpose), new Block.Listing(List.of(line)));
  }

  static List<String> cut(List<String> texts) {
    return texts.stream().map(text -> cut(text, LONGEST_TEXT)).toList();
  }

  private static String cut(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most)) + "...";
  }
}
