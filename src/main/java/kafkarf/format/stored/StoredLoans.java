package kafkarf.format.stored;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import kafkarf.message.Words;
import kafkarf.model.SettingKey;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Saved;
import kafkarf.rollout.records.SettingRecord;
import org.jspecify.annotations.Nullable;

/**
 * The fields of loans.json, which lists the settings that runs have changed on one cluster and must
 * put back, and the plans that need them. Times are milliseconds since 1970.
 */
public record StoredLoans(
    List<StoredSetting> settings,
    List<StoredNeeds> plans,
    List<WriteV1> written,
    @MayBeAbsent long savedAt)
    implements StoredFormat.Fields<Saved<Loans>> {
  record StoredSetting(
      String setting,
      String owner,
      @Nullable String topicId,
      @Nullable String prior,
      SortedSet<String> ours,
      @Nullable Long doubtUntil,
      @MayBeAbsent @Nullable String last) {}

  record StoredNeeds(
      String id,
      String path,
      StoredRun.StoredLimits limits,
      List<KeyV1> settings,
      SortedMap<String, SortedSet<Integer>> moving) {
    static StoredNeeds of(String id, PlanNeeds plan) {
      List<KeyV1> keys =
          plan.keys().stream()
              .sorted()
              .map(key -> new KeyV1(key.setting().key(), key.owner()))
              .toList();
      return new StoredNeeds(
          id,
          plan.name(),
          StoredRun.StoredLimits.of(plan.limits()),
          keys,
          StoredRun.byTopic(plan.moves()));
    }

    PlanNeeds toModel() {
      if (!id.matches(Digests.SHA_256)) {
        throw new IllegalArgumentException(Words.quote(id) + " is not the id of a plan");
      }
      Set<SettingKey> keys =
          settings.stream()
              .map(key -> StoredFormat.key(key.setting(), key.owner(), null))
              .collect(toSet());
      return new PlanNeeds(
          requireNonNull(path), false, limits.toModel(), keys, StoredRun.partitions(moving));
    }
  }

  record KeyV1(String setting, String owner) {}

  record WriteV1(String setting, String owner, long at) {}

  public static StoredLoans of(Loans loans, long savedAt) {
    StoredLoans file =
        new StoredLoans(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), savedAt);
    new TreeMap<>(loans.settings())
        .forEach(
            (key, record) ->
                file.settings.add(
                    new StoredSetting(
                        key.setting().key(),
                        key.owner(),
                        record.topicId(),
                        record.original(),
                        new TreeSet<>(record.written()),
                        record.doubtUntil() == SettingRecord.NO_DOUBT ? null : record.doubtUntil(),
                        record.lastConfirmed())));
    loans.plans().forEach((id, plan) -> file.plans.add(StoredNeeds.of(id, plan)));
    new TreeMap<>(loans.writtenAt())
        .forEach((key, at) -> file.written.add(new WriteV1(key.setting().key(), key.owner(), at)));
    return file;
  }

  /**
   * Converts the stored fields to the model, with every plan marked as not running. Only the lock
   * files can tell which plans are running.
   */
  @Override
  public Saved<Loans> toModel() {
    Map<SettingKey, SettingRecord> records = new HashMap<>();
    settings.forEach(
        record ->
            records.put(
                StoredFormat.key(record.setting(), record.owner(), record.prior()),
                new SettingRecord(
                    record.prior(),
                    record.ours(),
                    record.topicId(),
                    requireNonNullElse(record.doubtUntil(), SettingRecord.NO_DOUBT),
                    record.last())));
    Map<String, PlanNeeds> needs = new HashMap<>();
    plans.forEach(plan -> needs.put(plan.id(), plan.toModel()));
    Map<SettingKey, Long> times = new HashMap<>();
    written.forEach(
        write -> times.put(StoredFormat.key(write.setting(), write.owner(), null), write.at()));
    return new Saved<>(new Loans(records, needs, times), savedAt, null);
  }
}
