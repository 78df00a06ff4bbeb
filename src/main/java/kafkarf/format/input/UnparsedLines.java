package kafkarf.format.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafkarf.message.Words;
import org.jspecify.annotations.Nullable;

/**
 * Checks the lines of a topic listing that could not be parsed. A prompt, a log line or prose may
 * be skipped. A line that looks like a piece of a damaged row is refused, since skipping it could
 * lose a partition.
 */
final class UnparsedLines {
  /**
   * The most unparsed text that an input may have, in bytes. A file with more is taken to be
   * something else, such as a log.
   */
  static final int MOST_BYTES = 8 << 20;

  /**
   * Matches a field such as "replicas: 3" or "leader: 1", which people also write in their own
   * text. A line with only such fields is not taken for a damaged row.
   */
  private static final Pattern EVERYDAY_PIECE =
      Pattern.compile("(?i)(?<!ing )\\b(?:replicas|leader)\\s{0,8}:\\s{0,8}\\d{1,10}(?!\\d|,\\d)");

  private static final Pattern PARTITION_PIECE =
      Pattern.compile(
          "(?i)(?:partition(?:count)?|leader|replicas|isrs?|elr)\"?\\s{0,8}:\\s{0,8}\\[?-?\\d|partition"
              + " \\d{1,10}, leader|\\bIsr:|ing Replicas:|TopicId:|Configs:");
  private static final Pattern ROW_START =
      Pattern.compile("^[^\\w#*]{0,40}Topic:\\s*+\\S*+(\\s++(?:Pa|To)\\w*+:?)?\\s*+$");

  /**
   * Matches prose: three words in a row, none of them a key. No tool prints such words beside its
   * fields.
   */
  private static final Pattern SENTENCE =
      Pattern.compile("(?<![\\w-])\\p{L}++(?: \\p{Ll}++){2}(?![:\\w-])");

  private static final Pattern LOG_LINE =
      Pattern.compile("\\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\\b");
  private static final Pattern WRAPPED_LIST = Pattern.compile("\\s*+[\\d,]++\\s*+");

  private UnparsedLines() {}

  static void requireHarmless(Lines line, boolean followsRow, ClusterListing listing) {
    String text = line.text();
    if (text.isBlank()) {
      return;
    }
    requireNoFailure(line, text);
    // A log line may mention one field, such as a partition or an ISR, but not several.
    int allowed = LOG_LINE.matcher(text).find() ? 1 : 0;
    Matcher start = ROW_START.matcher(text);
    if ((pieces(text) > allowed
            && !isProse(text)
            && pieces(EVERYDAY_PIECE.matcher(text).replaceAll("")) > 0)
        || (start.find() && (line.unterminated() || start.group(1) != null))
        || (followsRow && WRAPPED_LIST.matcher(text).matches())) {
      throw listing.damaged(
          line.number,
          "this looks like part of a topic or a partition, but cannot be read: "
              + Words.quote(text.strip())
              + ".");
    }
  }

  /**
   * Returns the text of a line that continues the wrapped Configs of the topic header above it, or
   * null if the line is something else. Throws if the line looks like settings but cannot be joined
   * to them.
   */
  static @Nullable String restOfConfigs(Lines line, ClusterListing listing) {
    String text = line.text().replaceFirst("^[>|\\s]*+", "").strip();
    if (text.matches("[\\w.,:=*\"{}\\[\\]-]*+")) {
      return text;
    }
    if (!LOG_LINE.matcher(text).find() && text.matches("(?s).*\\w\\.[\\w.]+=.*")) {
      throw listing.damaged(
          line.number,
          "this looks like the rest of the Configs of the topic above, but cannot be joined to"
              + " them.");
    }
    return null;
  }

  private static long pieces(String text) {
    return PARTITION_PIECE.matcher(text).results().limit(3).count();
  }

  /**
   * Whether a line is a person's sentence that mentions at most two fields, and so is not a damaged
   * row.
   */
  static boolean isProse(String text) {
    return pieces(text) < 3 && !text.contains("ing Replicas:") && SENTENCE.matcher(text).find();
  }

  /**
   * Refuses a line which shows that the command that printed the listing failed, or that a
   * reassignment was started and the listing is out of date.
   */
  static void requireNoFailure(Lines line, String text) {
    if (text.contains("Error while executing") || text.contains("% ERROR:")) {
      throw line.error(
          "the command that wrote this failed: " + Words.quote(text.strip()) + ".",
          "Mend that, and save its output again.");
    }
    if (text.contains("Save this to use as the --reassignment-json-file")
        || text.contains("Successfully started")) {
      throw line.error(
          "this is the output of --execute: a reassignment was started, so the assignment shown is"
              + " out of date.",
          "Wait for it to finish, then run: " + DescribeReader.COMMAND);
    }
  }
}
