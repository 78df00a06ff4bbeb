package kafkarf.cli.view;

import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kafkarf.cli.advice.Advice;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.UnplannedPartitions;
import org.jspecify.annotations.Nullable;

/**
 * Shows what is left to do besides a plan's moves: partitions that the plan does not cover, and
 * settings that are still borrowed or not as the plan found them.
 */
record LeftoversView(
    Advice advice,
    RunOptions options,
    UnplannedPartitions unplanned,
    SortedMap<SettingKey, SettingRecord> borrowed,
    LeftoverSettings settings) {

  record BorrowedJson(String setting, String owner, @Nullable String prior) {
    static List<BorrowedJson> of(SortedMap<SettingKey, SettingRecord> records) {
      List<BorrowedJson> all = new ArrayList<>();
      records.forEach(
          (k, v) -> all.add(new BorrowedJson(k.setting().key(), k.owner(), v.original())));
      return all;
    }
  }

  record ResetJson(
      String setting, String owner, @Nullable String now, @Nullable String found, boolean known) {
    static List<ResetJson> of(List<LeftoverSettings.Reset> resets) {
      return resets.stream()
          .map(
              r ->
                  new ResetJson(
                      r.key().setting().key(), r.key().owner(), r.now(), r.to(), r.known()))
          .toList();
    }
  }

  record UnplannedJson(
      List<UnplannedPartitions.Added> added, List<PartitionId> strayed, List<String> commands) {}

  record AsJson(
      List<BorrowedJson> borrowed,
      List<ResetJson> leftoverSettings,
      List<String> clearThrottles,
      List<LeftoverSettings.LoweredMinIsr> loweredMinIsr,
      UnplannedJson unplanned) {}

  AsJson json() {
    UnplannedJson uncovered = new UnplannedJson(unplanned.added(), unplanned.strayed(), plans());
    return new AsJson(
        BorrowedJson.of(borrowed),
        ResetJson.of(settings.resets()),
        clearing(settings.throttles()),
        settings.minIsr(),
        uncovered);
  }

  private List<String> clearing(List<SettingKey> throttles) {
    return Words.all(advice.connection().deleting(throttles));
  }

  /**
   * The plan commands for the partitions that were added since the plan was made. After a rollback
   * there are none, because such commands could not tell the new partitions from the others.
   */
  private List<String> plans() {
    return options.direction().isBack() ? List.of() : Words.all(advice.plansFor(unplanned));
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    List<String> added =
        unplanned.added().stream()
            .map(each -> each.partition() + " (" + count(each.replicationFactor(), "replica") + ")")
            .toList();
    if (!added.isEmpty()) {
      lines.add("Added since the plan was made, and so left as they are: " + some(added) + ".");
    }
    addUnder(lines, "Once this plan's moves are made, plan and execute:", plans());
    if (!unplanned.neverEnding().isEmpty()) {
      Stall first = unplanned.neverEnding().get(0);
      lines.add(
          "Stalled because "
              + first.reason()
              + ": "
              + some(unplanned.neverEnding().stream().map(Stall::id).toList()));
      lines.add("  " + advice.connection().cancelNeverEnding());
    } else if (!unplanned.strayed().isEmpty()) {
      lines.add(
          "No longer as %s lists them, though they were at its first run: %s. To move them, copy the file to a new name and execute that."
              .formatted(advice.plan(), some(unplanned.strayed())));
    }
    addUnder(lines, "Still borrowed:", borrowedLines(borrowed));
    if (!settings.unknownThrottles().isEmpty()) {
      lines.add(
          "The plan did not note the "
              + some(settings.unknownThrottles())
              + ". If another tool left them, this clears every throttle that no move uses:");
      lines.add("  " + advice.connection().command("cleanup"));
    }
    List<LeftoverSettings.Reset> resets = settings.unaccepted(advice.allowed());
    addUnder(
        lines,
        "Not as the plan found them, and no record or note accounts for that:",
        described(resets));
    if (!resets.isEmpty()) {
      lines.add("If another tool left them, put them back once nothing is moving:");
      lines.add("  " + advice.cleanup());
    }
    Set<Guard> accepting = new TreeSet<>();
    resets.stream()
        .filter(reset -> !reset.key().setting().isList())
        .forEach(reset -> accepting.add(reset.guard()));
    for (Guard guard : accepting) {
      String what =
          switch (guard) {
            case CHANGED_RATES -> "those rates are";
            case UNCLEAN_ELECTION -> "that setting for unclean elections is";
            default -> "that min ISR is";
          };
      lines.add("If " + what + " meant, add --allow " + guard.id() + ".");
    }
    return lines;
  }

  static String shown(@Nullable String value) {
    return value == null ? "unset" : Words.quote(value);
  }

  private List<String> described(List<LeftoverSettings.Reset> resets) {
    List<String> lines = new ArrayList<>();
    List<String> lowered =
        settings.minIsr().stream()
            .map(t -> t.topic() + " (" + t.now() + ", was " + t.planned() + ")")
            .toList();
    resets.stream()
        .collect(
            Collectors.groupingBy(
                reset -> reset.key().setting(),
                TreeMap::new,
                Collectors.mapping(reset -> reset.key().owner(), Collectors.toList())))
        .forEach(
            (setting, owners) ->
                lines.add(
                    setting.key()
                        + " of "
                        + (setting.isRate()
                            ? Words.brokers(owners)
                            : some(setting == Setting.MIN_ISR ? lowered : owners))));
    return lines;
  }

  static List<String> borrowedLines(SortedMap<SettingKey, SettingRecord> borrowed) {
    Map<String, List<String>> owners = new LinkedHashMap<>();
    borrowed.forEach(
        (key, record) -> {
          String prior = shown(record.original());
          String type = key.setting().isRate() ? "broker" : "topic";
          String what = key.setting().key() + " (was " + prior + ") of " + type;
          owners.computeIfAbsent(what, k -> new ArrayList<>()).add(key.owner());
        });
    List<String> lines = new ArrayList<>();
    owners.forEach(
        (what, of) -> lines.add(what + (of.size() > 1 ? "s " : " ") + String.join(", ", of)));
    return lines;
  }

  static void addUnder(List<String> lines, String heading, List<String> items) {
    if (!items.isEmpty()) {
      lines.add(heading);
    }
    items.forEach(item -> lines.add("  " + item));
  }
}
