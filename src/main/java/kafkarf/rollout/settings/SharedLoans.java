package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Claim;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loan;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Shares a cluster's loans with the runs of other plans. A run answers for the settings that it
 * needs, and for those that no live runner answers for. It leaves one that it no longer needs to
 * another runner that has claimed it, so the last to need a setting puts it back.
 */
public final class SharedLoans {
  /** A move in flight that is not this run's, but relies on the loans. */
  record OtherMove(PartitionId id, Reassignment move, Limits limits) {}

  private final Records start;
  private final KnownLoans loans;
  private final Events events;
  private final Map<String, Claim> others = new TreeMap<>();

  /** The plan's moves in flight that are outside this run's topics. */
  private final Set<PartitionId> carried;

  private Ledger latest;
  private Set<PartitionId> moves = Set.of();

  public SharedLoans(Records start, Plan scope, KnownLoans loans, Events events, long now) {
    this.start = start;
    this.loans = loans;
    this.events = events;
    latest = start.ledger();
    carried = new HashSet<>(start.claim().moves());
    scope.moves().forEach(move -> carried.remove(move.id()));
    takeIn(latest, now);
  }

  /** Whether an earlier run of the plan left loans, or moves that need them. */
  public boolean resumed() {
    return !start.claim().keys().isEmpty() || !start.claim().moves().isEmpty();
  }

  /** Takes in the ledger as other runs have left it. */
  public void takeIn(Ledger ledger, long now) {
    latest = ledger;
    loans.takeIn(ledger, now);
    Set<SettingKey> own = start.with(ledger).claim().keys();
    ledger.fallingTo(start.plan()).keySet().forEach(key -> loans.inherit(key, !own.contains(key)));
    others.clear();
    others.putAll(ledger.claims());
    others.remove(start.plan());
    others.replaceAll((plan, claim) -> claim.running() ? claim : takenOver(claim));
  }

  private Claim takenOver(Claim dead) {
    Map<SettingKey, Loan> owed = Loan.owed(latest.loans());
    owed.keySet().retainAll(dead.keys());
    if (!owed.isEmpty()) {
      events.add(
          Event.Kind.NOTICE,
          "taking over %s borrowed by %s, which nobody is running"
              .formatted(Words.count(owed.size(), "setting"), dead.name()));
    }
    return dead.with(Set.of(), dead.moves());
  }

  boolean hasOtherRunner(SettingKey key) {
    return latest.hasOtherRunner(key, start.plan());
  }

  /** Notes which of this run's moves rely on loans, and returns everybody else's that do. */
  List<OtherMove> besides(Set<PartitionId> own, Limits limits, Observation seen) {
    moves = own;
    Map<PartitionId, Reassignment> inFlight = seen.reassignments();
    carried.retainAll(inFlight.keySet());
    others.replaceAll(
        (plan, claim) ->
            claim.running()
                ? claim
                : claim.with(
                    Set.of(),
                    claim.moves().stream().filter(inFlight::containsKey).collect(toSet())));
    List<OtherMove> found = new ArrayList<>();
    for (Claim claim :
        Stream.concat(Stream.of(claim(limits, carried)), others.values().stream()).toList()) {
      claim.moves().stream()
          .filter(inFlight::containsKey)
          .sorted()
          .forEach(
              id -> found.add(new OtherMove(id, requireNonNull(inFlight.get(id)), claim.limits())));
    }
    return found;
  }

  /** The name of a plan whose moves in flight rely on loans and have no runner, or null. */
  public @Nullable String unattended() {
    return others.values().stream()
        .filter(claim -> !claim.running() && !claim.moves().isEmpty())
        .map(Claim::name)
        .findFirst()
        .orElse(carried.isEmpty() ? null : start.name());
  }

  private Claim claim(Limits limits, Set<PartitionId> partitions) {
    return new Claim(start.name(), true, limits, loans.all().keySet(), partitions);
  }

  /** The ledger as this run leaves it. */
  public Ledger ledger(Limits limits, long now) {
    Map<String, Claim> claims = new HashMap<>(others);
    claims.put(
        start.plan(),
        claim(limits, Stream.concat(moves.stream(), carried.stream()).collect(toSet())));
    claims.values().removeIf(claim -> claim.keys().isEmpty() && claim.moves().isEmpty());
    return loans.ledger(claims, now);
  }
}
