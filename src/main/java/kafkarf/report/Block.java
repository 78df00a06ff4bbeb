package kafkarf.report;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One part of a document. All of its text is plain, and is escaped by whatever writes it out. */
sealed interface Block {
  record Heading(String text) implements Block {}

  record Text(String text) implements Block {}

  /** The sentence that a reader in a hurry is looking for. */
  record Banner(Tone tone, String text) implements Block {}

  enum Tone {
    GOOD,
    BAD,
    NEUTRAL
  }

  record Bullets(List<String> items) implements Block {}

  record Facts(List<Fact> facts) implements Block {}

  record Fact(String name, String value) {}

  /** Lines as a terminal shows them. */
  record Listing(List<String> lines) implements Block {}

  /** A part of a text, after which a line may break. A line never breaks inside a figure. */
  record Piece(String text, boolean isFigure) {
    private static final Pattern FIGURE_OR_DOT =
        Pattern.compile(
            "(?<![\\w.])([(+\u2212]*\\d[\\d.,]{0,14}(?:"
                + " [kMGTP]?B\\b)?[,)]?)(?![\\w.])|(?<=[a-z])\\.(?=[a-z])");

    /** Cuts a text around its figures, and after the dots of a long name. */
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
    /** For a narrow screen, where each cell stands beside the title of its column. */
    record Cell(String column, String text) {
      boolean isShort() {
        return text.length() <= 24;
      }

      List<Piece> pieces() {
        return Piece.of(text);
      }
    }

    /** Whether its rows need more than a tablet's width. */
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

  /** Where nothing can be drawn, the table stands for the charts. */
  record BarCharts(List<BarChart> charts, Table table) implements Block {
    private static final int BARS_ON_A_PAGE = 14;

    /** The charts cut into parts that each fit on a printed page, and each have their titles. */
    List<List<BarChart>> pages() {
      int bars = charts.stream().mapToInt(BarChart::barCount).max().orElse(0);
      return IntStream.iterate(0, from -> from < bars, from -> from + BARS_ON_A_PAGE)
          .mapToObj(
              from ->
                  charts.stream().map(chart -> chart.slice(from, from + BARS_ON_A_PAGE)).toList())
          .toList();
    }
  }

  record Timelines(List<Timeline> charts) implements Block {}
}
