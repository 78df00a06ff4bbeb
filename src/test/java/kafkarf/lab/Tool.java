package kafkarf.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.cli.Main;
import kafkarf.cli.command.Backend;
import kafkarf.cli.view.Terminal;

/**
 * Runs kafka-rf. Arguments are given as a line that is split at spaces, with each {@code %s}
 * standing for one whole value.
 */
public final class Tool {
  /** The build sets it, so that no test touches the user's own records. */
  public static final Path STATE =
      Path.of(
          requireNonNull(
              System.getenv("KAFKA_RF_STATE_DIR"), "set KAFKA_RF_STATE_DIR to a scratch folder"));

  private Tool() {}

  public static String[] words(String line, Object... values) {
    Iterator<Object> next = List.of(values).iterator();
    return Arrays.stream(line.strip().split(" +", -1))
        .map(word -> word.equals("%s") ? next.next().toString() : word)
        .toArray(String[]::new);
  }

  /** In this process, with nothing on stdin and no terminal. */
  public static CommandResult run(String line, Object... values) {
    return runWith("", false, words(line, values));
  }

  /**
   * On a terminal. Something happens while the question is on the screen, and the answer is yes.
   */
  public static CommandResult runConfirming(Runnable meanwhile, String... args) {
    return runWith(answer("y", meanwhile), true, args);
  }

  public static CommandResult runWith(String stdin, boolean terminal, String... args) {
    return runWith(new ByteArrayInputStream(stdin.getBytes(UTF_8)), terminal, args);
  }

  /** Against a simulator. */
  public static CommandResult runOn(Backend backend, String... args) {
    return runWith(backend, InputStream.nullInputStream(), false, args);
  }

  /** Against a simulator, on a terminal where this is typed. */
  public static CommandResult runTyping(Backend backend, InputStream typed, String... args) {
    return runWith(backend, typed, true, args);
  }

  /** Something happens while the question is on the screen, and then it is answered. */
  public static InputStream answer(String answer, Runnable meanwhile) {
    return new ByteArrayInputStream((answer + "\n").getBytes(UTF_8)) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int length) {
        meanwhile.run();
        return super.read(buffer, offset, length);
      }
    };
  }

  private static CommandResult runWith(InputStream stdin, boolean terminal, String... args) {
    return runWith(Backend.REAL, stdin, terminal, args);
  }

  private static CommandResult runWith(
      Backend backend, InputStream stdin, boolean terminal, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal streams =
        new Terminal(
            stdin, new PrintWriter(out), new PrintWriter(err), terminal, terminal ? 100 : 0, true);
    int exit = Main.run(streams, backend, args);
    // Tests on real brokers type the advice that they are about.
    if (!backend.equals(Backend.REAL)
        || List.of(args).contains("--describe")
        || List.of(args).contains("--snapshot")) {
      Advised.requireAllParse(out.toString(), streams);
    }
    return new CommandResult(exit, out.toString(), err.toString());
  }

  /** As a process of its own. */
  public static ChildProcess start(String line, Object... values) {
    return new ChildProcess(
        new ProcessBuilder(
            Jvm.command(Jvm.OWN_CLASS_PATH, Main.class.getName(), words(line, values))));
  }

  /** The lists in a reassignment file, read without the code under test. */
  public static SortedMap<String, List<Integer>> lists(Path file) {
    SortedMap<String, List<Integer>> lists = new TreeMap<>();
    for (JsonNode entry : CommandResult.parse(TestFiles.read(file)).get("partitions")) {
      List<Integer> replicas = new ArrayList<>();
      entry.get("replicas").forEach(id -> replicas.add(id.intValue()));
      lists.put(entry.get("topic").asText() + "-" + entry.get("partition"), replicas);
    }
    return lists;
  }
}
