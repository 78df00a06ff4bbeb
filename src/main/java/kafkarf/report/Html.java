package kafkarf.report;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import kafkarf.message.Words;

/** Writes a document as one HTML page. The template has a part for each kind of {@link Block}. */
final class Html {
  private Html() {}

  static String of(String title, List<Block> blocks) {
    MustacheFactory escaping =
        new DefaultMustacheFactory() {
          @Override
          public void encode(String value, Writer page) {
            super.encode(Words.printable(value), page);
          }
        };
    List<Map<String, Block>> byKind =
        blocks.stream().map(block -> Map.of(block.getClass().getSimpleName(), block)).toList();
    return escaping
        .compile("kafkarf/report/report.html")
        .execute(new StringWriter(), Map.of("title", title, "blocks", byKind))
        .toString();
  }
}
