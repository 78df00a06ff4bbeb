package kafkarf.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kafkarf.format.OwnFiles;
import kafkarf.format.stored.Digests;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.Plan;
import kafkarf.model.Stage;
import kafkarf.model.TopicSettings;
import kafkarf.plan.Figures;
import kafkarf.plan.Proposal;
import org.jspecify.annotations.Nullable;

/**
 * Makes the files with which an operator runs a plan using only Kafka's own ("stock") scripts:
 * STOCK-TOOLS.md, stock-tools.sh, and the data files that this script reads.
 */
public record StockProcedure(Proposal proposal) {
  private static final Pattern BLANK = Pattern.compile("\\s");

  /**
   * Matches a conditional paragraph of the template, which starts with a name in braces, such as
   * {holds}. The paragraph is kept only if that condition applies to the plan.
   */
  private static final Pattern CONDITIONAL = Pattern.compile("(?ms)^\\{(\\w+)}(.*?\n\n)");

  /**
   * Returns the text of the procedure, its script and the script's data files, by file name.
   *
   * @param digests the digests of the plan's files that are already written, which the script
   *     checks
   */
  public Map<String, String> files(Map<String, String> digests) {
    Map<String, SortedMap<String, Integer>> holds = holds();
    StringBuilder lines = new StringBuilder();
    holds.forEach(
        (stage, topics) ->
            topics.forEach(
                (topic, value) -> lines.append(stage + " " + topic + " " + value + "\n")));
    Map<String, String> files = new HashMap<>();
    files.put(OwnFiles.HOLDS, lines.toString());
    files.put(
        OwnFiles.MIN_ISR_CHANGES,
        proposal.figures().minIsr().stream()
            .map(c -> c.topic() + " " + c.expected() + " " + c.to() + "\n")
            .collect(joining()));
    files.values().removeIf(String::isEmpty);
    SortedMap<String, String> read = new TreeMap<>(digests);
    files.forEach((name, text) -> read.put(name, digestOf(text)));
    String facts = facts(read);
    files.put(OwnFiles.STOCK_PLAN, facts);
    files.put(
        OwnFiles.STOCK_SCRIPT,
        template("stock-tools.sh").replace("@CHECKSUM@", Digests.crc32In(digestOf(facts))));
    files.put(OwnFiles.STOCK_PROCEDURE, procedure(holds.keySet()));
    return files;
  }

  private static String digestOf(String text) {
    return Digests.ofV1(text.getBytes(UTF_8));
  }

  /**
   * Returns the text of stock-plan.txt, which gives stock-tools.sh the checksums of the files, the
   * topics as the plan found them, and the stages that may not fit a volume. A comment in the
   * script explains the lines.
   */
  private String facts(SortedMap<String, String> digests) {
    Plan plan = proposal.plan();
    Map<String, Integer> partitions = new HashMap<>();
    for (Stage stage : plan.stages()) {
      partitions.put(OwnFiles.stage(stage.number()), stage.moves().size());
      partitions.put(OwnFiles.stageRollback(stage.number()), stage.moves().size());
    }
    StringBuilder lines = new StringBuilder();
    digests.forEach(
        (name, digest) ->
            lines.append(line("file", name, Digests.crc32In(digest), partitions.get(name))));
    plan.topics()
        .forEach(
            (name, found) ->
                lines.append(
                    line(
                        "topic",
                        name,
                        found.id(),
                        found.minIsr() == TopicSettings.UNKNOWN_MIN_ISR ? null : found.minIsr(),
                        plan.partitionCounts().get(name),
                        found.uncleanElection())));
    proposal
        .smallVolumes()
        .forEach((stage, brokers) -> lines.append(line("tight", stage, Words.ids(brokers))));
    return lines.toString();
  }

  private static String line(@Nullable Object... words) {
    StringJoiner line = new StringJoiner(" ", "", "\n");
    for (Object word : words) {
      line.add(BLANK.matcher(Objects.toString(word, "-")).replaceAll("?"));
    }
    return line.toString();
  }

  /**
   * Finds the topics whose min ISR must be lowered temporarily (held) during each stage, and the
   * value to lower it to. The outer key names the stage or its rollback, as in "001" or
   * "001.rollback".
   */
  private Map<String, SortedMap<String, Integer>> holds() {
    Map<String, SortedMap<String, Integer>> holds = new LinkedHashMap<>();
    Map<String, Integer> minIsr = proposal.plan().minIsrsAboveOne();
    if (minIsr.isEmpty()) {
      return holds;
    }
    for (Stage stage : proposal.plan().stages()) {
      SortedMap<String, Integer> topics = new TreeMap<>();
      for (Move move : stage.moves()) {
        int harmless = Move.harmlessMinIsr(move.from(), move.to());
        if (harmless < minIsr.getOrDefault(move.id().topic(), 1)) {
          topics.merge(move.id().topic(), harmless, Math::min);
        }
      }
      if (!topics.isEmpty()) {
        holds.put(OwnFiles.label(stage.number()), topics);
        holds.put(OwnFiles.label(stage.number()) + ".rollback", topics);
      }
    }
    return holds;
  }

  private String procedure(Set<String> held) {
    Figures figures = proposal.figures();
    List<Stage> stages = proposal.plan().stages();
    Map<String, Boolean> applies =
        Map.of(
            "moves", !stages.isEmpty(),
            "holds", !held.isEmpty(),
            "drops", figures.drops() > 0,
            "leaders", figures.preferredLeadersChanged() > 0,
            "tight", !proposal.smallVolumes().isEmpty(),
            "lasting", !figures.minIsr().isEmpty(),
            "down", figures.brokers().stream().anyMatch(b -> b.dropped() > 0 && !b.broker().up()));
    String text =
        "# The procedure with Kafka's own scripts\n\n"
            + CONDITIONAL
                .matcher(template("stock-tools.md"))
                .replaceAll(part -> requireNonNull(applies.get(part.group(1))) ? "$2" : "");
    Stream<List<String>> rows =
        stages.stream()
            .map(
                stage ->
                    List.of(
                        Integer.toString(stage.number()),
                        Words.number(stage.moves().size()),
                        figures.sizesKnown()
                            ? Words.bytes(figures.stageBytes().get(stage.number() - 1))
                            : "unknown",
                        stage.moves().get(0).id().topic(),
                        ((stage.isCanary() ? "canary " : "")
                                + (held.contains(OwnFiles.label(stage.number()))
                                    ? "holds min ISR"
                                    : ""))
                            .strip()));
    return stages.isEmpty()
        ? text
        : text
            + "\n"
            + Markdown.of(
                List.of(
                    new Block.Heading("Stages"),
                    Block.Table.of(
                        rows, "Stage", "Partitions", "Bytes to copy", "First topic", "Note")));
  }

  private String template(String name) {
    try (InputStream file = requireNonNull(StockProcedure.class.getResourceAsStream(name))) {
      return new String(file.readAllBytes(), UTF_8)
          .replace("@STAGES@", Integer.toString(proposal.plan().stages().size()))
          .replace("@THROTTLE@", Long.toString(proposal.throttle()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
