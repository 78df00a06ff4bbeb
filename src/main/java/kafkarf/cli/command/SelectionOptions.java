package kafkarf.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import kafkarf.format.input.AssignmentReader;
import kafkarf.format.input.Input;
import kafkarf.format.input.PolicyReader;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.plan.Policy;
import kafkarf.plan.Selection;
import kafkarf.plan.TopicPattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the topics which a command works on. */
public final class SelectionOptions {
  @Option(
      names = "--topic",
      paramLabel = "T",
      description =
          "A topic or, if none has that name, a regular expression for the whole name. Repeats, or"
              + " takes commas.")
  private List<String> topics = new ArrayList<>();

  @Option(names = "--all-topics", description = "Every topic.")
  private boolean all;

  @Option(
      names = "--topics-to-move-json-file",
      paramLabel = "FILE",
      description = "The topics named in a file of the stock tool's format.")
  private @Nullable Path file;

  @Option(
      names = "--exclude-topic",
      paramLabel = "T",
      description = "Leave out a topic or pattern. Repeats, or takes commas.")
  private List<String> excluded = new ArrayList<>();

  @Option(names = "--exclude-internal", description = "Leave out topics whose names start with __.")
  private boolean excludeInternal;

  @Option(
      names = "--current-rf",
      paramLabel = "N",
      converter = OptionValues.Positive.class,
      description = "Only partitions that have N replicas now.")
  private int currentRf;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description =
          "The topics that a YAML policy, or Strimzi KafkaTopic resources, give a factor or min"
              + " ISR.")
  private @Nullable Path policy;

  private final Set<String> unusedKeys = new TreeSet<>();

  public @Nullable Policy policy() {
    return policy == null ? null : PolicyReader.read(policy);
  }

  /**
   * Warns of keys in the topics-to-move file that are not used. Call {@link #selection} first,
   * which reads that file.
   */
  public List<Notice> warnings() {
    return unusedKeys.isEmpty()
        ? List.of()
        : List.of(
            Problem.FLAG_UNUSED.notice(
                "Only the names in the topics-to-move file are used, and not %s."
                    .formatted(Words.some(unusedKeys.stream().map(Words::quote).toList())),
                "To give topics their own replication factor or min ISR, use --policy."));
  }

  public boolean given() {
    return all || !topics.isEmpty() || file != null;
  }

  /** The topics that these options choose; every topic if none was given. */
  public Selection selection() {
    List<String> names =
        file == null
            ? List.of()
            : AssignmentReader.readTopicsToMove(Input.read(file), unusedKeys::add);
    List<String> terms = List.copyOf(TopicPattern.terms(topics));
    List<String> without = List.copyOf(TopicPattern.terms(excluded));
    return new Selection(all || !given(), terms, names, without, excludeInternal, currentRf);
  }
}
