package kafkarf.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import kafkarf.format.Json;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Programs;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.message.Words;
import kafkarf.model.Replicas;
import kafkarf.sim.SimCluster;
import kafkarf.sim.SimTool;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The HTML report, as a parser and as Chromium see it. Screenshots are left in target/screenshots.
 */
class ReportPageTest {
  private static final List<String> HOSTILE =
      List.of(
          "</text></svg><script>document.title='run'</script>",
          "\"'><img src=x onerror=document.title='run'>",
          "{{title}} &lt; " + "W".repeat(300));

  private static final String REPLICAS = "figure:has(figcaption:containsOwn(Replicas)) .bar";

  @TempDir Path root;

  /** The report of a raise that has stalled and been run to its end. */
  private Path page(int brokers) {
    SimCluster cluster =
        new SimCluster(
            true,
            IntStream.range(0, brokers).mapToObj(b -> HOSTILE.get(b % 3)).toList(),
            0,
            new Random(1));
    Random random = new Random(brokers);
    for (String name : List.of("__a_b__", "www.example.com", "x".repeat(249))) {
      cluster.create(
          name,
          IntStream.range(0, brokers)
              .mapToObj(p -> Replicas.of(1 + random.nextInt(brokers)))
              .toList(),
          () -> random.nextInt(50_000_000));
    }
    cluster.sleep(5_000);
    SimTool tool = new SimTool(cluster);
    Path plan = root.resolve("plan");
    String live = " --bootstrap-server sim:9092 --state-dir " + root.resolve("state");
    tool.run(
            "kafka-rf plan --all-topics --replication-factor 3 --balance-leaders --out "
                + plan
                + live)
        .expect(0);
    tool.run("kafka-rf execute " + plan + " --yes" + live).expect(0);
    // No topic can have such a name, but a journal is only a text file.
    Path journal = plan.resolve("journal.jsonl");
    String hostile = Json.line(HOSTILE.get(0) + "\u202e" + HOSTILE.get(1)).strip();
    TestFiles.write(
        journal,
        TestFiles.read(journal)
            + """
            {"time":"2099-01-01T00:00:00Z","event":"start","pid":1,"user":%1$s,"command":"execute","arguments":[%1$s]}
            {"time":"2099-01-01T00:00:01Z","event":"stalled","pid":1,"partitions":[%1$s],"message":%1$s}
            {"time":"2099-01-01T00:00:02Z","event":"borrowed","pid":1,"topic":%1$s,"setting":%1$s,"value":%1$s}
            """
                .formatted(hostile));
    Path page = root.resolve("report.html");
    tool.run("kafka-rf report " + plan + " --out " + page + live).expect(0);
    return page;
  }

  private static void assertInert(Document page) {
    assertThat(page.title()).startsWith("Change report: ");
    assertThat(page.select("script, img, link, iframe, a, object, [src], [href], [onerror]"))
        .isEmpty();
    assertThat(page.select("style").html()).doesNotContain("url(", "@import");
    assertThat(page.select(".group").eachText())
        .contains("Rack " + HOSTILE.get(0), "Rack " + HOSTILE.get(1));
    assertThat(page.text())
        .contains("Rack {{title}} &lt; WWW", "x".repeat(249))
        .doesNotContain("\u202e");
    assertThat(page.select("td").eachText()).contains(HOSTILE.get(0) + "?" + HOSTILE.get(1));
    assertThat(page.select("figcaption").eachText())
        .contains("Replicas", "Preferred leaders", "Bytes", "Racks that can be lost");
    assertThat(page.select(REPLICAS)).hasSizeBetween(3, 18);
    assertThat(page.select("td b").eachText())
        .anyMatch(figure -> figure.matches("\\(?[\\d.]+ [MG]B\\)?"));
    // A chart has to fit on a printed page, at 25 characters to a line.
    assertThat(page.select("figure"))
        .allMatch(
            chart ->
                chart.select(".bar").stream().mapToInt(bar -> 2 + bar.text().length() / 26).sum()
                    <= 42);
    assertThat(page.select("polyline")).isNotEmpty();
  }

  @Test
  void hostileNamesStayTextAndTheBarsAreToScale() {
    Document page = Jsoup.parse(TestFiles.read(page(3)));
    assertInert(page);
    for (Element bar : page.select(REPLICAS)) {
      int before = Integer.parseInt(bar.text().replaceAll(".* (\\d+) \u2192 9", "$1"));
      assertThat(bar.select(".kept").attr("width"))
          .isEqualTo(Words.decimal(100.0 * before / 9) + "%");
      assertThat(bar.select(".gained").attr("width"))
          .isEqualTo(Words.decimal(100.0 * (9 - before) / 9) + "%");
    }
    assertThat(Tool.run("report %s", root.resolve("plan")).expect(0).out())
        .contains("\\_\\_a_b\\_\\_", "www\\.example.com", "\\<script\\>")
        .doesNotContainPattern("(?<!\\\\)<");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 300})
  @Slow
  void chromiumShowsItOnAPhoneInTheDarkAndOnPaper(int brokers) throws IOException {
    Programs.require("command -v chromium");
    Path page = page(brokers);
    assertInert(Jsoup.parse(chromium(page, "--dump-dom")));

    // Each frame adds how far it scrolls sideways, and how many cells overlap or figures break.
    String frame =
"""
<iframe src=report.html width=%s height=5000 onload="const d = this.contentDocument, e = d.documentElement;
const boxes = [...d.querySelectorAll('td > span')].map(cell => cell.getBoundingClientRect());
const broken = [...d.querySelectorAll('b')].filter(figure => figure.getClientRects().length > 1);
            const overlap = (a, b) => b && a.right > b.left && b.right > a.left && a.bottom > b.top + 1 && b.bottom > a.top + 1;
document.title += ' ' + (e.scrollWidth - e.clientWidth) + '/' + (broken.length + boxes.filter((a, i) => overlap(a, boxes[i + 1])).length)"></iframe>
""";
    Path screens =
        TestFiles.write(
            root.resolve("screens.html"),
            IntStream.of(360, 600, 641, 768, 844, 1280)
                .mapToObj(frame::formatted)
                .collect(joining()));
    assertThat(
            Jsoup.parse(chromium(screens, "--allow-file-access-from-files", "--dump-dom")).title())
        .isEqualTo("0/0 0/0 0/0 0/0 0/0 0/0");

    assertThat(background(page, brokers + "-light")).isGreaterThan(240);
    assertThat(background(page, brokers + "-dark", "--blink-settings=preferredColorScheme=0"))
        .isLessThan(40);

    Path pdf = root.resolve("report.pdf");
    chromium(page, "--print-to-pdf=" + pdf);
    assertThat(Pattern.compile("/Type /Page\\b").matcher(TestFiles.read(pdf)).results().count())
        .isBetween(2L, 7L);
  }

  private int background(Path page, String name, String... flags) throws IOException {
    Path png =
        Files.createDirectories(Path.of("target/screenshots").toAbsolutePath())
            .resolve(name + ".png");
    chromium(
        page,
        Stream.concat(Stream.of(flags), Stream.of("--window-size=1100,3200", "--screenshot=" + png))
            .toArray(String[]::new));
    return new Color(ImageIO.read(png.toFile()).getRGB(2, 2)).getGreen();
  }

  private String chromium(Path page, String... flags) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Tool.words(
                    "chromium --headless --disable-gpu --disable-quic --no-first-run"
                        + " --disable-background-networking --disable-component-update"
                        + " --disable-sync %s %s",
                    "--host-resolver-rules=MAP * ~NOTFOUND",
                    "--user-data-dir=" + root.resolve("profile"))));
    // It does not start as root with its sandbox.
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.addAll(List.of(flags));
    command.add(page.toUri().toString());
    return CommandResult.of(new ProcessBuilder(command)).expect(0).out();
  }
}
