package kafkarf.cli;

import static java.util.Objects.requireNonNull;
import static kafkarf.model.Words.bytes;
import static kafkarf.model.Words.count;
import static kafkarf.model.Words.duration;
import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import kafkarf.format.Json;
import kafkarf.model.Limits;
import kafkarf.model.Move;
import kafkarf.model.PartitionId;
import kafkarf.model.RunRecord;
import kafkarf.model.Violation;
import kafkarf.model.Words;
import kafkarf.plan.Cautions;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Preflight;
import kafkarf.rollout.Stall;
import kafkarf.run.Runner;
import org.jspecify.annotations.Nullable;

/** Shows what execute, rollback or cancel is about to do. */
record RunPreview(Terminal terminal, boolean json, Orders orders, String plan) {
  private static final int SHOWN = 5;

  void print(Runner.Prepared prepared, @Nullable RunRecord record, boolean elects, boolean dryRun) {
    Preflight preflight = prepared.preflight();
    Limits limits = orders.limits();
    List<String> warnings = warnings(prepared);
    List<String> lines = previewLines(prepared, record, elects);
    if (json) {
      terminal.event(
          Json.object(
              "event",
              "preview",
              "command",
              orders.goal(),
              "dry_run",
              dryRun,
              "cluster_id",
              prepared.look().clusterId(),
              "partitions",
              preflight.moves().size(),
              "cancels",
              preflight.cancels().size(),
              "bytes_to_copy",
              preflight.bytes(),
              "throttle",
              limits.throttled() ? limits.throttle() : null,
              "max_partitions",
              limits.maxPartitions(),
              "max_per_broker",
              limits.maxPerBroker(),
              "holds",
              preflight.holds(),
              "warnings",
              warnings));
    }
    if (dryRun && !json) {
      terminal.result(lines);
    } else if (!json || terminal.canAsk()) {
      terminal.note(lines);
    }
    terminal.warn(warnings);
    if (dryRun && !json) {
      terminal.result("Dry run: nothing was changed.");
    }
  }

  private List<String> warnings(Runner.Prepared prepared) {
    Preflight preflight = prepared.preflight();
    Map<Boolean, List<Violation>> lifted =
        preflight.violations().stream()
            .collect(Collectors.partitioningBy(v -> v.liftedBy(orders.allowed())));
    List<String> warnings =
        new ArrayList<>(Proposals.summarise("Allowed past ", requireNonNull(lifted.get(true))));
    warnings.addAll(Proposals.summarise("Held back by ", requireNonNull(lifted.get(false))));
    RunReport.grouped(
            preflight.stalls().stream().collect(Collectors.toMap(Stall::id, Stall::reason)))
        .forEach(line -> warnings.add("Has to wait: " + line + "."));
    preflight
        .blockedHolds()
        .forEach(
            (topic, obstacle) ->
                warnings.add(
                    "Has to wait: min.insync.replicas of "
                        + topic
                        + " cannot be held, because "
                        + obstacle
                        + "."));
    if (!preflight.noneToSpare().isEmpty()) {
      warnings.add(Cautions.noneToSpare(preflight.noneToSpare()));
    }
    List<PartitionId> exposed =
        preflight.moves().stream()
            .filter(
                move ->
                    !orders.limits().holdMinIsr()
                        && !move.dropped().isEmpty()
                        && move.to().size()
                            < requireNonNull(prepared.look().topics().get(move.id().topic()))
                                .settings()
                                .minIsr())
            .map(Move::id)
            .toList();
    if (!exposed.isEmpty()) {
      warnings.add(
          some(exposed)
              + " will have fewer replicas than min.insync.replicas. Kafka then keeps the dropped"
              + " ones in the ELR, and changing min ISR meanwhile can stop their brokers from"
              + " restarting. The run clears the ELR where it can; --hold-min-isr keeps them out of"
              + " it.");
    }
    Set<Integer> unmeasured = new TreeSet<>();
    preflight
        .moves()
        .forEach(
            move ->
                move.added().stream()
                    .filter(
                        b ->
                            prepared.look().brokers().isUp(b)
                                && prepared.look().sizes().disk(b) == null)
                    .forEach(unmeasured::add));
    if (!unmeasured.isEmpty()) {
      warnings.add(
          "No disk capacity is reported for "
              + Words.brokers(unmeasured)
              + ", so the disk guard does not apply there.");
    }
    return warnings;
  }

  private List<String> previewLines(
      Runner.Prepared prepared, @Nullable RunRecord record, boolean elects) {
    Preflight preflight = prepared.preflight();
    Limits limits = orders.limits();
    List<Move> moves = preflight.moves();
    Table table = new Table("ll");
    if (!preflight.cancels().isEmpty()) {
      table.row("Cancel", some(preflight.cancels()));
    }
    if (!moves.isEmpty()) {
      table.row(
          "Change",
          count(moves.size(), "partition")
              + " of "
              + some(moves.stream().map(move -> move.id().topic()).distinct().toList())
              + (orders.untilStage() < Integer.MAX_VALUE
                  ? ", up to stage " + orders.untilStage()
                  : ""));
      moves.stream().limit(SHOWN).forEach(move -> table.row("", move.toString()));
      if (moves.size() > SHOWN) {
        table.row("", "...");
      }
    }
    long copies = moves.stream().mapToLong(Move::copies).sum();
    long drops = moves.stream().mapToLong(move -> move.dropped().size()).sum();
    if (copies > 0) {
      table.row(
          "Copy",
          count(copies, "replica")
              + ", "
              + bytes(preflight.bytes())
              + (limits.throttled()
                  ? ", about "
                      + duration(Math.max(1, preflight.busiestBytes() / limits.throttle()))
                      + " at "
                      + bytes(limits.throttle())
                      + "/s"
                  : ", NOT THROTTLED"));
      table.row(
          "Window",
          "at most "
              + count(limits.maxPartitions(), "partition")
              + ", "
              + Words.number(limits.maxPerBroker())
              + " per broker");
    }
    if (orders.stopAfter() < Long.MAX_VALUE) {
      table.row(
          "Stop",
          "after "
              + duration(orders.stopAfter() / 1000)
              + (orders.cancelAtStop()
                  ? ", cancelling the copies in flight"
                  : ", letting the copies in flight finish"));
    }
    if (drops > 0) {
      table.row("Delete", count(drops, "replica"));
    }
    if (!preflight.holds().isEmpty()) {
      table.row(
          "Hold",
          "min.insync.replicas of " + some(preflight.holds()) + ", while its partitions move");
    }
    if (elects) {
      table.row("Elect", "each new preferred leader that does not lead yet");
    }
    if (record != null && !record.borrowed().isEmpty()) {
      table.row("Put back", count(record.borrowed().size(), "setting") + " borrowed earlier");
    }
    List<String> lines = new ArrayList<>(table.lines());
    String title =
        switch (orders.goal()) {
          case EXECUTE -> "Execute ";
          case ROLLBACK -> "Roll back ";
          case CANCEL -> "Cancel ";
        };
    lines.add(
        0,
        title
            + plan
            + " on cluster "
            + prepared.look().clusterId()
            + (lines.isEmpty() ? ": nothing to change" : ""));
    return lines;
  }
}
