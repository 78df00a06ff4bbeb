package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import kafkarf.model.PartitionId;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Timeouts;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.records.ThrottleList;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Works out which temporary settings the moves in flight need (throttles, a lowered min ISR,
 * unclean elections off), proposes those changes, and has the settings that are no longer needed
 * put back.
 */
public final class RequiredSettings {
  private final BorrowedSettings borrowed;
  private final OtherPlans others;
  private final Baseline baseline;
  private final Throttles throttles;
  private final UncleanElections unclean;
  private final MinIsrGate gate;
  private final Set<String> withoutNote;
  private final OwnRates ownRates = new OwnRates();
  private final Map<String, Long> missingSince = new HashMap<>();

  /**
   * Creates the object that decides one run's temporary changes of settings.
   *
   * @param withoutNote the topics whose throttled-replicas lists the cluster will not let the run
   *     change, so that the run cannot note there which settings are to be put back
   */
  public RequiredSettings(
      BorrowedSettings borrowed,
      OtherPlans others,
      Baseline baseline,
      Throttles throttles,
      UncleanElections unclean,
      MinIsrGate gate,
      Set<String> withoutNote) {
    this.withoutNote = withoutNote;
    this.borrowed = borrowed;
    this.others = others;
    this.baseline = baseline;
    this.throttles = throttles;
    this.unclean = unclean;
    this.gate = gate;
  }

  /**
   * The config changes that one pass of the run's loop has proposed, and what the topic and broker
   * settings will be once the changes are made.
   */
  public final class Proposal {
    private final MoveFlags flags;
    private final List<SettingKind> kinds;
    private final Observation seen;

    /**
     * Each setting's value once the proposed changes are made. A setting is absent if its value is
     * unknown.
     */
    private final Map<SettingKey, SettingValue> inForce = new HashMap<>();

    private final Map<SettingKey, String> loweredRates = new HashMap<>();

    private Proposal(MoveFlags flags, List<SettingKind> kinds, Observation seen) {
      this.flags = flags;
      this.kinds = kinds;
      this.seen = seen;
    }

    private SettingKind kindOf(SettingKey key) {
      return kinds.stream().filter(kind -> kind.covers(key.setting())).findAny().orElseThrow();
    }

    private void change(SettingKey key, Set<String> wanted, boolean copying) {
      if (key.setting().isRate()) {
        BorrowedSetting.lowest(wanted).stream()
            .filter(rate -> Long.parseLong(rate) < flags.throttle())
            .forEach(rate -> loweredRates.put(key, rate));
      }
      inForce.compute(key, (same, none) -> kindOf(key).change(key, wanted, copying, seen));
    }

    Observation seen() {
      return seen;
    }

    /**
     * Whether a run has temporarily changed a setting, is about to, or has only just put it back.
     * While that is so, a permanent change of the setting has to wait.
     */
    boolean occupies(SettingKey key) {
      return borrowed.isBorrowed(key) || borrowed.isUnsettled(key, seen);
    }

    /**
     * The brokers' rates that stay below this run's throttle, because another plan's copies need a
     * lower rate.
     */
    public Map<SettingKey, String> loweredRates() {
      return loweredRates;
    }

    /**
     * Why a partition's move cannot start yet, if a setting that it needs is not in force.
     * Otherwise null.
     */
    public @Nullable WaitReason lacking(PartitionRun run) {
      // Just after a run has changed one of these, a read may still show the old value. That could
      // hide the need for the setting, or mean that the brokers do not have the new value yet.
      for (Setting setting : List.of(Setting.MIN_ISR, Setting.UNCLEAN_ELECTION)) {
        SettingKey key = new SettingKey(setting, run.id().topic());
        SettingValue read = seen.settings().get(key);
        SettingValue believed = borrowed.current(key, seen);
        if (read != null
            && (believed == null ? borrowed.original(key, seen) == null : !believed.equals(read))) {
          return WaitReason.unavailable(key);
        }
      }
      MoveNeeds move = needsOf(run, flags, seen);
      for (var need : move.settings().entrySet()) {
        WaitReason lack = lacking(move, need.getKey(), need.getValue());
        if (lack != null) {
          return lack;
        }
      }
      return null;
    }

    private @Nullable WaitReason lacking(MoveNeeds move, SettingKey key, List<String> needed) {
      SettingValue value = inForce.get(key);
      if (value == null) {
        boolean ofBrokerDown = key.setting().isRate() && !seen.brokers().isUp(key.broker());
        return ofBrokerDown ? null : WaitReason.unavailable(key);
      }
      WaitReason objection = kindOf(key).objection(move, key, needed, value);
      return objection != null || isShown(key, needed, value)
          ? objection
          : WaitReason.unavailable(key);
    }

    /**
     * Whether the observation already shows the value that a move needs. Kafka acknowledges a
     * change before the brokers have it, and a move that overtook the change would copy
     * unthrottled.
     */
    private boolean isShown(SettingKey key, List<String> needed, SettingValue value) {
      String read = seen.setting(key).own();
      return key.setting().isList()
          ? ThrottleList.covers(read, needed)
          : Objects.equals(read, value.own());
    }
  }

  private MoveNeeds needsOf(PartitionRun run, MoveFlags flags, Observation seen) {
    return MoveNeeds.of(
        run.id(),
        run.from(),
        run.to(),
        seen.partition(run.id()),
        borrowed.unborrowed(run.id().topic(), seen),
        seen.brokers(),
        flags);
  }

  /**
   * Whether a move has to wait because a late write could still replace its topic's note. What was
   * borrowed for the move meanwhile would then be unknown to every other machine.
   */
  public boolean awaitsLateWrite(PartitionRun run, MoveFlags flags, Observation seen) {
    return borrowed.mayLoseNote(run.id().topic(), seen.now())
        && !needsOf(run, flags, seen).settings().isEmpty();
  }

  /**
   * Proposes the config changes for one pass of the run's loop: sets the temporary values that the
   * moves need, and puts back the settings that no move needs any more.
   *
   * @param moves the partitions that are in flight, followed by those about to start
   * @param keepsHold whether the note that the run leaves in a topic's config has to record that
   *     its min ISR may be lowered to a value
   */
  public Proposal propose(
      List<PartitionRun> moves,
      MoveFlags flags,
      Throttles.Situation rates,
      BiPredicate<String, Integer> keepsHold,
      Observation seen) {
    gate.observe(seen);
    ownRates.observe(seen);
    Map<SettingKey, Set<String>> wanted = wanted(moves, flags, rates.limits(), seen);
    wanted
        .keySet()
        .removeIf(
            key ->
                key.setting().isRate()
                    ? isUnexplained(key, seen)
                    : !seen.covers(key.owner()) || !isSameTopic(key, seen));
    NoteKeeper notes = new NoteKeeper(borrowed, wanted, withoutNote::contains, seen);
    Proposal proposal =
        new Proposal(
            flags,
            List.of(throttles.in(rates, notes), unclean, new MinIsrHolds(borrowed, gate)),
            seen);
    Set<String> copying =
        moves.stream().filter(PartitionRun::copies).map(run -> run.id().topic()).collect(toSet());
    Set<SettingKey> noted = new HashSet<>(notes.lists());
    wanted.forEach(
        (key, values) -> {
          if (key.setting().isRate() || (notes.mayChange(key.owner()) && !noted.contains(key))) {
            proposal.change(key, values, copying.contains(key.owner()));
          }
        });
    notes
        .withNotes(key -> wanted.getOrDefault(key, Set.of()), proposal.inForce, keepsHold)
        .forEach(
            (key, values) -> {
              borrowed.own(key);
              proposal.change(key, values, false);
            });
    return proposal;
  }

  /**
   * Whether a broker has a throttle rate that no recorded run has set, and that is not yet
   * confirmed as the broker's own. Such a rate is left alone for now, since it may not be the value
   * to put back later.
   */
  private boolean isUnexplained(SettingKey key, Observation seen) {
    SettingValue now = borrowed.isBorrowed(key) ? null : borrowed.current(key, seen);
    return now != null && now.own() != null && !ownRates.confirm(key, now.own());
  }

  /**
   * Whether the whole cluster has to be observed now, to confirm that a throttle rate which a move
   * is waiting for is the broker's own. See {@link OwnRates}.
   */
  public boolean needWholeLook(long now) {
    return ownRates.needWholeLook(now);
  }

  /**
   * Each setting that this run has to change temporarily or put back, with the values that the
   * moves of all plans need for it. An empty set means that the setting goes back to its original
   * value.
   */
  private Map<SettingKey, Set<String>> wanted(
      List<PartitionRun> moves, MoveFlags flags, Limits limits, Observation seen) {
    Map<SettingKey, Set<String>> wanted = new LinkedHashMap<>();
    new TreeSet<>(borrowed.owned().keySet()).forEach(key -> borrowed.dropIfStale(key, seen));
    new TreeSet<>(borrowed.owned().keySet()).forEach(key -> wanted.put(key, new LinkedHashSet<>()));
    Set<PartitionId> relying = new HashSet<>();
    for (PartitionRun run : moves) {
      for (var need : needsOf(run, flags, seen).settings().entrySet()) {
        wanted.computeIfAbsent(need.getKey(), key -> new LinkedHashSet<>()).addAll(need.getValue());
        borrowed.own(need.getKey());
        relying.add(run.id());
      }
    }
    // Whoever changes a topic's settings rewrites its note, and so has to see to both of its lists.
    Set<String> inUse = new HashSet<>();
    for (SettingKey key : List.copyOf(wanted.keySet())) {
      if (requireNonNull(wanted.get(key)).isEmpty() && others.hasRunnerFor(key)) {
        borrowed.leaveToOtherRunner(key);
        wanted.remove(key);
      } else if (!key.setting().isRate()) {
        inUse.add(key.owner());
      }
    }
    for (String topic : new TreeSet<>(inUse)) {
      Setting.LISTS.stream()
          .map(list -> new SettingKey(list, topic))
          .filter(borrowed::isBorrowed)
          .forEach(key -> wanted.putIfAbsent(key, new LinkedHashSet<>()));
    }
    BiConsumer<SettingKey, List<String>> alsoWanted =
        (key, needed) -> {
          if (wanted.containsKey(key) && borrowed.isBorrowed(key)) {
            wanted.get(key).addAll(needed);
          }
        };
    others.noteMoves(relying, seen);
    others.needsOfOthers(limits, seen).forEach(needs -> needs.settings().forEach(alsoWanted));
    others.movesNotSeenYet(seen).forEach(id -> inForceFor(id, seen).forEach(alsoWanted));
    return wanted;
  }

  /**
   * The temporary values that runs have written to the settings of a partition's topic, and that
   * are still in force. They are kept for a move that another run may have submitted since the
   * observation. From a throttled-replicas list, only this partition's entries are returned.
   */
  private Map<SettingKey, List<String>> inForceFor(PartitionId id, Observation seen) {
    Map<SettingKey, List<String>> written = new LinkedHashMap<>();
    for (Setting setting : Setting.OF_TOPICS) {
      SettingKey key = new SettingKey(setting, id.topic());
      SettingRecord record = borrowed.get(key).record();
      SettingValue now = borrowed.current(key, seen);
      if (record != null && now != null) {
        written.put(
            key,
            ThrottleList.parse(now.own()).stream()
                .filter(record.written()::contains)
                .filter(
                    value ->
                        !setting.isList()
                            || (value.startsWith(id.partition() + ":") && !Note.isPair(value)))
                .toList());
      }
    }
    return written;
  }

  /**
   * Whether a setting's topic still exists, and has not been recreated. If it is gone or recreated,
   * the old value is not put back: the setting's record is dropped, and a list with the run's
   * entries on the new topic is unset.
   */
  private boolean isSameTopic(SettingKey key, Observation seen) {
    Topic topic = seen.topics().get(key.owner());
    BorrowedSetting setting = borrowed.get(key);
    SettingRecord record = setting.record();
    if (topic == null) {
      boolean gone =
          seen.now() - missingSince.computeIfAbsent(key.owner(), name -> seen.now())
              >= Timeouts.CONFIRM;
      borrowed.put(gone ? setting.ended(seen.now()) : setting);
      return false;
    }
    missingSince.remove(key.owner());
    boolean knowsId = record != null && record.topicId() != null;
    if (knowsId ? !requireNonNull(record).predates(topic) : baseline.recreated(topic) == null) {
      return true;
    }
    SettingValue now = borrowed.current(key, seen);
    if (now == null || record == null) {
      return false;
    }
    // If the new topic has our value, our write landed just after its creation.
    if (record.showsIn(now.own()) && key.setting().isList()) {
      Event done = setting.event(Event.Kind.RETURNED, "put back the " + key, null);
      borrowed.propose(
          setting.writing(new BorrowedSetting.Write(null, now.own(), true, true, done)));
      return false;
    }
    if (record.showsIn(now.own())) {
      borrowed.tell(
          key,
          "the %s, which was recreated, is %s: check that this is meant".formatted(key, now.own()),
          now.own());
    }
    borrowed.put(setting.ended(seen.now()));
    return false;
  }
}
