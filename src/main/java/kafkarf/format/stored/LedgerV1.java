package kafkarf.format.stored;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Claim;
import kafkarf.rollout.records.Ledger;
import kafkarf.rollout.records.Loan;
import org.jspecify.annotations.Nullable;

/** Version 1 of loans.json. Times are milliseconds since 1970. */
public record LedgerV1(List<LoanV1> settings, List<ClaimV1> plans, List<WriteV1> written)
    implements StoredFormat.Version<Ledger> {
  record LoanV1(
      String setting,
      String owner,
      @Nullable String topicId,
      @Nullable String prior,
      SortedSet<String> ours,
      @Nullable Long doubtUntil) {}

  record ClaimV1(
      String id,
      String path,
      RunV1.LimitsV1 limits,
      List<KeyV1> settings,
      SortedMap<String, SortedSet<Integer>> moving) {
    static ClaimV1 of(String id, Claim claim) {
      SortedMap<String, SortedSet<Integer>> moving = new TreeMap<>();
      claim
          .moves()
          .forEach(
              p -> moving.computeIfAbsent(p.topic(), topic -> new TreeSet<>()).add(p.partition()));
      List<KeyV1> keys =
          claim.keys().stream()
              .sorted()
              .map(key -> new KeyV1(key.setting().key(), key.owner()))
              .toList();
      return new ClaimV1(id, claim.name(), RunV1.LimitsV1.of(claim.limits()), keys, moving);
    }

    Claim toModel() {
      if (!id.matches(Digests.SHA_256)) {
        throw new IllegalArgumentException(Words.quote(id) + " is not the id of a plan");
      }
      Set<PartitionId> moves = new HashSet<>();
      moving.forEach(
          (topic, numbers) -> numbers.forEach(number -> moves.add(new PartitionId(topic, number))));
      Set<SettingKey> keys =
          settings.stream()
              .map(key -> StoredFormat.key(key.setting(), key.owner(), null))
              .collect(toSet());
      return new Claim(requireNonNull(path), false, limits.toModel(), keys, moves);
    }
  }

  record KeyV1(String setting, String owner) {}

  record WriteV1(String setting, String owner, long at) {}

  public static LedgerV1 of(Ledger ledger) {
    LedgerV1 file = new LedgerV1(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    new TreeMap<>(ledger.loans())
        .forEach(
            (key, loan) ->
                file.settings.add(
                    new LoanV1(
                        key.setting().key(),
                        key.owner(),
                        loan.topicId(),
                        loan.prior(),
                        new TreeSet<>(loan.ours()),
                        loan.doubtUntil() == Loan.NO_DOUBT ? null : loan.doubtUntil())));
    ledger.claims().forEach((id, claim) -> file.plans.add(ClaimV1.of(id, claim)));
    new TreeMap<>(ledger.writtenAt())
        .forEach((key, at) -> file.written.add(new WriteV1(key.setting().key(), key.owner(), at)));
    return file;
  }

  /** No claim is running in it: only the locks can tell that. */
  @Override
  public Ledger toModel() {
    Map<SettingKey, Loan> loans = new HashMap<>();
    settings.forEach(
        loan ->
            loans.put(
                StoredFormat.key(loan.setting(), loan.owner(), loan.prior()),
                new Loan(
                    loan.prior(),
                    loan.ours(),
                    loan.topicId(),
                    requireNonNullElse(loan.doubtUntil(), Loan.NO_DOUBT))));
    Map<String, Claim> claims = new HashMap<>();
    plans.forEach(claim -> claims.put(claim.id(), claim.toModel()));
    Map<SettingKey, Long> times = new HashMap<>();
    written.forEach(
        write -> times.put(StoredFormat.key(write.setting(), write.owner(), null), write.at()));
    return new Ledger(loans, claims, times);
  }
}
