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
      Map.of(
          "--execute",
          "execute",
          "--verify",
          "status",
          "--list",
          "status",
          "--generate",
          "plan",
          "--cancel",
          "cancel");

  private static final Map<String, String> RENAMED =
      Map.of(
          "-b",
          "--bootstrap-server",
          "--bootstrap-servers",
          "--bootstrap-server",
          ZOOKEEPER,
          "--bootstrap-server",
          "-t",
          "--topic",
          "--topics",
          "--topic",
          "--min-isr",
          "--set-min-isr");

  private Mistakes() {}

  /** Null if it cannot be told. Nothing is repeated that could be a secret. */
  static @Nullable CommandText meant(List<String> args, CommandLine parser) {
    List<String> typed =
        args.stream()
            .flatMap(arg -> arg.startsWith("--") ? Stream.of(arg.split("=", 2)) : Stream.of(arg))
            .toList();
    String given = parser.getSubcommands().containsKey(typed.get(0)) ? typed.get(0) : "";
    String name = commandFor(typed, given);
    if (name.isEmpty() || args.stream().anyMatch(arg -> arg.contains("@"))) {
      return null;
    }
    CommandLine.Model.CommandSpec target =
        requireNonNull(parser.getSubcommands().get(name)).getCommandSpec();
    List<String> words = new ArrayList<>(List.of(name));
    String lastFlag = "";
    for (Iterator<String> next = typed.subList(given.isEmpty() ? 0 : 1, typed.size()).iterator();
        next.hasNext(); ) {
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
      } else if (!word.startsWith("-")
          && !lastFlag.equals(PROPERTY)
          && !target.positionalParameters().isEmpty()) {
        words.add(1, word);
      } else if (!word.startsWith("-")
          && (lastFlag.isEmpty()
              || lastFlag.equals("--topic")
              || (!lastFlag.equals(PROPERTY)
                  && !typed.contains("--topic")
                  && !typed.contains("--all-topics")))) {
        words.addAll(List.of("--topic", word));
      } else if (!ACTIONS.containsKey(word)) {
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
