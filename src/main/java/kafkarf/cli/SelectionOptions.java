package kafkarf.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import kafkarf.format.AssignmentReader;
import kafkarf.format.Input;
import kafkarf.model.Words;
import kafkarf.plan.Selection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which topics a command works on. */
final class SelectionOptions {
  @Option(
      names = "--topic",
      order = 200,
      paramLabel = "T",
      description =
          "A topic or, if none has that name, a regular expression for the whole name. Repeats.")
  private List<String> topics = new ArrayList<>();

  @Option(names = "--all-topics", order = 201, description = "Every topic.")
  private boolean all;

  @Option(
      names = "--topics-to-move-json-file",
      order = 202,
      paramLabel = "FILE",
      description = "The topics named in a file of the stock tool's format.")
  private @Nullable Path file;

  @Option(
      names = "--exclude-topic",
      order = 203,
      paramLabel = "T",
      description = "Leave out a topic or pattern. Repeats.")
  private List<String> excluded = new ArrayList<>();

  @Option(
      names = "--exclude-internal",
      order = 204,
      description = "Leave out topics whose names start with __.")
  private boolean excludeInternal;

  @Option(
      names = "--current-rf",
      order = 205,
      paramLabel = "N",
      converter = Values.Positive.class,
      description = "Only partitions that have N replicas now.")
  private int currentRf;

  boolean given() {
    return all || !topics.isEmpty() || file != null;
  }

  /** The same selection for a plan command, without --current-rf. */
  String asFlags() {
    return (all || !given() ? " --all-topics" : "")
        + Advice.topicFlags(topics)
        + (file == null ? "" : " --topics-to-move-json-file " + Words.shell(file.toString()))
        + excluded.stream().map(term -> " --exclude-topic=" + Words.shell(term)).collect(joining())
        + (excludeInternal ? " --exclude-internal" : "");
  }

  /** With no topics given, every topic. */
  Selection selection() {
    List<String> names =
        file == null ? List.of() : AssignmentReader.readTopicsToMove(Input.read(file));
    return new Selection(
        all || !given(),
        List.copyOf(new TreeSet<>(topics)),
        names,
        List.copyOf(new TreeSet<>(excluded)),
        excludeInternal,
        currentRf);
  }
}
