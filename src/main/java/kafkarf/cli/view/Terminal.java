package kafkarf.cli.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import kafkarf.format.Json;
import kafkarf.format.NoticesJson;
import kafkarf.message.ExplainedException;
import kafkarf.message.Notice;
import kafkarf.message.Words;

/**
 * Prints to the standard streams, and asks questions. Results go to stdout; progress and warnings
 * go to stderr.
 *
 * @param canAsk whether a person can answer a question
 * @param columns the width of the screen that stderr is on, or 0 if it is not on one
 * @param unicode whether the locale can show block characters
 * @param unreported the warnings that have been printed, and that no JSON has carried yet
 */
public record Terminal(
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    boolean canAsk,
    int columns,
    boolean unicode,
    List<Notice> unreported) {
  private static final int USUAL_COLUMNS = 80;
  private static final int WIDEST_PROSE = 110;

  public Terminal(
      InputStream in,
      PrintWriter out,
      PrintWriter err,
      boolean canAsk,
      int columns,
      boolean unicode) {
    this(in, out, err, canAsk, columns, unicode, new ArrayList<>());
  }

  /**
   * The terminal of this process. The launcher passes in system properties what the shell knows
   * about the screen, because Java can only tell whether stdin and stdout are both terminals.
   */
  public static Terminal ofProcess() {
    String columns = System.getProperty("kafkarf.columns");
    boolean console = columns == null && hasConsole();
    return new Terminal(
        System.in,
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        console || Boolean.getBoolean("kafkarf.ask"),
        console ? USUAL_COLUMNS : Integer.getInteger("kafkarf.columns", 0),
        "UTF-8".equalsIgnoreCase(System.getProperty("native.encoding"))
            && !Boolean.getBoolean("kafkarf.ascii"));
  }

  @SuppressWarnings("SystemConsoleNull")
  private static boolean hasConsole() {
    try {
      // Java 22 to 24 have a console even in a pipe.
      return System.console() != null
          && (Runtime.version().feature() < 22
              || (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(System.console()));
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, UTF_8);
  }

  /**
   * Prints lines of a result. Control characters in them are made harmless, so that the terminal
   * does not act on them.
   */
  public void toStdout(List<String> lines) {
    print(out, lines);
  }

  public void toStdout(String line) {
    print(out, List.of(line));
  }

  /** Prints a command's result as JSON, with every warning that the command has printed. */
  public void json(Object document) {
    document(Json.document(withWarnings(document)));
  }

  private record WithWarnings(@JsonUnwrapped Object fields, @JsonUnwrapped NoticesJson warnings) {}

  /**
   * Wraps a record for JSON output, adding the warnings that no JSON has carried yet. Those
   * warnings then count as reported.
   */
  Object withWarnings(Object fields) {
    Object both = withWarnings(fields, unreported);
    unreported.clear();
    return both;
  }

  static Object withWarnings(Object fields, List<Notice> warnings) {
    return new WithWarnings(fields, NoticesJson.of(warnings));
  }

  /** Prints a document for a program to read, and throws if stdout did not take all of it. */
  public void document(String text) {
    out.print(text);
    if (out.checkError()) {
      throw new ExplainedException(
          "cannot write to standard output.",
          "Check that its disk has room, or that its reader is still there.",
          null);
    }
  }

  private record EventLine(String time, String event, @JsonUnwrapped Object fields) {}

  /**
   * Prints one line of a stream of JSON events: the time, the event's name, the fields of a record,
   * and any warnings since the event before.
   */
  public void event(String name, Object fields) {
    out.print(
        Json.line(
            new EventLine(
                timestamp(), name, unreported.isEmpty() ? fields : withWarnings(fields))));
    out.flush();
  }

  /** The line that ends a list which was cut short. */
  public static String omitted(String rest) {
    return "  and " + rest + "; --format json lists them all";
  }

  public static String timestamp() {
    return Instant.now().truncatedTo(java.time.temporal.ChronoUnit.SECONDS).toString();
  }

  /** Asks a question on stderr, and returns the line that is typed; empty at the end of input. */
  public String ask(String question) {
    err.print(question);
    err.flush();
    try {
      return Objects.requireNonNullElse(
              new BufferedReader(new InputStreamReader(in, UTF_8)).readLine(), "")
          .strip();
    } catch (IOException e) {
      return "";
    }
  }

  public void toStderr(List<String> lines) {
    print(err, lines);
  }

  public void toStderr(String line) {
    print(err, List.of(line));
  }

  public void warn(Collection<Notice> warnings) {
    warnings.forEach(this::warn);
  }

  public void warn(Notice warning) {
    unreported.add(warning);
    toStderr(wrap("warning: " + warning.text(), "  "));
  }

  /** Prints a warning on one line. Its cure is left out if the screen is too narrow for both. */
  void warnBriefly(Notice warning) {
    unreported.add(warning);
    String whole = "warning: " + warning.text();
    toStderr(columns == 0 || whole.length() < columns ? whole : "warning: " + warning.fact());
  }

  /** Breaks prose at spaces to fit the screen. In a pipe it stays on one line, for grep. */
  public List<String> wrap(String text, String indent) {
    List<String> lines = new ArrayList<>();
    String rest = text;
    int width = Math.min(columns, WIDEST_PROSE) - 1;
    for (int cut = rest.lastIndexOf(' ', width);
        columns > 0 && rest.length() > width && cut > indent.length() + 10;
        cut = rest.lastIndexOf(' ', width)) {
      lines.add(rest.substring(0, cut));
      rest = indent + rest.substring(cut + 1);
    }
    lines.add(rest);
    return lines;
  }

  /**
   * A bar of {@code width} cells: solid up to one value, shaded up to another, on a scale up to
   * {@code full}.
   */
  public String bar(double solid, double shaded, double full, int width) {
    int first = full <= 0 ? 0 : (int) Math.round(width * Math.min(1, Math.max(0, solid) / full));
    int second = full <= 0 ? 0 : (int) Math.round(width * Math.min(1, shaded / full));
    return (unicode ? "\u2588" : "#").repeat(first)
        + (unicode ? "\u2591" : ".").repeat(Math.max(0, second - first));
  }

  private static void print(PrintWriter stream, List<String> lines) {
    lines.forEach(line -> stream.print(Words.printable(line).stripTrailing() + "\n"));
    stream.flush();
  }
}
