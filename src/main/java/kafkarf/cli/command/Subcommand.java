package kafkarf.cli.command;

import java.util.concurrent.Callable;
import kafkarf.cli.view.Terminal;
import kafkarf.message.Notice;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The base class of every command, with its terminal and the options for format, verbosity and
 * help.
 */
@Command(
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footerHeading = "%nExamples:%n",
    synopsisHeading = "%nUsage: ")
public abstract class Subcommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  final Terminal terminal;
  final Backend backend;

  @Option(
      names = "--format",
      paramLabel = "text|json",
      description = "How to print the result. Default: text.")
  private Format format = Format.TEXT;

  @Option(names = "--verbose", description = "Show the Kafka client's log, and stack traces.")
  public boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  Subcommand(Terminal terminal, Backend backend) {
    this.terminal = terminal;
    this.backend = backend;
  }

  public final boolean json() {
    return format == Format.JSON;
  }

  final void warn(Notice warning) {
    terminal.warn(warning);
  }
}
