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
import kafkarf.model.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * The record of every setting that runs have borrowed from one cluster: changed, and not put back
 * yet. All plans share this record. A setting appears once, however many plans need it, so the
 * value to put back is always the one from before the first run.
 *
 * @param plans what each plan needs of the settings, by plan id
 * @param writtenAt when each recently written setting was last written. Other runs have to know,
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

  /**
   * The settings that a run of this plan has to put back: the plan's own, and any that no other
   * running plan will put back.
   */
  public Map<SettingKey, SettingRecord> ownedBy(String plan) {
    PlanNeeds own = plans.get(plan);
    Map<SettingKey, SettingRecord> owned = new HashMap<>(settings);
    owned
        .keySet()
        .removeIf(key -> (own == null || !own.keys().contains(key)) && hasOtherRunner(key, plan));
    return owned;
  }

  /** Whether some other plan is running, and has this setting to put back. */
  public boolean hasOtherRunner(SettingKey key, String plan) {
    return plans.keySet().stream()
        .filter(id -> !id.equals(plan))
        .map(plans::get)
        .anyMatch(other -> other.running() && other.keys().contains(key));
  }

  /**
   * Finds a plan by a test of the borrowed settings and moves that are recorded for it, such as the
   * plan that has to put a setting back. Prefers a running plan. Null if none passes.
   */
  public @Nullable PlanNeeds planThat(Predicate<PlanNeeds> test) {
    return plans.values().stream()
        .filter(test)
        .max(Comparator.comparing(PlanNeeds::running))
        .orElse(null);
  }

  /**
   * Whether a read of the setting that began at {@code readAt} may be stale, because a run wrote
   * the setting shortly before that, or since. A slow observation can begin long before the records
   * are read. A time that is over a minute ahead comes from a wrong clock, and is ignored.
   */
  public boolean isFreshlyWritten(SettingKey key, long readAt) {
    Long at = writtenAt.get(key);
    return at != null && at > readAt - Timeouts.LAG && at < readAt + Timeouts.LATE_WRITE;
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

  /**
   * Returns a copy that also has a plan's needs and borrowed settings from another source, such as
   * a note on a topic or the plan's own record.
   */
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
   * Returns a copy that also has the settings of an earlier version of this record. A read of the
   * cluster made between the two versions can still show a setting that has since been put back.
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
   * Returns a copy that also has the borrowed settings in a plan's own run record. That record
   * lists no moves, so every partition that its throttle entries name is taken to be in flight.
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

  /** Returns a copy in which each plan is marked as running or not, by a test of its id. */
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
