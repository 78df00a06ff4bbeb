package kafkarf.report;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One part of a runbook or a report, such as a heading, a paragraph or a table. All of its text is
 * plain, and {@link Markdown} or {@link Html} escapes it.
 */
sealed interface Block {
  record Heading(String text) implements Block {}

  record Text(String text) implements Block {}

  /** A highlighted sentence, such as the verdict of a report, for a reader in a hurry. */
  record Banner(Tone tone, String text) implements Block {}

  enum Tone {
    GOOD,
    BAD,
    NEUTRAL
  }

  record Bullets(List<String> items) implements Block {}

  record Facts(List<Fact> facts) implements Block {}

  record Fact(String name, String value) {}

  /** Preformatted lines, such as a command or its output. */
  record Listing(List<String> lines) implements Block {}

  /**
   * A fragment of a text, which lets the HTML page control where lines break. A line may break
   * after a piece, but never inside a figure such as "1.5 GB".
   */
  record Piece(String text, boolean isFigure) {
    private static final Pattern FIGURE_OR_DOT =
        Pattern.compile(
            "(?<![\\w.])([(+\u2212]*\\d[\\d.,]{0,14}(?:"
                + " [kMGTP]?B\\b)?[,)]?)(?![\\w.])|(?<=[a-z])\\.(?=[a-z])");

    /**
     * Splits a text into pieces: around each figure, and after each dot in a name such as
     * min.insync.replicas.
     */
    static List<Piece> of(String text) {
      List<Piece> pieces = new ArrayList<>();
      Matcher found = FIGURE_OR_DOT.matcher(text);
      int done = 0;
      while (found.find()) {
        if (found.group(1) == null) {
          pieces.add(new Piece(text.substring(done, found.end()), false));
        } else {
          pieces.add(new Piece(text.substring(done, found.start()), false));
          pieces.add(new Piece(found.group(), true));
        }
        done = found.end();
      }
      pieces.add(new Piece(text.substring(done), false));
      return pieces;
    }

    boolean endsWithDot() {
      return text.endsWith(".");
    }
  }

  record Table(List<String> titles, List<List<String>> rows) implements Block {
    /**
     * A table cell together with the title of its column, which a narrow screen shows beside the
     * cell.
     */
    record Cell(String column, String text) {
      boolean isShort() {
        return text.length() <= 24;
      }

      List<Piece> pieces() {
        return Piece.of(text);
      }
    }

    /** Whether the table has too many columns to fit the width of a tablet. */
    boolean isWide() {
      return titles.size() > 5;
    }

    static Table of(Stream<List<String>> rows, String... titles) {
      return new Table(List.of(titles), rows.toList());
    }

    List<List<Cell>> cells() {
      return rows.stream()
          .map(
              row ->
                  IntStream.range(0, row.size())
                      .mapToObj(i -> new Cell(titles.get(i), row.get(i)))
                      .toList())
          .toList();
    }
  }

  /**
   * A set of bar charts, and a table of the same figures for formats that cannot draw, such as
   * Markdown.
   */
  record BarCharts(List<BarChart> charts, Table table) implements Block {
    /** The lines that fit on a printed page, under a heading. */
    private static final int LINES_ON_A_PAGE = 42;

    /**
     * Splits the charts into pages for printing. Each page has the next bars of every chart, under
     * that chart's caption. The longer the bars' texts are, the fewer go on a page.
     */
    List<List<BarChart>> pages() {
      int bars = charts.stream().mapToInt(BarChart::barCount).max().orElse(0);
      int tallest = charts.stream().mapToInt(BarChart::linesOfTallestBar).max().orElse(1);
      int onAPage = Math.max(1, LINES_ON_A_PAGE / tallest);
      return IntStream.iterate(0, from -> from < bars, from -> from + onAPage)
          .mapToObj(
              from -> charts.stream().map(chart -> chart.slice(from, from + onAPage)).toList())
          .toList();
    }
  }

  record Timelines(List<Timeline> charts) implements Block {}
}
