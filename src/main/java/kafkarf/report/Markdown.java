package kafkarf.report;

import java.util.List;
import kafkarf.message.Words;

/** Builds a Markdown page. Text that came from a user goes through {@link #escape}. */
final class Markdown {
  private final StringBuilder page = new StringBuilder();

  static String escape(String text) {
    return Words.printable(text).replaceAll("[\\\\`*_\\[\\]<>|&~#!$@]|:(?! )", "\\\\$0");
  }

  Markdown heading(int level, String title) {
    return text("#".repeat(level) + " " + title);
  }

  Markdown text(String paragraph) {
    page.append(page.isEmpty() ? "" : "\n").append(paragraph.strip()).append('\n');
    return this;
  }

  Markdown bullets(List<String> items) {
    return text("- " + String.join("\n- ", items));
  }

  void table(String... titles) {
    text("| " + String.join(" | ", titles) + " |\n" + "|---".repeat(titles.length) + "|");
  }

  void row(String... cells) {
    page.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
