package kafkarf.lab;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.cli.Main;
import kafkarf.cli.view.Terminal;
import picocli.CommandLine;

/** The commands that kafka-rf prints for somebody to type. */
public final class Advised {
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?m)(?:^ +(?:\\$ )?|: +)(kafka-(?:rf [a-z]+ |[a-z-]+\\.sh --bootstrap-server ).*)$");
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|[^\\s'])+");

  /** Kept, because building one takes longer than most commands on the simulator. */
  private static CommandLine parser;

  private Advised() {}

  public static List<String> in(String output) {
    return COMMAND.matcher(output).results().map(found -> found.group(1)).distinct().toList();
  }

  /** The first block of commands in a plan's STOCK-TOOLS.md that has these words. */
  public static String block(Path plan, String words) {
    return Pattern.compile("(?s)```sh\n(.*?)\n```")
        .matcher(TestFiles.read(plan.resolve("STOCK-TOOLS.md")))
        .results()
        .map(found -> found.group(1))
        .filter(commands -> commands.contains(words))
        .findFirst()
        .orElseThrow();
  }

  /** As a shell would split it. */
  public static String[] words(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group().replace("'", ""))
        .toArray(String[]::new);
  }

  /**
   * Throws if a kafka-rf command in a result, be it text or JSON, is not one that kafka-rf takes.
   */
  static synchronized void requireAllParse(String result, Terminal terminal) {
    parser = parser == null ? Main.commandLine(terminal) : parser;
    Stream<String> inJson =
        Pattern.compile("\"(kafka-rf [a-z]+ [^\"\\\\]*)\"")
            .matcher(result)
            .results()
            .map(found -> found.group(1));
    Stream<String> all = result.startsWith("{") ? inJson : in(result).stream();
    all.flatMap(line -> Stream.of(line.split(" && ")))
        .filter(line -> line.startsWith("kafka-rf "))
        .map(Advised::words)
        .forEach(words -> parser.parseArgs(Arrays.copyOfRange(words, 1, words.length)));
  }
}
