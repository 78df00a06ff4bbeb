package kafkarf.cli.view;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kafkarf.message.Words;

/** Lines up rows of text in columns. */
public final class TextTable {
  private final String alignment;
  private final List<String[]> rows = new ArrayList<>();

  /**
   * Makes an empty table. {@code alignment} has one letter for each column: l to align it left, r
   * to align it right.
   */
  public TextTable(String alignment) {
    this.alignment = alignment;
  }

  /** Adds a row. Numbers are written with thousands separators. */
  public TextTable row(Object... cells) {
    rows.add(Stream.of(cells).map(TextTable::text).toArray(String[]::new));
    return this;
  }

  public TextTable rowIf(boolean applies, Object... cells) {
    return applies ? row(cells) : this;
  }

  private static String text(Object cell) {
    return cell instanceof Number number ? Words.number(number.longValue()) : cell.toString();
  }

  public List<String> under(String... heading) {
    return Stream.concat(Stream.of(heading), lines().stream()).toList();
  }

  /** The rows, indented. A column that is empty all the way down takes no room. */
  public List<String> lines() {
    int[] widths = new int[alignment.length()];
    for (String[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        widths[i] = Math.max(widths[i], row[i].length());
      }
    }
    List<String> lines = new ArrayList<>();
    for (String[] row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.length; i++) {
        String padding = " ".repeat(widths[i] - row[i].length());
        line.append(widths[i] == 0 ? "" : "  ")
            .append(alignment.charAt(i) == 'r' ? padding + row[i] : row[i] + padding);
      }
      lines.add(line.toString());
    }
    return lines;
  }
}
