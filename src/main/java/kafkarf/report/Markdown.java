package kafkarf.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import kafkarf.message.Words;

/** Writes a document as Markdown. */
final class Markdown {
  /**
   * Matches the characters that Markdown could interpret, and that must be escaped. An underscore
   * inside a word is safe, since it starts no emphasis. The last two alternatives, a colon and the
   * dot after "www", would start a link.
   */
  private static final Pattern ACTIVE =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|&~#!$@]|(?<![^\\W_])_|_(?![^\\W_])|:(?![ \\d]|$)|(?<=www)\\.");

  private Markdown() {}

  static String of(String title, List<Block> blocks) {
    return "# " + escape(title) + "\n\n" + of(blocks);
  }

  static String of(List<Block> blocks) {
    return blocks.stream().map(Markdown::of).filter(text -> !text.isEmpty()).collect(joining("\n"));
  }

  private static String of(Block block) {
    if (block instanceof Block.Heading heading) {
      return "## " + escape(heading.text()) + "\n";
    } else if (block instanceof Block.Text text) {
      return escape(text.text()) + "\n";
    } else if (block instanceof Block.Banner verdict) {
      return "**" + escape(verdict.text()) + "**\n";
    } else if (block instanceof Block.Bullets bullets) {
      return lines(bullets.items(), item -> "- " + escape(item));
    } else if (block instanceof Block.Facts facts) {
      return lines(facts.facts(), fact -> "- **" + fact.name() + ":** " + escape(fact.value()));
    } else if (block instanceof Block.Listing listing) {
      // Indent the lines: their text could close a code fence, but cannot end an indented block.
      return lines(listing.lines(), line -> ("    " + Words.printable(line)).stripTrailing());
    } else if (block instanceof Block.Table table) {
      return row(table.titles())
          + "\n"
          + "|---".repeat(table.titles().size())
          + "|\n"
          + lines(table.rows(), Markdown::row);
    }
    return block instanceof Block.BarCharts bars ? of(bars.table()) : "";
  }

  private static String row(List<String> cells) {
    return cells.stream().map(Markdown::escape).collect(joining(" | ", "| ", " |"));
  }

  private static <T> String lines(List<T> items, Function<T, String> line) {
    return items.stream().map(item -> line.apply(item) + "\n").collect(joining());
  }

  private static String escape(String text) {
    return ACTIVE.matcher(Words.printable(text)).replaceAll("\\\\$0");
  }
}
