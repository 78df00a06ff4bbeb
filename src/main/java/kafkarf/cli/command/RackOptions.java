package kafkarf.cli.command;

import picocli.CommandLine.Option;

/** Whether racks count. */
public final class RackOptions {
  @Option(names = "--disable-rack-aware", description = "Ignore racks.")
  public boolean disabled;
}
