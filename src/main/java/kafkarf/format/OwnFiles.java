package kafkarf.format;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The names of the files that kafka-rf writes in a plan folder or the state folder, and the names
 * of their formats.
 */
public final class OwnFiles {
  public static final String MANIFEST = "plan.json";
  public static final String REASSIGNMENT = "reassignment.json";
  public static final String ROLLBACK = "rollback.json";
  public static final String RUN_RECORD = "run.json";
  public static final String LOANS = "loans.json";
  public static final String JOURNAL = "journal.jsonl";
  public static final String RUNBOOK = "RUNBOOK.md";
  public static final String STOCK_PROCEDURE = "STOCK-TOOLS.md";
  public static final String STOCK_SCRIPT = "stock-tools.sh";
  public static final String STOCK_PLAN = "stock-plan.txt";
  public static final String HOLDS = "min-isr-holds.txt";
  public static final String MIN_ISR_CHANGES = "min-isr-changes.txt";
  public static final String LOCK = ".lock";
  public static final String REQUEST = ".request";

  /** The value of the "format" field in a snapshot file. */
  public static final String SNAPSHOT_FORMAT = "kafka-rf-snapshot";

  /** The value of the "format" field in the first line that each command writes to a journal. */
  public static final String JOURNAL_FORMAT = "kafka-rf-journal";

  private OwnFiles() {}

  /** A stage's number as it appears in file names: {@code 007}. */
  public static String label(int stage) {
    return String.format(Locale.ROOT, "%03d", stage);
  }

  public static String stage(int stage) {
    return "stages/" + label(stage) + ".json";
  }

  public static String stageRollback(int stage) {
    return "stages/" + label(stage) + ".rollback.json";
  }

  /**
   * Whether the start of a file is that of a kafka-rf JSON file of the given format: an object
   * whose first field is "format", with that name as its value.
   */
  public static boolean startsAs(String format, String start) {
    return start.matches("(?s)\\W*?\\{\\s*\"format\"\\s*:\\s*\"" + Pattern.quote(format) + "\".*");
  }
}
