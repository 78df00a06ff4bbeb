package kafkarf.cli;

import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import kafkarf.cli.command.Exit;
import kafkarf.cli.command.Subcommand;
import kafkarf.cli.view.Terminal;
import kafkarf.message.ExplainedException;
import kafkarf.message.Words;
import kafkarf.plan.SimilarNames;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * Reports every failure of a command: prints what is wrong and what to do, and chooses the exit
 * code.
 */
record ErrorHandler(Terminal terminal)
    implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
  private static final int SHOWN_PER_GUARD = 8;

  record ErrorEvent(Object error) {}

  record ErrorJson(int exitCode, String message, String cure) {}

  record RefusalJson(int exitCode, String message, String cure, List<ViolationJson> violations) {}

  record ViolationJson(Guard guard, String subject, String message, boolean liftable) {
    static ViolationJson of(Violation v) {
      return new ViolationJson(
          v.guard(), v.subject().toString(), v.toString(), v.guard().liftable());
    }
  }

  static int outOfMemory(Terminal terminal) {
    terminal.toStderr(
        List.of(
            "error: Java ran out of memory.",
            "Give it more, as in: KAFKA_RF_OPTS=-Xmx4g kafka-rf ..."));
    return Exit.FAILED;
  }

  /**
   * Reports that the locale cannot decode an argument or the current folder's name, and returns the
   * exit code. Going on would mix up different names, or write to a folder of another name.
   */
  static int undecodable(Terminal terminal) {
    terminal.toStderr(
        List.of(
            "error: an argument or the current folder's name has characters that this locale cannot"
                + " read.",
            "Set a UTF-8 locale, as in: LC_ALL=C.UTF-8 kafka-rf ..."));
    return Exit.BAD_INPUT;
  }

  @Override
  public int handleParseException(ParameterException e, String[] args) {
    CommandLine command = e.getCommandLine();
    String problem = String.valueOf(e.getMessage());
    String cure = "Run '" + command.getCommandSpec().qualifiedName() + " --help' for the options.";
    // A mistyped option that is required would otherwise be reported as missing.
    List<String> unmatched =
        e instanceof CommandLine.MissingParameterException
            ? command.getUnmatchedArguments()
            : List.of();
    if (e instanceof CommandLine.UnmatchedArgumentException stray) {
      unmatched = stray.getUnmatched();
    }
    if (!unmatched.isEmpty()) {
      // Repeat only the first word, up to any '=': a password may follow a mistyped
      // --command-property.
      String typed = unmatched.get(0).split("=", 2)[0];
      boolean flag = typed.startsWith("-");
      String kind = flag ? "option" : "command";
      Map<String, ?> known =
          flag ? command.getCommandSpec().optionsMap() : command.getSubcommands();
      List<String> near = SimilarNames.of(typed, List.copyOf(known.keySet()));
      problem =
          flag || command.getParent() == null
              ? "unknown " + kind + " " + Words.quote(typed) + "."
              : "there is an argument too many. If a value has spaces in it, quote it.";
      String ours = StockFlags.cureFor(unmatched);
      if (ours != null) {
        cure = ours;
      } else if (!near.isEmpty()) {
        cure = "Did you mean " + String.join(" or ", near) + "?";
      }
    } else if (e instanceof CommandLine.MissingParameterException) {
      problem = problem.replaceFirst("(?s) but found '.*", "");
    }
    // Parsing has failed, so look for --format json here, ignoring case as the parser would.
    boolean json = (" " + String.join(" ", args) + " ").matches("(?is).* --format[= ]json .*");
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
      return refuse(command.json(), refused.violations(), refused.cures());
    }
    boolean json = command.json();
    if (e instanceof ExplainedException explained) {
      return report(json, Exit.of(e), explained.problem(), explained.cure());
    }
    if (e instanceof InvalidPathException) {
      String cure = "Use a UTF-8 locale, or a plainer name.";
      return report(json, Exit.BAD_INPUT, "a path cannot be used: " + e.getMessage(), cure);
    }
    String cure = "This is a bug. Run it again with --verbose, and report the stack trace.";
    return report(json, Exit.FAILED, "kafka-rf failed unexpectedly: " + e, cure);
  }

  private int report(boolean json, int exit, String problem, String cure) {
    terminal.toStderr(List.of("error: " + problem, cure));
    if (json) {
      printJson(new ErrorJson(exit, problem, cure));
    }
    return exit;
  }

  private int refuse(boolean json, List<Violation> violations, Map<Guard, String> cures) {
    for (List<Violation> cases : Violation.byGuard(violations).values()) {
      Guard guard = cases.get(0).guard();
      terminal.toStderr("error: refused by the " + guard.id() + " guard:");
      cases.stream().limit(SHOWN_PER_GUARD).forEach(v -> terminal.toStderr("  " + v));
      if (cases.size() > SHOWN_PER_GUARD) {
        terminal.toStderr(Terminal.omitted(Words.number(cases.size() - SHOWN_PER_GUARD) + " more"));
      }
      String lift =
          guard.liftable()
              ? " To go ahead anyway: --allow " + guard.id()
              : " This guard cannot be lifted.";
      String cure = cures.get(guard);
      terminal.toStderr(cure != null ? List.of(cure) : terminal.wrap(guard.cure() + lift, ""));
      if (cure != null && guard.liftable()) {
        terminal.toStderr(lift.strip());
      }
    }
    terminal.toStderr("Nothing was changed.");
    if (json) {
      Guard first = violations.get(0).guard();
      String advice = cures.getOrDefault(first, first.cure());
      List<ViolationJson> cases = violations.stream().map(ViolationJson::of).toList();
      printJson(new RefusalJson(Exit.REFUSED, "refused by a guard", advice, cases));
    }
    return Exit.REFUSED;
  }

  /** Prints an error as JSON on one line, so that it also fits into a stream of events. */
  private void printJson(Object error) {
    terminal.event("error", new ErrorEvent(error));
  }
}
