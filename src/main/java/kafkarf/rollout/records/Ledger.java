package kafkarf.rollout.records;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.SettingKey;

/**
 * The settings that are borrowed from one cluster, by whichever plans. Each has one loan, so the
 * value to put back is always the earliest.
 *
 * @param claims by the id of their plan
 * @param writtenAt when each setting was last written, if that was lately. Another run has to know,
 *     because brokers can still show the old value.
 */
public record Ledger(
    Map<SettingKey, Loan> loans, Map<String, Claim> claims, Map<SettingKey, Long> writtenAt) {
  public static final Ledger EMPTY = new Ledger(Map.of(), Map.of(), Map.of());

  public Ledger {
    loans = Map.copyOf(loans);
    claims = Collections.unmodifiableMap(new TreeMap<>(claims));
    writtenAt = Map.copyOf(writtenAt);
  }

  /** The loans that a run of a plan would answer for: its own, and those that no runner does. */
  public Map<SettingKey, Loan> fallingTo(String plan) {
    Claim own = claims.get(plan);
    Map<SettingKey, Loan> falling = new HashMap<>(loans);
    falling
        .keySet()
        .removeIf(key -> (own == null || !own.keys().contains(key)) && hasOtherRunner(key, plan));
    return falling;
  }

  /** Whether the runner of some other plan answers for a loan. */
  public boolean hasOtherRunner(SettingKey key, String plan) {
    return claims.entrySet().stream()
        .anyMatch(
            each ->
                !each.getKey().equals(plan)
                    && each.getValue().running()
                    && each.getValue().keys().contains(key));
  }

  /** Adds a plan's loans that were recorded somewhere else, with its claim on them. */
  public Ledger including(String plan, Claim claim, Map<SettingKey, Loan> more) {
    Map<SettingKey, Loan> all = new HashMap<>(loans);
    more.forEach(
        (key, loan) -> all.merge(key, loan, (known, added) -> known.mergedWith(key, added)));
    Claim before = claims.getOrDefault(plan, claim);
    Map<String, Claim> claimed = new HashMap<>(claims);
    claimed.put(
        plan,
        claim.with(union(before.keys(), more.keySet()), union(before.moves(), claim.moves())));
    return new Ledger(all, claimed, writtenAt);
  }

  /**
   * The same with the loans that have ended since an earlier time, for judging what was read in
   * between.
   */
  public Ledger since(Ledger earlier) {
    Map<SettingKey, Loan> all = new HashMap<>(earlier.loans);
    loans.forEach(
        (key, loan) -> all.merge(key, loan, (before, now) -> now.mergedWith(key, before)));
    return new Ledger(all, claims, writtenAt);
  }

  /**
   * Adds the loans in a plan's own record. Its moves in flight are among those that its lists name.
   *
   * @param planned the plan's topics, if the plan is at hand
   */
  public Ledger including(
      String plan,
      String name,
      boolean running,
      RunRecord record,
      Map<String, Plan.TopicStamp> planned) {
    Map<SettingKey, Loan> more = new HashMap<>();
    Set<PartitionId> moves = new HashSet<>();
    record
        .loans()
        .forEach(
            (key, loan) -> {
              Plan.TopicStamp stamp =
                  key.setting().isRate()
                      ? null
                      : record.topics().getOrDefault(key.owner(), planned.get(key.owner()));
              more.put(
                  key,
                  new Loan(
                      loan.prior(), loan.ours(), stamp == null ? null : stamp.id(), Loan.NO_DOUBT));
              if (key.setting().isList()) {
                moves.addAll(ThrottleList.partitions(key.owner(), loan.ours()));
              }
            });
    return more.isEmpty()
        ? this
        : including(plan, new Claim(name, running, record.limits(), Set.of(), moves), more);
  }

  /** The same with each claim marked by whether its plan has a runner. */
  public Ledger withRunners(Predicate<String> running) {
    Map<String, Claim> marked = new HashMap<>(claims);
    marked.replaceAll(
        (id, c) -> new Claim(c.name(), running.test(id), c.limits(), c.keys(), c.moves()));
    return new Ledger(loans, marked, writtenAt);
  }

  public Ledger without(Collection<SettingKey> keys) {
    Map<SettingKey, Loan> rest = new HashMap<>(loans);
    rest.keySet().removeAll(keys);
    return new Ledger(rest, claims, writtenAt);
  }

  private static <T> Set<T> union(Set<T> some, Set<T> more) {
    return Stream.concat(some.stream(), more.stream()).collect(toSet());
  }
}
