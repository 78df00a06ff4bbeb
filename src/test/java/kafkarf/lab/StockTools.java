package kafkarf.lab;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import kafkarf.message.Words;

/** Kafka's own command-line tools. */
public final class StockTools {
  private static final Map<String, String> MAIN_CLASSES =
      Map.of(
          "kafka-reassign-partitions.sh",
          "org.apache.kafka.tools.reassign.ReassignPartitionsCommand",
          "kafka-topics.sh",
          "org.apache.kafka.tools.TopicCommand",
          "kafka-leader-election.sh",
          "org.apache.kafka.tools.LeaderElectionCommand",
          "kafka-features.sh",
          "org.apache.kafka.tools.FeatureCommand",
          "kafka-log-dirs.sh",
          "org.apache.kafka.tools.LogDirsCommand",
          "kafka-configs.sh",
          "org.apache.kafka.tools.ConfigCommand");

  private StockTools() {}

  /**
   * Runs a line such as {@code kafka-topics.sh --describe} against a cluster, and returns its
   * stdout.
   */
  public static String run(String bootstrap, String line, Object... values) {
    String[] words =
        Tool.words(line.replaceFirst(" ", " --bootstrap-server " + bootstrap + " "), values);
    return CommandResult.of(
            new ProcessBuilder(
                Jvm.command(
                    Jvm.OWN_CLASS_PATH,
                    MAIN_CLASSES.get(words[0]),
                    Arrays.copyOfRange(words, 1, words.length))))
        .expect(0)
        .out();
  }

  /** Writes each tool as a script into a folder, to be put on PATH. */
  public static Path install(Path bin) {
    MAIN_CLASSES.forEach((name, mainClass) -> script(bin, name, mainClass));
    return bin;
  }

  public static void script(Path bin, String name, String mainClass) {
    String command =
        Jvm.command(Jvm.OWN_CLASS_PATH, mainClass).stream().map(Words::shell).collect(joining(" "));
    assertThat(
            TestFiles.write(bin.resolve(name), "#!/bin/sh\nexec " + command + " \"$@\"\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
  }
}
