package kafkarf.report;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One part of a document. All of its text is plain, and is escaped by whatever writes it out. */
sealed interface Block {
  record Heading(String text) implements Block {}

  record Text(String text) implements Block {}

  /** The sentence that a reader in a hurry is looking for. */
  record Verdict(Tone tone, String text) implements Block {}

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

  record Table(List<String> titles, List<List<String>> rows) implements Block {
    /** For a narrow screen, where each cell stands beside the title of its column. */
    record Cell(String column, String text) {
      boolean isShort() {
        return text.length() <= 24;
      }

      /** A long name is best broken at its dots. */
      List<String> pieces() {
        return isShort() ? List.of(text) : List.of(text.split("(?<=[a-z]\\.)(?=[a-z])", -1));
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
  record BarCharts(List<BarChart> charts, Table table) implements Block {}

  record Timelines(List<Timeline> charts) implements Block {}
}
