package kafkarf.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  /** The defaults of kafka-run-class.sh, without its JMX agent. */
  private static final List<String> SHIPPED_OPTIONS =
      List.of(
          "-Xmx256M",
          "-XX:+UseG1GC",
          "-XX:MaxGCPauseMillis=20",
          "-XX:InitiatingHeapOccupancyPercent=35",
          "-XX:+ExplicitGCInvokesConcurrent",
          "-XX:MaxInlineLevel=15");

  private StockTools() {}

  /**
   * Runs a line such as {@code kafka-topics.sh --describe} against a cluster, and returns its
   * stdout.
   */
  public static String run(String bootstrap, String line, Object... values) {
    String[] words = words(bootstrap, line, values);
    return CommandResult.of(
            new ProcessBuilder(
                Jvm.command(
                    Jvm.OWN_CLASS_PATH,
                    MAIN_CLASSES.get(words[0]),
                    Arrays.copyOfRange(words, 1, words.length))))
        .expect(0)
        .out();
  }

  /**
   * Like {@link #run}, but with the Java options of Kafka's own scripts, and not those that make
   * the tests quick. This is the one to time.
   */
  public static String runAsShipped(String bootstrap, String line, Object... values) {
    return CommandResult.of(asShipped(bootstrap, line, values)).expect(0).out();
  }

  public static ProcessBuilder asShipped(String bootstrap, String line, Object... values) {
    String[] words = words(bootstrap, line, values);
    List<String> command = new ArrayList<>(List.of(Jvm.JAVA));
    command.addAll(SHIPPED_OPTIONS);
    command.addAll(List.of("-cp", Jvm.OWN_CLASS_PATH, MAIN_CLASSES.get(words[0])));
    command.addAll(List.of(words).subList(1, words.length));
    return new ProcessBuilder(command);
  }

  private static String[] words(String bootstrap, String line, Object... values) {
    return Tool.words(line.replaceFirst(" ", " --bootstrap-server " + bootstrap + " "), values);
  }

  /** Has a tool's own options class read some arguments. It throws at an unknown one. */
  public static void parse(String optionsClass, String[] args) {
    try {
      var constructor =
          Class.forName("org.apache.kafka.tools." + optionsClass)
              .getDeclaredConstructor(String[].class);
      constructor.setAccessible(true);
      constructor.newInstance((Object) args);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(String.join(" ", args), e);
    }
  }

  /**
   * The lists that kafka-reassign-partitions.sh --execute would submit for a file, or null if it
   * rejects it.
   */
  public static Map<?, ?> listsIn(byte[] file) {
    try {
      var parser =
          Class.forName(MAIN_CLASSES.get("kafka-reassign-partitions.sh"))
              .getDeclaredMethod("parseExecuteAssignmentArgs", String.class);
      parser.setAccessible(true);
      return (Map<?, ?>) ((Map.Entry<?, ?>) parser.invoke(null, new String(file, UTF_8))).getKey();
    } catch (java.lang.reflect.InvocationTargetException rejected) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the stock tool's parser has moved", e);
    }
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
