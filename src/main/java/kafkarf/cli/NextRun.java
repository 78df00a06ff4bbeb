package kafkarf.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.model.Guard;
import kafkarf.model.Limits;
import kafkarf.model.Plan;
import kafkarf.model.RunRecord;
import kafkarf.model.Violation;
import kafkarf.model.Words;
import kafkarf.rollout.Look;
import kafkarf.rollout.Orders;
import kafkarf.rollout.Preflight;
import org.jspecify.annotations.Nullable;

/**
 * The execute or rollback that would carry a plan on from where it stands, as its own guards judge
 * it. {@code status} advises only what this says will be accepted.
 */
record NextRun(Advice advice, Orders orders, Preflight preflight, boolean recorded) {
  static NextRun of(Advice advice, Plan plan, @Nullable RunRecord record, Look look) {
    Limits last = record == null ? Limits.DEFAULT : record.limits();
    Limits limits =
        new Limits(
            last.throttle(),
            last.maxPartitions(),
            last.maxPerBroker(),
            record == null ? advice.plannedDiskPercent() : last.maxDiskPercent(),
            true);
    Orders.Goal goal =
        record != null && record.rollingBack() ? Orders.Goal.ROLLBACK : Orders.Goal.EXECUTE;
    Orders orders = Orders.toTheEnd(goal, limits, Set.of(Guard.DRIFT), 0, false);
    return new NextRun(advice, orders, Preflight.of(plan, record, orders, look), record != null);
  }

  /** The guards that would refuse it, or hold some of its partitions back. */
  List<Violation> blockers() {
    boolean rollback = orders.goal() == Orders.Goal.ROLLBACK;
    boolean copies = preflight.moves().stream().anyMatch(move -> move.copies() > 0);
    return preflight.violations().stream()
        .filter(v -> v.guard() != Guard.DRIFT)
        .filter(
            v ->
                !rollback
                    || (v.guard() != Guard.TOPIC_RECREATED
                        && (copies || v.guard() != Guard.OTHER_REASSIGNMENTS)))
        .toList();
  }

  boolean isBlocked() {
    return !blockers().isEmpty() || !preflight.blockedHolds().isEmpty();
  }

  String command() {
    return withoutHold() + (preflight.holds().isEmpty() ? "" : " --hold-min-isr");
  }

  private String withoutHold() {
    boolean drifted =
        orders.goal() == Orders.Goal.EXECUTE
            && preflight.violations().stream().anyMatch(v -> v.guard() == Guard.DRIFT);
    return advice.command(Words.name(orders.goal()))
        + (recorded ? "" : advice.diskFlag())
        + (drifted ? " --allow drift" : "");
  }

  /** The command that goes past whatever blocks it; null if nothing does, or none can. */
  @Nullable String override() {
    Set<Guard> lift = new TreeSet<>(blockers().stream().map(Violation::guard).toList());
    if (!isBlocked() || !lift.stream().allMatch(Guard::liftable)) {
      return null;
    }
    boolean holdFails = !preflight.blockedHolds().isEmpty();
    if (holdFails
        && preflight.moves().stream()
            .anyMatch(move -> move.copies() > 0 && preflight.holds().contains(move.id().topic()))) {
      lift.add(Guard.WRITE_OUTAGE);
    }
    return (holdFails ? withoutHold() + " --no-hold-min-isr" : command())
        + lift.stream().map(guard -> " --allow " + Words.name(guard)).collect(joining());
  }

  /** Each cause, and what cures it. */
  Map<String, String> causes() {
    Map<String, String> causes = new LinkedHashMap<>();
    blockers().stream()
        .collect(groupingBy(Violation::guard, TreeMap::new, toList()))
        .forEach(
            (guard, cases) ->
                causes.put(Proposals.summarise("Held back by ", cases).get(0), guard.cure()));
    preflight
        .blockedHolds()
        .forEach(
            (topic, obstacle) ->
                causes.put(
                    "min.insync.replicas of "
                        + topic
                        + " cannot be held, because "
                        + obstacle
                        + ".",
                    "Start any broker that is down, and wait until every partition of the topic has"
                        + " a leader and an empty ELR."));
    return causes;
  }
}
