package kafkarf.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import kafkarf.cli.command.AdjustCommand;
import kafkarf.cli.command.ApplyCommand;
import kafkarf.cli.command.AuditCommand;
import kafkarf.cli.command.Backend;
import kafkarf.cli.command.CancelCommand;
import kafkarf.cli.command.CheckCommand;
import kafkarf.cli.command.CleanupCommand;
import kafkarf.cli.command.ExecuteCommand;
import kafkarf.cli.command.Exit;
import kafkarf.cli.command.PauseCommand;
import kafkarf.cli.command.PlanCommand;
import kafkarf.cli.command.ReportCommand;
import kafkarf.cli.command.RollbackCommand;
import kafkarf.cli.command.SnapshotCommand;
import kafkarf.cli.command.StatusCommand;
import kafkarf.cli.command.Subcommand;
import kafkarf.cli.view.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of kafka-rf: parses the command line, and runs the command that it names. */
@Command(
    name = "kafka-rf",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    usageHelpWidth = 100,
    synopsisSubcommandLabel = "COMMAND",
    description = {
      "Raises or lowers the replication factor of Kafka topics: plans it, runs it, and undoes it.",
      "",
      "The usual path:",
      "  export KAFKA_RF_BOOTSTRAP_SERVER=kafka:9092",
      "  kafka-rf audit                           # what needs changing",
      "  kafka-rf apply --topic orders --rf 3     # shows the plan, asks, and runs it",
      "  kafka-rf status                          # what is going on",
      "  kafka-rf rollback plans/rf3-1a2b3c4d     # undoes it",
      ""
    },
    commandListHeading = "%nCommands:%n",
    footer = {
      "",
      "Exit codes: 0 done, 1 failed or fault found, 2 bad input, 3 refused by a guard, 4 not"
          + " finished.",
      "Run 'kafka-rf COMMAND --help' for a command's options and examples."
    })
public final class Main {
  private static final List<String> COMMANDS =
      List.of(
          "apply",
          "plan",
          "execute",
          "status",
          "adjust",
          "pause",
          "cancel",
          "rollback",
          "cleanup",
          "report",
          "check",
          "audit",
          "snapshot");

  private Main() {}

  public static void main(String[] args) {
    System.exit(run(Terminal.ofProcess(), args));
  }

  /** Runs one command and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    return run(terminal, Backend.REAL, args);
  }

  public static int run(Terminal terminal, Backend backend, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return run(
          terminal,
          backend,
          Stream.concat(Stream.of(args).skip(1).limit(1), Stream.of("--help"))
              .toArray(String[]::new));
    }
    // Setting up a command is much of the start-up time, so only the one asked for is built.
    boolean known = args.length > 0 && COMMANDS.contains(args[0]);
    CommandLine commandLine = commandLine(terminal, backend, known ? List.of(args[0]) : COMMANDS);
    try {
      if (args.length == 0) {
        commandLine.usage(terminal.err());
        return Exit.BAD_INPUT;
      }
      if (Stream.concat(Stream.of(args), Stream.of(System.getProperty("user.dir")))
          .anyMatch(text -> text.contains("\uFFFD"))) {
        return ErrorHandler.undecodable(terminal);
      }
      return commandLine.execute(args);
    } catch (OutOfMemoryError e) {
      return ErrorHandler.outOfMemory(terminal);
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
  }

  /**
   * Builds the command line with every command in it, for the completion scripts, the warm-up and
   * tests.
   */
  public static CommandLine commandLine(Terminal terminal) {
    return commandLine(terminal, Backend.REAL, COMMANDS);
  }

  private static CommandLine commandLine(Terminal terminal, Backend backend, List<String> names) {
    // These converters are looked up by reflection, and no option needs them.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    CommandLine commandLine = new CommandLine(new Main());
    names.forEach(name -> commandLine.addSubcommand(name, command(name, terminal, backend)));
    commandLine.getSubcommands().values().forEach(HelpGroups::install);
    ErrorHandler errors = new ErrorHandler(terminal);
    return commandLine
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(errors)
        .setExecutionExceptionHandler(errors);
  }

  private static Subcommand command(String name, Terminal terminal, Backend backend) {
    return switch (name) {
      case "apply" -> new ApplyCommand(terminal, backend);
      case "plan" -> new PlanCommand(terminal, backend);
      case "execute" -> new ExecuteCommand(terminal, backend);
      case "status" -> new StatusCommand(terminal, backend);
      case "adjust" -> new AdjustCommand(terminal, backend);
      case "pause" -> new PauseCommand(terminal, backend);
      case "cancel" -> new CancelCommand(terminal, backend);
      case "rollback" -> new RollbackCommand(terminal, backend);
      case "cleanup" -> new CleanupCommand(terminal, backend);
      case "report" -> new ReportCommand(terminal, backend);
      case "snapshot" -> new SnapshotCommand(terminal, backend);
      case "check" -> new CheckCommand(terminal, backend);
      case "audit" -> new AuditCommand(terminal, backend);
      default -> throw new IllegalArgumentException(name);
    };
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      Properties build = new Properties();
      try (InputStream in = Main.class.getResourceAsStream("/kafkarf/version.properties")) {
        build.load(in);
      }
      return new String[] {"kafka-rf " + build.getProperty("version")};
    }
  }
}
