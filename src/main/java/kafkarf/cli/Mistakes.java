package kafkarf.cli;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kafkarf.cli.command.ConnectionOptions;
import kafkarf.cli.command.PlanOptions;
import kafkarf.cli.view.CommandText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * Turns a command line in the manner of Kafka's own scripts, or of kcat, into the kafka-rf command
 * that does the same.
 */
final class Mistakes {
  private static final String FILE = "--reassignment-json-file";
  private static final String ZOOKEEPER = "--zookeeper";
  private static final String PROPERTY = "--command-property";

  /** The stock tool's actions, each with the command that does it. */
  private static final Map<String, String> ACTIONS =
      Map.ofEntries(
          Map.entry("--execute", "execute"),
          Map.entry("--verify", "status"),
          Map.entry("--list", "status"),
          Map.entry("--generate", "plan"),
          Map.entry("--cancel", "cancel"),
          Map.entry("--cancel-all", "cancel"));

  /** Its flags that are not needed here. */
  private static final Set<String> NEEDLESS = Set.of("--additional", "--preserve-throttles");

  private static final Map<String, String> RENAMED =
      Map.ofEntries(
          Map.entry("-b", "--bootstrap-server"),
          Map.entry("--bootstrap-servers", "--bootstrap-server"),
          Map.entry(ZOOKEEPER, "--bootstrap-server"),
          Map.entry("-t", "--topic"),
          Map.entry("--topics", "--topic"),
          Map.entry("--replicas", "--rf"),
          Map.entry("--min-isr", "--set-min-isr"),
          Map.entry("--cancel-all", "--all"));

  private Mistakes() {}

  /** Null if it cannot be told. Nothing is repeated that could be a secret. */
  static @Nullable CommandText meant(List<String> args, CommandLine parser) {
    List<String> typed =
        args.stream()
            .flatMap(arg -> arg.startsWith("--") ? Stream.of(arg.split("=", 2)) : Stream.of(arg))
            .toList();
    // The command may come after the flags, as it can for kubectl.
    String given =
        typed.stream()
            .limit(Collections.disjoint(typed, ACTIONS.keySet()) ? typed.size() : 1)
            .filter(parser.getSubcommands()::containsKey)
            .findFirst()
            .orElse("");

    String name = commandFor(typed, given);
    if (name.isEmpty() || args.stream().anyMatch(arg -> arg.contains("@"))) {
      return null;
    }
    CommandLine.Model.CommandSpec target =
        requireNonNull(parser.getSubcommands().get(name)).getCommandSpec();
    List<String> words = new ArrayList<>(List.of(name));
    List<String> rest = new ArrayList<>(typed);
    rest.remove(given);
    String lastFlag = "";
    for (Iterator<String> next = rest.iterator(); next.hasNext(); ) {
      String word = next.next();
      String flag = target.optionsMap().containsKey(word) ? word : RENAMED.getOrDefault(word, word);
      CommandLine.Model.OptionSpec option = target.optionsMap().get(flag);
      if (word.equals(FILE) && next.hasNext()) {
        words.add(1, next.next());
      } else if (option != null) {
        words.add(flag);
        if (option.arity().max() > 0 && next.hasNext()) {
          String value = next.next();
          words.add(
              word.equals(ZOOKEEPER)
                  ? "HOST:PORT"
                  : flag.equals(PROPERTY) ? ConnectionOptions.shown(value) : value);
        }
        lastFlag = flag;
      } else if (word.startsWith("-") || lastFlag.equals(PROPERTY)) {
        if (!ACTIONS.containsKey(word) && !NEEDLESS.contains(word)) {
          return null;
        }
      } else if (!target.positionalParameters().isEmpty()) {
        words.add(1, word);
      } else if (word.matches("\\d")) {
        words.addAll(List.of("--rf", word));
      } else if (lastFlag.isEmpty()
          || lastFlag.equals("--topic")
          || Collections.disjoint(typed, List.of("--topic", "--all-topics"))) {
        words.addAll(List.of("--topic", word));
      } else {
        return null;
      }
    }
    if (words.equals(typed)) {
      return null;
    }
    if (target.optionsMap().containsKey("--rf")
        && Collections.disjoint(words, PlanOptions.CHANGES)) {
      words.addAll(List.of("--rf", "3"));
    }
    try {
      parser.parseArgs(words.toArray(String[]::new));
      return CommandText.of("kafka-rf").with(words);
    } catch (CommandLine.ParameterException stillWrong) {
      return null;
    }
  }

  private static String commandFor(List<String> typed, String given) {
    boolean plans = Set.of("", "plan", "apply").contains(given);
    String action =
        typed.stream().filter(ACTIONS::containsKey).findFirst().map(ACTIONS::get).orElse(given);
    if (typed.contains(FILE)) {
      return plans && action.equals(given) ? "execute" : action;
    }
    return plans && action.equals("execute") ? "apply" : action;
  }
}
