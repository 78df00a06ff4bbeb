package kafkarf.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static kafkarf.message.Words.bytes;
import static kafkarf.message.Words.some;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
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
import kafkarf.rollout.state.Limits;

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
    Map<String, Integer> minIsr = new HashMap<>();
    proposal
        .plan()
        .topics()
        .forEach(
            (name, stamp) -> {
              if (stamp.minIsr() > 1) {
                minIsr.put(name, stamp.minIsr());
              }
            });
    for (Stage stage : minIsr.isEmpty() ? List.<Stage>of() : stages) {
      String label = OwnFiles.label(stage.number());
      for (Move move : stage.moves()) {
        int needed = minIsr.getOrDefault(move.id().topic(), 1);
        noteHold(label, move.id().topic(), move.from(), move.to(), needed);
        noteHold(label + ".rollback", move.id().topic(), move.to(), move.from(), needed);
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

  void write() {
    beforeStarting();
    if (!holds.isEmpty()) {
      holding();
    }
    page.heading(2, "Stages")
        .text(
            "Use either kafka-rf or the stock tools throughout. To run every stage with kafka-rf in"
                + " one go, leave out `--until-stage`. To undo several stages with the stock tools,"
                + " go from the last to the first.");
    stageTable();
    if (stages.size() <= SPELLED_OUT) {
      for (Stage stage : stages) {
        String label = OwnFiles.label(stage.number());
        stage(
            "Stage " + stage.number(),
            label,
            holds.containsKey(label),
            holds.containsKey(label + ".rollback"));
      }
    } else {
      page.text("Every stage takes the same commands. Set its number, with the zeros, before each:")
          .commands("STAGE=001");
      stage(
          "Each stage",
          "\"$STAGE\"",
          holds.keySet().stream().anyMatch(key -> !key.endsWith(".rollback")),
          holds.keySet().stream().anyMatch(key -> key.endsWith(".rollback")));
    }
    page.heading(2, "Afterwards")
        .text(
            "With the stock tools, put back any throttle that you noted before starting. Then"
                + " confirm that nothing is moving or out of sync:")
        .commands(
            REASSIGN + " --list",
            "kafka-topics.sh " + CONNECT + " --describe --under-replicated-partitions");
  }

  private void beforeStarting() {
    page.heading(2, "Before starting")
        .text(
            "Work in this folder, in bash. Fill in the address, and a client properties file if the"
                + " cluster needs one. The throttle is in bytes a second.")
        .commands("BOOTSTRAP=HOST:PORT", "CONFIG=/dev/null", "THROTTLE=" + Limits.DEFAULT_THROTTLE)
        .text(
            "No reassignment may be running, and no partition should be under-replicated. The stock"
                + " tool rejects a whole file that names a stopped broker.")
        .commands(
            REASSIGN + " --list",
            "kafka-topics.sh " + CONNECT + " --describe --under-replicated-partitions")
        .text(
            "Note any `throttled` setting in this output. kafka-rf puts them back; the stock tool"
                + " overwrites and then deletes them.")
        .commands(
            "kafka-configs.sh " + CONNECT + " --describe --entity-type brokers",
            "kafka-topics.sh " + CONNECT + " --describe --topics-with-overrides");
  }

  private void holding() {
    SortedSet<String> topics = new TreeSet<>();
    holds.values().forEach(held -> held.keySet().forEach(topic -> topics.add("`" + topic + "`")));
    page.heading(2, "Holding min ISR")
        .text(
            "Some partitions of "
                + some(topics)
                + " have fewer replicas than `min.insync.replicas`, before or after. Such a"
                + " partition refuses `acks=all` writes, and shows consumers nothing new, from the"
                + " moment a copy starts until it catches up. Dropping replicas down to it leaves"
                + " them in Kafka's eligible leader replicas (ELR). So the setting is lowered"
                + " meanwhile, as `"
                + OwnFiles.HOLDS
                + "` lists. `kafka-rf --hold-min-isr` does that by itself.")
        .text(
            "With the stock tools, define these functions. They change the setting only while every"
                + " partition of the topic has a leader and an empty ELR. Changing it at another"
                + " time can leave a partition offline, or a broker unable to restart. Use scripts"
                + " as new as the brokers: older ones do not show the ELR.")
        .commands(holdFunctions())
        .text(
            "Before anything else, record whether each topic has its own setting or inherits it,"
                + " and copy the answer into the ticket:")
        .commands("record_min_isr");
  }

  private void stageTable() {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(List.of("Stage", "Partitions", "Bytes to copy", "First topic", "Note")));
    for (Stage stage : stages) {
      Figures figures = proposal.figures();
      rows.add(
          List.of(
              OwnFiles.label(stage.number()),
              Words.number(stage.moves().size()),
              figures.sizesKnown()
                  ? bytes(figures.stageBytes().get(stage.number() - 1))
                  : "unknown",
              "`" + stage.moves().get(0).id().topic() + "`",
              ((stage.isCanary() ? "canary " : "")
                      + (holds.containsKey(OwnFiles.label(stage.number())) ? "holds min ISR" : ""))
                  .strip()));
    }
    page.table(rows);
  }

  private void stage(String title, String label, boolean hold, boolean holdBack) {
    StringBuilder flags =
        new StringBuilder(
            " . %s --throttle \"$THROTTLE\"%s"
                .formatted(CONNECT, holds.isEmpty() ? "" : " --hold-min-isr"));
    proposal.allowed().forEach(guard -> flags.append(" --allow ").append(Words.name(guard)));
    String execute = "kafka-rf execute" + flags + " --until-stage " + label;
    page.heading(3, title + " with kafka-rf")
        .text(
            "Check for drift and every other guard; then run; then verify. `execute` and `status`"
                + " exit 4 while later stages remain, and 0 after the last.")
        .commands(execute + " --dry-run", execute, "kafka-rf status . " + CONNECT)
        .text("To roll back this stage and all before it, at any moment:")
        .commands("kafka-rf rollback" + flags);

    String forward = REASSIGN + " --reassignment-json-file stages/" + label + ".json";
    String back = REASSIGN + " --reassignment-json-file stages/" + label + ".rollback.json";
    page.heading(3, title + " with the stock tools")
        .text(
            "**Check for drift.** Every partition must be reported as completed. Read the output:"
                + " `--verify` exits 0 on a mismatch too.")
        .commands(back + " --verify --preserve-throttles")
        .text("**Run.** Ignore the rollback that it prints; the one in this folder is the record.")
        .commands(
            (hold ? "hold_min_isr " + label + " &&\n" : "")
                + forward
                + " --execute --throttle \"$THROTTLE\"")
        .text(
            "**Verify.** Repeat until every partition is reported as completed. It exits 0 while"
                + " they are still moving.")
        .commands(forward + " --verify --preserve-throttles")
        .text(
            "**Finish.** Only then remove the throttles" + (hold ? " and put min ISR back." : "."))
        .commands(forward + " --verify", hold ? "restore_min_isr " + label : "")
        .text(
            "**To roll back,** first cancel what is in flight. Do not cancel a partition whose only"
                + " in-sync replicas are the new ones.")
        .commands(forward + " --cancel --preserve-throttles", REASSIGN + " --list")
        .text(
            "**Submit the rollback** once the list is empty. On Kafka 3.9 and older `--cancel`"
                + " leaves a pure raise running: there, and only there, add `--additional` and go"
                + " on. On Kafka 4 that would leave the partition stuck.")
        .commands(
            (holdBack ? "hold_min_isr " + label + ".rollback &&\n" : "")
                + back
                + " --execute --throttle \"$THROTTLE\"")
        .text("**Verify the rollback** until every partition is reported as completed.")
        .commands(back + " --verify --preserve-throttles")
        .text("**Finish the rollback.**")
        .commands(back + " --verify", hold || holdBack ? "restore_min_isr " + label : "");
  }

  private static String holdFunctions() {
    try (InputStream script =
        requireNonNull(RunbookSteps.class.getResourceAsStream("min-isr-holds.bash"))) {
      return new String(script.readAllBytes(), UTF_8).split("\n\n", 2)[1];
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
