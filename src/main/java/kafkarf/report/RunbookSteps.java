package kafkarf.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.some;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.format.OwnFiles;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.model.Replicas;
import kafkarf.model.Stage;
import kafkarf.plan.Figures;
import kafkarf.plan.Proposal;

/** The commands of a runbook: with kafka-rf, and with Kafka's own scripts alone. */
final class RunbookSteps {

  /** Past this many stages, the commands are given once, with the stage in a variable. */
  private static final int SPELLED_OUT = 4;

  private static final String CONNECT =
      "--bootstrap-server \"$BOOTSTRAP\" --command-config \"$CONFIG\"";
  private static final String REASSIGN = "kafka-reassign-partitions.sh " + CONNECT;

  private final Proposal proposal;
  private final List<Stage> stages;
  private final Markdown page;

  /** By "001" or "001.rollback": the topics whose min ISR must be held, and at what. */
  private final Map<String, SortedMap<String, Integer>> holds = new LinkedHashMap<>();

  RunbookSteps(Proposal proposal, Markdown page) {
    this.proposal = proposal;
    this.page = page;
    stages = proposal.plan().stages();
    Map<String, Integer> minIsr = proposal.plan().minIsrsAboveOne();
    for (Stage stage : minIsr.isEmpty() ? List.<Stage>of() : stages) {
      String label = OwnFiles.label(stage.number());
      String back = label + ".rollback";
      for (Move move : stage.moves()) {
        int needed = minIsr.getOrDefault(move.id().topic(), 1);
        noteHold(label, move.id().topic(), move.from(), move.to(), needed);
        noteHold(back, move.id().topic(), move.to(), move.from(), needed);
      }
    }
  }

  private void noteHold(String key, String topic, Replicas from, Replicas to, int minIsr) {
    int harmless = Move.harmlessMinIsr(from, to);
    if (harmless < minIsr) {
      holds.computeIfAbsent(key, k -> new TreeMap<>()).merge(topic, harmless, Math::min);
    }
  }

  /** Lines of stage, topic and value; empty if nothing has to be held. */
  String holdsFile() {
    StringBuilder lines = new StringBuilder();
    holds.forEach(
        (key, topics) ->
            topics.forEach((topic, value) -> lines.append(key + " " + topic + " " + value + "\n")));
    return lines.toString();
  }

  /** Lines of topic, old value and new value. */
  String changesFile() {
    return proposal.figures().minIsr().stream()
        .map(c -> c.topic() + " " + c.from() + " " + c.to() + "\n")
        .collect(joining());
  }

  void write() {
    page.text(template("before-starting.md").replace("{throttle}", "" + proposal.throttle()));
    List<Figures.MinIsrChange> changes = proposal.figures().minIsr();
    SortedSet<String> topics = new TreeSet<>();
    holds.values().forEach(held -> held.keySet().forEach(topic -> topics.add("`" + topic + "`")));
    if (!topics.isEmpty()) {
      page.text(template("holding.md").replace("{topics}", some(topics)));
    }
    if (!topics.isEmpty() || !changes.isEmpty()) {
      String[] functions = template("min-isr.bash").strip().split("\n\n", -1);
      page.text(
          template("min-isr-functions.md")
              .replace(
                  "{functions}",
                  functions[1]
                      + (topics.isEmpty() ? "" : "\n" + functions[2])
                      + (changes.isEmpty() ? "" : "\n" + functions[3])));
    }
    if (!changes.isEmpty()) {
      page.text(template(stages.isEmpty() ? "min-isr-alone.md" : "min-isr-first.md"));
    }
    if (!stages.isEmpty()) {
      writeStages();
      page.text(
          (changes.isEmpty() ? "" : template("min-isr-last.md") + "\n")
              + template("afterwards.md"));
    }
  }

  private void writeStages() {
    page.heading(2, "Stages")
        .text(
            "Use either kafka-rf or the stock tools throughout. To run every stage with kafka-rf in"
                + " one go, leave out `--until-stage`. To undo several stages with the stock tools,"
                + " go from the last to the first.");
    stageTable();
    if (stages.size() <= SPELLED_OUT) {
      for (Stage stage : stages) {
        String label = OwnFiles.label(stage.number());
        stage("Stage " + stage.number(), label, List.of(label, label + ".rollback"));
      }
    } else {
      page.text(
          "Every stage takes the same commands. Set its number, with the zeros, before each:");
      page.text("```sh\nSTAGE=001\n```");
      stage("Each stage", "\"$STAGE\"", holds.keySet());
    }
  }

  private void stageTable() {
    page.table("Stage", "Partitions", "Bytes to copy", "First topic", "Note");
    Figures figures = proposal.figures();
    for (Stage stage : stages) {
      String label = OwnFiles.label(stage.number());
      String size =
          figures.sizesKnown() ? bytes(figures.stageBytes().get(stage.number() - 1)) : "unknown";
      String topic = "`" + stage.moves().get(0).id().topic() + "`";
      String note =
          (stage.isCanary() ? "canary " : "") + (holds.containsKey(label) ? "holds min ISR" : "");
      page.row(label, Words.number(stage.moves().size()), size, topic, note.strip());
    }
  }

  private void stage(String title, String label, Collection<String> files) {
    boolean hold = files.stream().anyMatch(f -> holds.containsKey(f) && !f.endsWith(".rollback"));
    boolean holdBack =
        files.stream().anyMatch(f -> holds.containsKey(f) && f.endsWith(".rollback"));
    StringBuilder flags = new StringBuilder("--throttle \"$THROTTLE\"");
    flags.append(holds.isEmpty() ? "" : " --hold-min-isr");
    flags.append(
        proposal.request() != null && proposal.request().rules().balanceLeaders()
            ? " --elect-leaders"
            : "");
    proposal.allowed().forEach(guard -> flags.append(" --allow ").append(guard.id()));
    String file = REASSIGN + " --reassignment-json-file stages/{label}";
    page.text(
        template("stage.md")
            .replace("{withBrokerDown}", leavesDownBroker() ? template("broker-down.md") : "")
            .replace("{title}", title)
            .replace("{flags}", flags)
            .replace("{forward}", file + ".json")
            .replace("{back}", file + ".rollback.json")
            .replace("{hold}", hold ? "hold_min_isr {label} &&\n" : "")
            .replace("{holdBack}", holdBack ? "hold_min_isr {label}.rollback &&\n" : "")
            .replace("{andMinIsr}", hold ? " and put min ISR back" : "")
            .replace("{restore}", hold ? "\nrestore_min_isr {label}" : "")
            .replace("{restoreBack}", hold || holdBack ? "\nrestore_min_isr {label}" : "")
            .replace("{label}", label));
  }

  private boolean leavesDownBroker() {
    return proposal.figures().brokers().stream().anyMatch(b -> b.dropped() > 0 && !b.broker().up());
  }

  private static String template(String name) {
    try (InputStream file = requireNonNull(RunbookSteps.class.getResourceAsStream(name))) {
      String text = new String(file.readAllBytes(), UTF_8);
      return text.replace("{connect}", CONNECT).replace("{reassign}", REASSIGN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
