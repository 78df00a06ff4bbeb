package kafkarf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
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

  private static String zsh(CommandLine commands) throws IOException {
    StringBuilder names = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    for (CommandLine command : commands.getSubcommands().values()) {
      CommandLine.Model.CommandSpec spec = command.getCommandSpec();
      names.append(' ').append(Words.shell(spec.name() + ":" + spec.usageMessage().header()[0]));
      StringJoiner words =
          new StringJoiner(" \\\n    ", "  " + spec.name() + ") ", " ;;\n").add("_arguments");
      spec.options().forEach(option -> words.add(Words.shell(specification(option))));
      cases.append(spec.positionalParameters().isEmpty() ? words : words.add("'1:plan:_files'"));
    }
    try (InputStream template = Completion.class.getResourceAsStream("completion.zsh")) {
      return new String(template.readAllBytes(), UTF_8).formatted(names, cases);
    }
  }

  private static String specification(OptionSpec option) {
    String label = option.paramLabel();
    String choices = label.matches("[a-z|]+") ? "(" + label.replace('|', ' ') + ")" : " ";
    String values = label.matches("(FILE|DIR|PLAN).*") ? "_files" : choices;
    String name = (option.isMultiValue() ? "*" : "") + option.longestName();
    String help = option.description()[0].replaceAll("[\\[\\]:]", "");
    return name + "[" + help + "]" + (option.arity().max() == 0 ? "" : ":value:" + values);
  }
}
