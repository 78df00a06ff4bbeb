package kafkarf.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kafkarf.cli.view.Terminal;
import kafkarf.message.Words;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the completion scripts for bash and zsh. The build runs it. */
public final class Completion {
  private Completion() {}

  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[0]));
    CommandLine commands = Main.commandLine(Terminal.ofProcess());
    Files.writeString(folder.resolve("kafka-rf.bash"), AutoComplete.bash("kafka-rf", commands));
    Files.writeString(folder.resolve("_kafka-rf"), zsh(commands));
  }

  private static String zsh(CommandLine commands) {
    StringBuilder names = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    commands
        .getSubcommands()
        .forEach(
            (name, command) -> {
              names
                  .append(' ')
                  .append(
                      Words.shell(
                          name + ":" + command.getCommandSpec().usageMessage().header()[0]));
              cases.append("  ").append(name).append(") _arguments");
              command
                  .getCommandSpec()
                  .options()
                  .forEach(
                      option ->
                          cases.append(" \\\n    ").append(Words.shell(specification(option))));
              cases
                  .append(
                      command.getCommandSpec().positionalParameters().isEmpty()
                          ? ""
                          : " \\\n    '1:plan:_files'")
                  .append(" ;;\n");
            });
    return "#compdef kafka-rf\n\nif (( CURRENT == 2 )); then\n  local -a subcommands=("
        + names
        + ")\n  _describe command subcommands\n  return\nfi\n"
        + "shift words\n(( CURRENT-- ))\ncase $words[1] in\n"
        + cases
        + "esac\n";
  }

  private static String specification(OptionSpec option) {
    String label = option.paramLabel();
    String choices = label.matches("[a-z|]+") ? "(" + label.replace('|', ' ') + ")" : " ";
    String values = label.matches("(FILE|DIR|PLAN).*") ? "_files" : choices;
    return (option.isMultiValue() ? "*" : "")
        + option.longestName()
        + "["
        + option.description()[0].replaceAll("[\\[\\]:]", "")
        + "]"
        + (option.arity().max() == 0 ? "" : ":value:" + values);
  }
}
