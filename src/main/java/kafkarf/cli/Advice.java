package kafkarf.cli;

import static java.util.stream.Collectors.joining;
import static kafkarf.model.Words.bytes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.format.Json;
import kafkarf.model.Guard;
import kafkarf.model.Limits;
import kafkarf.model.Loan;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;
import kafkarf.model.Words;
import kafkarf.rollout.Leftovers;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Stall;
import kafkarf.rollout.Unplanned;
import org.jspecify.annotations.Nullable;

/** The commands that an operator is told to type next, ready to paste. */
record Advice(
    String plan,
    ConnectionOptions connection,
    Orders.Goal goal,
    Set<Guard> allowed,
    Map<String, @Nullable Object> planOptions) {
  private static final int MOST_COMMANDS = 30;

  String command(String name) {
    // A guard was lifted for one action, not for its opposite.
    String lifted =
        !name.equals(Words.name(goal))
            ? ""
            : allowed.stream().map(guard -> " --allow " + Words.name(guard)).collect(joining());
    return "kafka-rf "
        + name
        + " "
        + Words.shell(plan.startsWith("-") ? "./" + plan : plan)
        + " "
        + connection.asFlags()
        + lifted;
  }

  Advice about(Path otherPlan) {
    return new Advice(otherPlan.toString(), connection, goal, allowed, planOptions);
  }

  /** An execute or rollback, with the hold that the plan calls for. */
  String run(String name, Plan content) {
    return command(name) + (content.needsHold() ? " --hold-min-isr" : "");
  }

  /** What mends a stall, ending in the command that goes on from there. */
  String cure(Stall stall, String resume) {
    return switch (stall.cause()) {
      case BROKER_DOWN ->
          "Start broker "
              + stall.broker()
              + "; a run that is still waiting goes on by itself. Otherwise: "
              + resume;
      case BROKER_UNRESPONSIVE ->
          "Check that broker "
              + stall.broker()
              + " is running, and that its advertised address can be reached from here. Then: "
              + resume;
      case NO_LEADER -> "Bring a replica that was in sync back online, then: " + resume;
      case OLD_REPLICA_OUT_OF_SYNC ->
          "Look at the log of broker "
              + stall.broker()
              + ", and restart it if it is not fetching. Then: "
              + resume;
      case DISK_FULL ->
          "Free space on broker "
              + stall.broker()
              + ". Or cancel, and plan again with --exclude-brokers "
              + stall.broker()
              + ": "
              + command("cancel");
      case OUTGROWS_THROTTLE ->
          "They come to "
              + bytes(stall.growth())
              + "/s. Stop the run with Ctrl-C, then: "
              + resume
              + " --throttle "
              + (2 * stall.growth() / 1_000_000 + 1)
              + "MB";
    };
  }

  /** The plan that gives topics a replication factor without using some brokers. */
  String planWithout(Collection<Integer> brokers, Collection<String> topics, int factor) {
    return "kafka-rf plan "
        + connection.asFlags()
        + topicFlags(topics)
        + " --replication-factor "
        + factor
        + " --exclude-brokers "
        + brokers.stream().map(String::valueOf).collect(joining(","));
  }

  /** The plans that give partitions which were added later the replication factor of the rest. */
  List<String> plansFor(Unplanned unplanned) {
    Map<String, Set<String>> topics = new TreeMap<>();
    unplanned
        .added()
        .forEach(
            added ->
                topics
                    .computeIfAbsent(
                        " --current-rf "
                            + added.factor()
                            + " --replication-factor "
                            + added.wanted(),
                        flags -> new TreeSet<>())
                    .add(added.id().topic()));
    return topics.entrySet().stream()
        .map(
            group ->
                "kafka-rf plan "
                    + connection.asFlags()
                    + topicFlags(group.getValue())
                    + group.getKey()
                    + placementFlags())
        .toList();
  }

  /** The flags by which a further plan places replicas as this one did. */
  private String placementFlags() {
    StringBuilder flags = new StringBuilder();
    for (String name : List.of("broker-list", "exclude-brokers")) {
      if (planOptions.get(name) instanceof List<?> ids && !ids.isEmpty()) {
        flags.append(
            " --"
                + name
                + " "
                + Words.shell(ids.stream().map(String::valueOf).collect(joining(","))));
      }
    }
    return flags
        + (Boolean.TRUE.equals(planOptions.get("disable-rack-aware"))
            ? " --disable-rack-aware"
            : "")
        + diskFlag();
  }

  int plannedDiskPercent() {
    return planOptions.get("max-disk-percent") instanceof Integer percent
        ? percent
        : Limits.DEFAULT_DISK_PERCENT;
  }

  String diskFlag() {
    return plannedDiskPercent() == Limits.DEFAULT_DISK_PERCENT
        ? ""
        : " --max-disk-percent " + plannedDiskPercent();
  }

  /** After a rollback they get no command: it could not tell them from others with that factor. */
  List<String> unplanned(Unplanned unplanned, boolean rollback) {
    List<String> lines = new ArrayList<>();
    if (!unplanned.added().isEmpty()) {
      lines.add(
          "Added since the plan was made, and so left as they are: "
              + Words.some(
                  unplanned.added().stream()
                      .map(
                          added -> added.id() + " (" + Words.count(added.factor(), "replica") + ")")
                      .toList())
              + ".");
      if (!rollback) {
        lines.add("Once this plan's moves are made, plan and execute:");
        plansFor(unplanned).forEach(command -> lines.add("  " + command));
      }
    }
    if (!unplanned.strayed().isEmpty()) {
      lines.add(
          "No longer as "
              + plan
              + " lists them, though they were at its first run: "
              + Words.some(unplanned.strayed())
              + ". To move them, copy the file to a new name and execute that.");
    }
    return lines;
  }

  Object unplannedJson(Unplanned unplanned, boolean rollback) {
    return Json.object(
        "added",
        Json.each(
            unplanned.added(),
            added ->
                Json.object(
                    "partition",
                    added.id(),
                    "replication_factor",
                    added.factor(),
                    "wanted",
                    added.wanted())),
        "strayed",
        unplanned.strayed(),
        "commands",
        rollback ? List.of() : plansFor(unplanned));
  }

  /** With an equals sign where a name could be taken for a flag. */
  static String topicFlags(Collection<String> topics) {
    return topics.stream()
        .map(topic -> " --topic" + (topic.startsWith("-") ? "=" : " ") + Words.shell(topic))
        .collect(joining());
  }

  List<String> borrowed(SortedMap<SettingKey, Loan> loans) {
    Map<String, List<String>> owners = new LinkedHashMap<>();
    loans.forEach(
        (key, loan) ->
            owners
                .computeIfAbsent(
                    key.setting().key()
                        + " (was "
                        + (loan.prior() == null ? "unset" : Words.quote(loan.prior()))
                        + ") of "
                        + (key.setting().isRate() ? "broker" : "topic"),
                    k -> new ArrayList<>())
                .add(key.owner()));
    List<String> lines = new ArrayList<>(loans.isEmpty() ? List.of() : List.of("Still borrowed:"));
    owners.forEach(
        (what, names) ->
            lines.add("  " + what + (names.size() > 1 ? "s " : " ") + String.join(", ", names)));
    return lines;
  }

  static Iterable<Object> borrowedJson(SortedMap<SettingKey, Loan> loans) {
    return Json.each(
        loans.entrySet(),
        loan ->
            Json.object(
                "setting",
                loan.getKey().setting().key(),
                "owner",
                loan.getKey().owner(),
                "prior",
                loan.getValue().prior()));
  }

  List<String> clearing(List<SettingKey> keys) {
    return clearing(connection, keys);
  }

  /** A command for each topic or broker that deletes these settings. */
  static List<String> clearing(ConnectionOptions connection, List<SettingKey> keys) {
    Map<String, List<String>> byOwner = new LinkedHashMap<>();
    keys.forEach(
        key ->
            byOwner
                .computeIfAbsent(
                    (key.setting().isRate() ? "brokers" : "topics")
                        + " --entity-name "
                        + Words.shell(key.owner()),
                    k -> new ArrayList<>())
                .add(key.setting().key()));
    return byOwner.entrySet().stream()
        .map(
            each ->
                "kafka-configs.sh "
                    + connection.asStockFlags()
                    + " --alter --entity-type "
                    + each.getKey()
                    + " --delete-config "
                    + String.join(",", each.getValue()))
        .toList();
  }

  static Iterable<Object> loweredJson(Leftovers leftovers) {
    return Json.each(
        leftovers.minIsr(),
        each -> Json.object("topic", each.topic(), "planned", each.planned(), "now", each.now()));
  }

  List<String> leftovers(Leftovers leftovers) {
    List<String> lines = throttles(leftovers.throttles());
    if (!leftovers.minIsr().isEmpty()) {
      lines.add(
          "min.insync.replicas is lower than when the plan was made, and kafka-rf is not holding"
              + " it: "
              + Words.some(
                  leftovers.minIsr().stream()
                      .map(
                          each ->
                              each.topic() + " (" + each.now() + ", was " + each.planned() + ")")
                      .toList()));
      lines.add(
          "  If hold_min_isr or a lost run lowered it, put it back once nothing is moving; see"
              + " restore_min_isr in RUNBOOK.md.");
    }
    return lines;
  }

  private List<String> throttles(List<SettingKey> keys) {
    List<String> commands = clearing(keys);
    List<String> lines =
        new ArrayList<>(
            keys.isEmpty()
                ? List.of()
                : List.of(
                    "These throttles were set before this run. If the stock tool or a lost run left"
                        + " them, clear them once nothing is moving:"));
    commands.stream().limit(MOST_COMMANDS).forEach(command -> lines.add("  " + command));
    if (commands.size() > MOST_COMMANDS) {
      lines.add(Terminal.omitted(Words.number(commands.size() - MOST_COMMANDS) + " more"));
    }
    return lines;
  }
}
