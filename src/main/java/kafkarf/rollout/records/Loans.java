package kafkarf.rollout.records;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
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
import org.jspecify.annotations.Nullable;

/**
 * The settings that are borrowed from one cluster, by whichever plans. Each has one record, so the
 * value to put back is always the earliest.
 *
 * @param plans by their ids
 * @param writtenAt when each setting was last written, if that was lately. Another run has to know,
 *     because brokers can still show the old value.
 */
public record Loans(
    Map<SettingKey, SettingRecord> settings,
    Map<String, PlanNeeds> plans,
    Map<SettingKey, Long> writtenAt) {
  public static final Loans EMPTY = new Loans(Map.of(), Map.of(), Map.of());

  public Loans {
    settings = Map.copyOf(settings);
    plans = Collections.unmodifiableMap(new TreeMap<>(plans));
    writtenAt = Map.copyOf(writtenAt);
  }

  /** The settings that a run of a plan has to put back: its own, and those that no runner does. */
  public Map<SettingKey, SettingRecord> ownedBy(String plan) {
    PlanNeeds own = plans.get(plan);
    Map<SettingKey, SettingRecord> owned = new HashMap<>(settings);
    owned
        .keySet()
        .removeIf(key -> (own == null || !own.keys().contains(key)) && hasOtherRunner(key, plan));
    return owned;
  }

  /** Whether the runner of some other plan is to put a setting back. */
  public boolean hasOtherRunner(SettingKey key, String plan) {
    return plans.keySet().stream()
        .filter(id -> !id.equals(plan))
        .map(plans::get)
        .anyMatch(other -> other.running() && other.keys().contains(key));
  }

  /** A plan whose needs pass a test, and that has a runner if any of those has; or null. */
  public @Nullable PlanNeeds planThat(Predicate<PlanNeeds> test) {
    return plans.values().stream()
        .filter(test)
        .max(Comparator.comparing(PlanNeeds::running))
        .orElse(null);
  }

  /** Whether a run wrote a setting within {@code millis} of a time. Another clock may be ahead. */
  public boolean isFreshlyWritten(SettingKey key, long now, long millis) {
    Long at = writtenAt.get(key);
    return at != null && Math.abs(now - at) < millis;
  }

  public Loans withoutTimes() {
    return new Loans(settings, plans, Map.of());
  }

  /** The value that each borrowed setting was last given. */
  public Map<SettingKey, String> lastWritten() {
    Map<SettingKey, String> written = new HashMap<>();
    SettingRecord.toPutBack(settings)
        .forEach((key, record) -> written.put(key, record.lastWritten()));
    return written;
  }

  /** Adds a plan's settings that were recorded somewhere else. */
  public Loans including(String plan, PlanNeeds needs, Map<SettingKey, SettingRecord> more) {
    PlanNeeds before = plans.getOrDefault(plan, needs);
    Map<String, PlanNeeds> all = new HashMap<>(plans);
    all.put(
        plan,
        needs.with(
            union(union(before.keys(), needs.keys()), more.keySet()),
            union(before.moves(), needs.moves())));
    return new Loans(mergedWith(more), all, writtenAt);
  }

  /**
   * The same with the settings that were put back since an earlier time, for judging what was read
   * in between.
   */
  public Loans since(Loans earlier) {
    return new Loans(mergedWith(earlier.settings), plans, writtenAt);
  }

  private Map<SettingKey, SettingRecord> mergedWith(Map<SettingKey, SettingRecord> more) {
    Map<SettingKey, SettingRecord> all = new HashMap<>(settings);
    more.forEach(
        (key, added) -> all.merge(key, added, (known, same) -> known.mergedWith(key, added)));
    return all;
  }

  /**
   * Adds the settings in a plan's own record. Its moves in flight are among those that its lists
   * name.
   *
   * @param planned the plan's topics, if the plan is at hand
   */
  public Loans including(
      String plan,
      String name,
      boolean running,
      RunRecord run,
      Map<String, Plan.TopicStamp> planned) {
    Map<SettingKey, SettingRecord> more = new HashMap<>();
    Set<PartitionId> moves = new HashSet<>();
    for (var each : run.settings().entrySet()) {
      SettingKey key = each.getKey();
      SettingRecord record = each.getValue();
      Plan.TopicStamp stamp =
          key.setting().isRate()
              ? null
              : run.topics().getOrDefault(key.owner(), planned.get(key.owner()));
      String topicId = stamp == null ? null : stamp.id();
      more.put(
          key,
          new SettingRecord(
              record.original(), record.written(), topicId, SettingRecord.NO_DOUBT, null));
      moves.addAll(ThrottleList.partitions(key.owner(), record.written()));
    }
    return more.isEmpty()
        ? this
        : including(plan, new PlanNeeds(name, running, run.limits(), Set.of(), moves), more);
  }

  /** The same with each plan marked by whether it has a runner. */
  public Loans withRunners(Predicate<String> running) {
    Map<String, PlanNeeds> marked = new HashMap<>(plans);
    marked.replaceAll(
        (id, p) -> new PlanNeeds(p.name(), running.test(id), p.limits(), p.keys(), p.moves()));
    return new Loans(settings, marked, writtenAt);
  }

  public Loans without(Collection<SettingKey> keys) {
    Map<SettingKey, SettingRecord> rest = new HashMap<>(settings);
    rest.keySet().removeAll(keys);
    return new Loans(rest, plans, writtenAt);
  }

  private static <T> Set<T> union(Set<T> some, Set<T> more) {
    return Stream.concat(some.stream(), more.stream()).collect(toSet());
  }
}
