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
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.ClusterRecord;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Saved;
import kafkarf.rollout.records.SettingRecord;
import org.jspecify.annotations.Nullable;

/** loans.json. Times are milliseconds since 1970. */
public record StoredSettings(
    List<LoanV1> settings, List<ClaimV1> plans, List<WriteV1> written, @MayBeAbsent long savedAt)
    implements StoredFormat.Fields<Saved<ClusterRecord>> {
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
      StoredRun.StoredLimits limits,
      List<KeyV1> settings,
      SortedMap<String, SortedSet<Integer>> moving) {
    static ClaimV1 of(String id, PlanNeeds claim) {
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
      return new ClaimV1(id, claim.name(), StoredRun.StoredLimits.of(claim.limits()), keys, moving);
    }

    PlanNeeds toModel() {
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
      return new PlanNeeds(requireNonNull(path), false, limits.toModel(), keys, moves);
    }
  }

  record KeyV1(String setting, String owner) {}

  record WriteV1(String setting, String owner, long at) {}

  public static StoredSettings of(ClusterRecord ledger, long savedAt) {
    StoredSettings file =
        new StoredSettings(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), savedAt);
    new TreeMap<>(ledger.settings())
        .forEach(
            (key, loan) ->
                file.settings.add(
                    new LoanV1(
                        key.setting().key(),
                        key.owner(),
                        loan.topicId(),
                        loan.original(),
                        new TreeSet<>(loan.written()),
                        loan.doubtUntil() == SettingRecord.NO_DOUBT ? null : loan.doubtUntil())));
    ledger.plans().forEach((id, claim) -> file.plans.add(ClaimV1.of(id, claim)));
    new TreeMap<>(ledger.writtenAt())
        .forEach((key, at) -> file.written.add(new WriteV1(key.setting().key(), key.owner(), at)));
    return file;
  }

  /** No claim is running in it: only the locks can tell that. */
  @Override
  public Saved<ClusterRecord> toModel() {
    Map<SettingKey, SettingRecord> loans = new HashMap<>();
    settings.forEach(
        loan ->
            loans.put(
                StoredFormat.key(loan.setting(), loan.owner(), loan.prior()),
                new SettingRecord(
                    loan.prior(),
                    loan.ours(),
                    loan.topicId(),
                    requireNonNullElse(loan.doubtUntil(), SettingRecord.NO_DOUBT))));
    Map<String, PlanNeeds> claims = new HashMap<>();
    plans.forEach(claim -> claims.put(claim.id(), claim.toModel()));
    Map<SettingKey, Long> times = new HashMap<>();
    written.forEach(
        write -> times.put(StoredFormat.key(write.setting(), write.owner(), null), write.at()));
    return new Saved<>(new ClusterRecord(loans, claims, times), savedAt, null);
  }
}
