package kafkarf.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import kafkarf.format.Json;
import kafkarf.model.ExplainedException;
import kafkarf.model.Guard;
import kafkarf.model.InputException;
import kafkarf.model.RefusedException;
import kafkarf.model.Violation;
import kafkarf.model.Words;
import kafkarf.plan.NearNames;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Turns every failure into a cause, a cure and an exit code. */
final class Errors
    implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
  private static final int SHOWN_PER_GUARD = 8;

  private final Terminal terminal;

  Errors(Terminal terminal) {
    this.terminal = terminal;
  }

  static int outOfMemory(Terminal terminal) {
    terminal.note(
        List.of(
            "error: Java ran out of memory.",
            "Give it more, as in: KAFKA_RF_OPTS=-Xmx4g kafka-rf ..."));
    return Exit.FAILED;
  }

  @Override
  public int handleParseException(ParameterException e, String[] args) {
    CommandLine command = e.getCommandLine();
    String problem = String.valueOf(e.getMessage());
    String cure = "Run '" + command.getCommandSpec().qualifiedName() + " --help' for the options.";
    // A mistyped option that is required would otherwise be reported as missing.
    List<String> unmatched =
        e instanceof CommandLine.UnmatchedArgumentException stray
            ? stray.getUnmatched()
            : e instanceof CommandLine.MissingParameterException
                ? command.getUnmatchedArguments()
                : List.of();
    if (!unmatched.isEmpty()) {
      // Only the first word, up to any '=': what follows a mistyped --command-property may be a
      // password.
      String typed = unmatched.get(0).split("=", 2)[0];
      boolean flag = typed.startsWith("-");
      List<String> near =
          NearNames.of(
              typed,
              flag
                  ? List.copyOf(command.getCommandSpec().optionsMap().keySet())
                  : List.copyOf(command.getSubcommands().keySet()));
      problem =
          flag
              ? "unknown option " + Words.quote(typed) + "."
              : command.getParent() == null
                  ? "unknown command " + Words.quote(typed) + "."
                  : "there is an argument too many. If a value has spaces in it, quote it.";
      cure = near.isEmpty() ? cure : "Did you mean " + String.join(" or ", near) + "?";
    } else if (e instanceof CommandLine.MissingParameterException) {
      problem = problem.replaceFirst("(?s) but found '.*", "");
    }
    boolean json =
        List.of(args).contains("--format=json")
            || Collections.indexOfSubList(List.of(args), List.of("--format", "json")) >= 0;
    return report(
        json,
        Exit.BAD_INPUT,
        Character.toLowerCase(problem.charAt(0)) + problem.substring(1),
        cure);
  }

  @Override
  public int handleExecutionException(
      Exception e, CommandLine commandLine, CommandLine.ParseResult parsed) {
    Subcommand command = commandLine.getCommand();
    if (command.verbose) {
      e.printStackTrace(terminal.err());
    }
    if (e instanceof RefusedException refused) {
      return refuse(command.json(), refused.violations(), refused.cure());
    }
    if (e instanceof ExplainedException explained) {
      return report(
          command.json(),
          e instanceof InputException ? Exit.BAD_INPUT : Exit.FAILED,
          explained.problem(),
          explained.cure());
    }
    if (e instanceof InvalidPathException) {
      return report(
          command.json(),
          Exit.BAD_INPUT,
          "a path cannot be used: " + e.getMessage(),
          "Use a UTF-8 locale, or a plainer name.");
    }
    return report(
        command.json(),
        Exit.FAILED,
        "kafka-rf failed unexpectedly: " + e,
        "This is a bug. Run it again with --verbose, and report the stack trace.");
  }

  private int report(boolean json, int exit, String problem, String cure) {
    terminal.note(List.of("error: " + problem, cure));
    if (json) {
      printJson(Json.object("exit_code", exit, "message", problem, "cure", cure));
    }
    return exit;
  }

  private int refuse(boolean json, List<Violation> violations, @Nullable String cure) {
    Map<Guard, List<String>> byGuard = new EnumMap<>(Guard.class);
    violations.forEach(
        v -> byGuard.computeIfAbsent(v.guard(), guard -> new ArrayList<>()).add(v.sentence()));
    byGuard.forEach(
        (guard, sentences) -> {
          terminal.note("error: refused by the " + Words.name(guard) + " guard:");
          sentences.stream()
              .limit(SHOWN_PER_GUARD)
              .forEach(sentence -> terminal.note("  " + sentence));
          if (sentences.size() > SHOWN_PER_GUARD) {
            terminal.note(
                Terminal.omitted(Words.number(sentences.size() - SHOWN_PER_GUARD) + " more"));
          }
          terminal.note(
              cure != null
                  ? List.of(cure)
                  : terminal.wrap(
                      guard.cure()
                          + (guard.liftable()
                              ? " To go ahead anyway: --allow " + Words.name(guard)
                              : " This guard cannot be lifted."),
                      ""));
        });
    terminal.note("Nothing was changed.");
    if (json) {
      printJson(
          Json.object(
              "exit_code",
              Exit.REFUSED,
              "message",
              "refused by a guard",
              "cure",
              requireNonNullElse(cure, violations.get(0).guard().cure()),
              "violations",
              Json.each(
                  violations,
                  v ->
                      Json.object(
                          "guard",
                          v.guard(),
                          "subject",
                          v.subject(),
                          "message",
                          v.sentence(),
                          "liftable",
                          v.guard().liftable()))));
    }
    return Exit.REFUSED;
  }

  /** On one line, so that it also fits into a stream of events. */
  private void printJson(Object error) {
    terminal.event(Json.object("event", "error", "error", error));
  }
}
