package kafkarf.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
import kafkarf.model.Route;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.RunRecord;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.StopReason;
import kafkarf.rollout.state.Timeouts;
import kafkarf.rollout.status.LeftoverSettings;
import kafkarf.rollout.traffic.TrafficMeter;
import kafkarf.run.Clock;
import kafkarf.run.Cluster;
import kafkarf.run.ClusterReader;
import kafkarf.run.RunControl;
import kafkarf.run.Runner;
import org.jspecify.annotations.Nullable;

/**
 * Puts back what a run without a record has left behind, taking the plan for the record. The
 * leftovers become loans, so they go back as any loan does: min ISR only at a safe moment, and safe
 * to kill.
 */
public record Cleaning(
    PlanStore store,
    RunControl control,
    Supplier<Cluster> connect,
    Clock clock,
    Operator operator) {
  /**
   * What a cleanup is about to do.
   *
   * @param owed the recorded loans that it puts back too
   * @param writtenOff the loans on brokers that are gone for good
   * @param unknown the rates that are set, and that the plan did not note
   * @param inUse the rates that have to wait for somebody's move
   * @param unread the brokers that an unrecorded run may have throttled, and that cannot be asked
   */
  public record Preview(
      @Nullable String clusterId,
      List<LeftoverSettings.Reset> resets,
      SortedMap<SettingKey, Loan> owed,
      List<SettingKey> writtenOff,
      List<SettingKey> unknown,
      List<SettingKey> inUse,
      List<Integer> unread) {
    public boolean changesAnything() {
      return !resets.isEmpty() || !owed.isEmpty() || !writtenOff.isEmpty();
    }
  }

  public record Outcome(Preview preview, Changing.Outcome run) {}

  /** Null if the operator did not approve, and nothing was changed. */
  public @Nullable Outcome run(Set<Integer> goneForGood, Set<Guard> allowed) {
    Plan plan = store.savedPlan();
    if (plan == null) {
      throw Changing.neverRun(store.name(), null);
    }
    try (Cluster cluster = Attached.to(connect, store)) {
      if (control.isHeld()) {
        throw Changing.alreadyRunning(store.folder());
      }
      ClusterReader reader = new ClusterReader(cluster, clock);
      Observation seen =
          reader.observe(
              Observation.Request.brief(plan).and(store.records().load().owed().keySet()));
      Records records = store.records().load();
      Baseline baseline = new Baseline(plan, records, seen, false);
      baseline.requireSameCluster(seen);
      requireAtRest(plan, seen);
      LeftoverSettings leftovers = LeftoverSettings.of(plan, records, seen);
      Preview preview = preview(plan, records, seen, leftovers, goneForGood, allowed);
      requireCopiesInSync(preview, baseline, records, seen, goneForGood, allowed);
      if (preview.resets().isEmpty()) {
        baseline.requireFound(seen);
      }
      if (!operator.approve(preview)) {
        return null;
      }
      if (!control.acquire()) {
        throw Changing.alreadyRunning(store.folder());
      }

      RunRecord first =
          new RunRecord(
              false,
              records.limits(),
              baseline.clusterId(),
              baseline.learned(),
              Map.of(),
              Set.of(),
              leftovers.afterUnrecordedRun());
      update(
          latest ->
              store
                  .records()
                  .save(
                      requireNonNullElse(latest.run(), first).without(preview.writtenOff()),
                      adopting(preview, latest)));
      RunOptions options =
          RunOptions.toTheEnd(Direction.HALT, records.limits(), allowed, Timeouts.BRIEF);
      RunResult result =
          new Runner(cluster, clock, plan.withoutMoves(), options)
              .run(store.records(), control, new TrafficMeter(), operator);
      LeftoverSettings left =
          result.isComplete()
              ? store.records().inTurn(() -> reader.leftovers(plan, store.records().load()))
              : LeftoverSettings.NONE;
      if (!left.unaccepted(allowed).isEmpty()
          || !preview.unknown().isEmpty()
          || !preview.unread().isEmpty()) {
        result = result.shortOf(StopReason.LEFTOVERS);
      }
      if (result.isComplete()) {
        update(
            latest ->
                store.records().save(requireNonNull(latest.run()).cleanedUp(), latest.ledger()));
      }

      return new Outcome(
          preview,
          new Changing.Outcome(
              options,
              result,
              List.of(),
              result.isComplete() ? LeftoverSettings.NONE : left,
              Changing.Others.after(result, store.records()),
              List.of()));
    }
  }

  private void update(Consumer<Records> change) {
    store
        .records()
        .inTurn(
            () -> {
              change.accept(store.records().load());
              return true;
            });
  }

  private static void requireAtRest(Plan plan, Observation seen) {
    Map<PartitionId, Route> routes = Route.of(plan);
    SortedMap<PartitionId, Reassignment> own = new TreeMap<>(seen.reassignments());
    own.keySet().removeAll(seen.foreignMoves(routes::get).keySet());
    List<Violation> moving = new ArrayList<>();
    own.forEach(
        (id, move) ->
            moving.add(
                new Violation(
                    Guard.MID_MOVE, id, Violation.inFlight(move.source(), move.target()))));
    if (!moving.isEmpty()) {
      throw new RefusedException(moving);
    }
  }

  /**
   * Unclean elections are allowed again only once none could choose a replica that the plan has
   * added.
   */
  private static void requireCopiesInSync(
      Preview preview,
      Baseline baseline,
      Records records,
      Observation seen,
      Set<Integer> goneForGood,
      Set<Guard> allowed) {
    List<Violation> lagging =
        Stream.concat(
                preview.owed().keySet().stream(),
                preview.resets().stream().map(LeftoverSettings.Reset::key))
            .filter(key -> key.setting() == Setting.UNCLEAN_ELECTION)
            .map(key -> seen.topics().get(key.owner()))
            .filter(Objects::nonNull)
            .flatMap(
                topic ->
                    baseline
                        .laggingCopies(
                            topic,
                            Direction.of(records.run()).isBack()
                                || records.undone().contains(topic.name()))
                        .stream())
            .filter(copy -> !goneForGood.contains(copy.broker()))
            .map(
                copy ->
                    new Violation(
                        Guard.UNCLEAN_ELECTION,
                        copy.partition(),
                        ("has a new replica on broker %s that is out of sync, and could be"
                                + " elected if unclean.leader.election.enable were put back")
                            .formatted(copy.broker())))
            .toList();
    if (!lagging.isEmpty() && !allowed.contains(Guard.UNCLEAN_ELECTION)) {
      throw new RefusedException(
          lagging,
          Map.of(
              Guard.UNCLEAN_ELECTION,
              "Wait until it is in sync. If its broker is gone for good, name that with"
                  + " --forget-brokers."));
    }
  }

  private static Preview preview(
      Plan plan,
      Records records,
      Observation seen,
      LeftoverSettings leftovers,
      Set<Integer> goneForGood,
      Set<Guard> allowed) {
    List<Integer> up = goneForGood.stream().filter(seen.brokers()::isUp).sorted().toList();
    if (!up.isEmpty()) {
      throw new InputException(
          ("--forget-brokers is for brokers that are gone for"
                  + " good, and the cluster lists %s as up.")
              .formatted(Words.brokers(up)),
          "Leave it out: the settings of a broker that is up are put back.");
    }
    Predicate<SettingKey> gone =
        key ->
            key.setting().isRate()
                && (goneForGood.contains(key.broker()) || seen.isUnregistered(key));
    SortedMap<SettingKey, Loan> owed = seen.stillOwed(records.owed());
    owed.keySet().removeIf(gone);
    boolean suspect = leftovers.afterUnrecordedRun() && !allowed.contains(Guard.CHANGED_RATES);
    return new Preview(
        seen.clusterId(),
        leftovers.unaccepted(allowed).stream()
            .filter(reset -> !leftovers.inUse().contains(reset.key()))
            .toList(),
        owed,
        records.ledger().loans().keySet().stream().filter(gone).sorted().toList(),
        leftovers.unknown().stream()
            .filter(key -> suspect && key.setting().isRate() && !plan.found().containsKey(key))
            .toList(),
        leftovers.inUse().stream().filter(key -> suspect).sorted().toList(),
        LeftoverSettings.unread(plan, seen).stream()
            .filter(broker -> suspect && !goneForGood.contains(broker))
            .toList());
  }

  private static Ledger adopting(Preview preview, Records records) {
    Map<SettingKey, Loan> loans = new HashMap<>();
    preview.resets().forEach(reset -> loans.put(reset.key(), reset.asLoan()));
    return records
        .ledger()
        .without(preview.writtenOff())
        .including(records.plan(), records.claim(), loans);
  }
}
