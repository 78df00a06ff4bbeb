package kafkarf.cli.view.run;

import static kafkarf.message.Words.count;
import static kafkarf.message.Words.some;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import kafkarf.cli.view.Advice;
import kafkarf.cli.view.Terminal;
import kafkarf.cli.view.Wording;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.status.UnplannedPartitions;
import org.jspecify.annotations.Nullable;

/**
 * Shows what a plan leaves over: partitions that it does not cover, and settings that are not back.
 */
record LeftoversView(
    Advice advice,
    Direction direction,
    UnplannedPartitions unplanned,
    SortedMap<SettingKey, Loan> borrowed,
    LeftoverSettings settings) {
  private static final int MOST_COMMANDS = 30;

  record BorrowedJson(String setting, String owner, @Nullable String prior) {}

  record UnplannedJson(
      List<UnplannedPartitions.Added> added, List<PartitionId> strayed, List<String> commands) {}

  record AsJson(
      List<BorrowedJson> borrowed,
      List<String> clearThrottles,
      List<LeftoverSettings.LoweredMinIsr> loweredMinIsr,
      UnplannedJson unplanned) {}

  AsJson json() {
    List<BorrowedJson> loans = new ArrayList<>();
    borrowed.forEach(
        (k, v) -> loans.add(new BorrowedJson(k.setting().key(), k.owner(), v.prior())));
    UnplannedJson uncovered = new UnplannedJson(unplanned.added(), unplanned.strayed(), plans());
    return new AsJson(loans, clearing(), settings.minIsr(), uncovered);
  }

  private List<String> clearing() {
    return Wording.all(advice.connection().deleting(settings.throttles()));
  }

  /** After a rollback there are none: they could not tell the new partitions from others. */
  private List<String> plans() {
    return direction.isBack() ? List.of() : Wording.all(advice.plansFor(unplanned));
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
    if (!unplanned.strayed().isEmpty()) {
      lines.add(
          "No longer as %s lists them, though they were at its first run: %s. To move them, copy the file to a new name and execute that."
              .formatted(advice.plan(), some(unplanned.strayed())));
    }
    addUnder(lines, "Still borrowed:", loans());
    List<String> commands = clearing();
    addUnder(
        lines,
        "These throttles were set before this run. If the stock tool or a lost run left them, clear"
            + " them once nothing is moving:",
        commands.stream().limit(MOST_COMMANDS).toList());
    if (commands.size() > MOST_COMMANDS) {
      lines.add(Terminal.omitted(Words.number(commands.size() - MOST_COMMANDS) + " more"));
    }
    List<String> lowered = new ArrayList<>();
    settings
        .minIsr()
        .forEach(t -> lowered.add(t.topic() + " (" + t.now() + ", was " + t.planned() + ")"));
    if (!lowered.isEmpty()) {
      lines.add(
          "min.insync.replicas is lower than when the plan was made, and kafka-rf is not holding"
              + " it: "
              + some(lowered));
      lines.add(
          "  If hold_min_isr or a lost run lowered it, put it back once nothing is moving; see"
              + " restore_min_isr in RUNBOOK.md.");
    }
    return lines;
  }

  private List<String> loans() {
    Map<String, List<String>> owners = new LinkedHashMap<>();
    borrowed.forEach(
        (key, loan) -> {
          String prior = loan.prior() == null ? "unset" : Words.quote(loan.prior());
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
