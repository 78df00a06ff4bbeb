package kafkarf.rollout.settings;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Reassignment;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Loans;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.records.Records;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Events;
import kafkarf.rollout.state.Notes;
import kafkarf.rollout.state.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Shares a cluster's borrowed settings with the runs of other plans. A run is responsible for the
 * settings that it needs, and for any that no running plan will put back. When a run no longer
 * needs a setting that another run still does, it leaves the setting to that run. So the last run
 * to need a setting puts it back.
 */
public final class OtherPlans {
  private final Records start;
  private final BorrowedSettings borrowed;
  private final Events events;
  private final Map<String, PlanNeeds> others = new TreeMap<>();

  /** This plan's moves in flight that are outside this run's topics. */
  private final Set<PartitionId> carried;

  /**
   * The moves of the plans whose runners were known to be dead before the observation was made.
   * Only for these does the observation prove that a move is over: a live runner records a move
   * before it submits it, and may have submitted it just before it died.
   */
  private Set<PartitionId> unattendedBefore = Set.of();

  private Loans latest;
  private Set<PartitionId> moves = Set.of();

  private Notes notes = Notes.NONE;

  /**
   * The topics whose notes of borrowed settings this run takes over, putting back what they record.
   * A note on any other topic may belong to a run that is alive on another machine.
   */
  private final Set<String> takesNotesOf;

  private final Map<String, String> topicIds = new HashMap<>();
  private final Predicate<PartitionId> isOwnMove;
  private final SortedSet<SettingKey> unsure = new TreeSet<>();

  /**
   * Sets up the sharing of temporarily changed settings with other runs, from the records that were
   * on disk when this run started.
   *
   * @param scope the part of the plan that this run works on
   * @param isOwnMove whether this run manages a partition's move, so that this run's flags decide
   *     which settings the move needs
   */
  public OtherPlans(
      Records start,
      Plan scope,
      Set<String> takesNotesOf,
      Predicate<PartitionId> isOwnMove,
      BorrowedSettings borrowed,
      Events events) {
    this.takesNotesOf = takesNotesOf;
    this.isOwnMove = isOwnMove;
    this.start = start;
    this.borrowed = borrowed;
    this.events = events;
    latest = start.loans();
    carried = new HashSet<>(start.needs().moves());
    scope.moves().forEach(move -> carried.remove(move.id()));
  }

  /**
   * Updates and returns this run's view of the settings that runs have changed and must put back.
   * The sources are loans.json, as other runs have left it, and the notes of original values that
   * runs keep in the observed topics' configs.
   */
  public BorrowedSettings takeIn(Loans loans, Observation seen, long now) {
    // If the cluster's record was lost and begun anew, it lacks what this run has written, or takes
    // that for an original value. Add this run's records again.
    Map<SettingKey, SettingRecord> lost = borrowed.owned();
    lost.entrySet().removeIf(own -> isKnown(own.getValue(), loans.settings().get(own.getKey())));
    latest =
        lost.isEmpty() ? loans : loans.including(start.plan(), needs(start.limits(), moves), lost);
    latest = withNotes(latest, seen);
    borrowed.takeIn(latest, now);
    Set<SettingKey> earlier = start.with(start.run(), latest).needs().keys();
    for (SettingKey key : latest.ownedBy(start.plan()).keySet()) {
      borrowed.inherit(
          key,
          earlier.contains(key)
              ? BorrowedSettings.Origin.EARLIER_RUN
              : BorrowedSettings.Origin.OTHER_PLAN);
    }
    unattendedBefore =
        others.values().stream()
            .filter(needs -> !needs.running())
            .flatMap(needs -> needs.moves().stream())
            .collect(toSet());
    others.clear();
    others.putAll(latest.plans());
    others.remove(start.plan());
    others.replaceAll((plan, needs) -> needs.running() ? needs : takenOver(needs));
    return borrowed;
  }

  private Loans withNotes(Loans loans, Observation seen) {
    Function<SettingKey, @Nullable SettingValue> trusted =
        key -> borrowed.trusted(key, seen, loans);
    notes = notes.after(seen, loans, trusted).without(recreatedBy(seen));
    notes.byTopic().values().stream()
        .filter(noted -> takesNotesOf.contains(noted.name()))
        .forEach(noted -> unsure.addAll(noted.unsure()));
    return notes.addTo(loans, seen, trusted, topic -> !takesNotesOf.contains(topic), isOwnMove);
  }

  /**
   * The topics that have been recreated during this run. Such a topic can show the original
   * settings that a run noted in the config of the deleted topic of the same name, and those must
   * be ignored.
   */
  private Set<String> recreatedBy(Observation seen) {
    Set<String> recreated = new HashSet<>();
    for (String name : takesNotesOf) {
      Topic topic = seen.topics().get(name);
      String id = topic == null ? null : topic.id();
      if (id != null && !id.equals(topicIds.computeIfAbsent(name, first -> id))) {
        recreated.add(name);
      }
    }
    return recreated;
  }

  /**
   * The throttled-replicas lists that could not be restored exactly from what a run noted in the
   * topic's config, because that run's entries cannot be told from somebody else's.
   */
  public SortedSet<SettingKey> notRestored() {
    return unsure;
  }

  /**
   * Whether any setting outside {@code own} is still borrowed, and so is left for another run to
   * put back.
   */
  public boolean borrowBesides(Set<SettingKey> own) {
    return !own.containsAll(
        SettingRecord.toPutBack(borrowed.toSave(others, 0).settings()).keySet());
  }

  private static boolean isKnown(SettingRecord own, @Nullable SettingRecord loans) {
    return own.overridden()
        || (loans != null && (!own.showsIn(loans.original()) || own.showsIn(own.original())));
  }

  private PlanNeeds takenOver(PlanNeeds dead) {
    long settings =
        SettingRecord.toPutBack(latest.settings()).keySet().stream()
            .filter(dead.keys()::contains)
            .count();
    if (settings > 0) {
      events.add(
          Event.Kind.NOTICE,
          "taking over %s borrowed by %s%s"
              .formatted(
                  Words.count(settings, "setting"),
                  dead.name(),
                  dead.path() == null ? "" : ", which nobody is running"));
    }
    return dead.with(Set.of(), dead.moves());
  }

  boolean hasRunnerFor(SettingKey key) {
    return latest.hasOtherRunner(key, start.plan());
  }

  /**
   * Remembers which of this run's moves rely on borrowed settings, and forgets the finished moves
   * of runs that have died.
   */
  void noteMoves(Set<PartitionId> own, Observation seen) {
    moves = own;
    Set<PartitionId> inFlight = seen.reassignments().keySet();
    carried.retainAll(inFlight);
    others.replaceAll(
        (plan, needs) ->
            needs.running()
                ? needs
                : needs.with(
                    Set.of(),
                    needs.moves().stream()
                        .filter(id -> inFlight.contains(id) || !unattendedBefore.contains(id))
                        .collect(toSet())));
  }

  /**
   * The settings needed by the moves in flight that other runs have submitted. Each move is judged
   * by its own plan's flags.
   */
  List<MoveNeeds> needsOfOthers(Limits limits, Observation seen) {
    List<MoveNeeds> found = new ArrayList<>();
    for (PlanNeeds plan :
        Stream.concat(Stream.of(needs(limits, carried)), others.values().stream()).toList()) {
      MoveFlags flags = MoveFlags.ofAnotherRun(plan.limits(), latest.settings());
      for (PartitionId id : new TreeSet<>(plan.moves())) {
        Reassignment move = seen.reassignments().get(id);
        if (move != null) {
          found.add(
              MoveNeeds.of(
                  id,
                  move.source(),
                  move.target(),
                  seen.partition(id),
                  borrowed.unborrowed(id.topic(), seen),
                  seen.brokers(),
                  flags));
        }
      }
    }
    return found;
  }

  /** The moves that other runs may have submitted since the observation. */
  List<PartitionId> movesNotSeenYet(Observation seen) {
    return others.values().stream()
        .flatMap(needs -> needs.moves().stream())
        .filter(id -> !seen.reassignments().containsKey(id))
        .sorted()
        .toList();
  }

  /**
   * The name of a plan that nobody is running, but whose moves in flight rely on borrowed settings.
   * Null if there is none.
   */
  public @Nullable String unattended() {
    return others.values().stream()
        .filter(needs -> !needs.running() && !needs.moves().isEmpty())
        .map(PlanNeeds::name)
        .findFirst()
        .orElse(carried.isEmpty() ? null : start.name());
  }

  private PlanNeeds needs(Limits limits, Set<PartitionId> partitions) {
    return new PlanNeeds(start.name(), true, limits, borrowed.owned().keySet(), partitions);
  }

  /** The cluster's record of borrowed settings, as this run is to save it. */
  public Loans toSave(Limits limits, long now) {
    return Notes.withoutLeftAlone(withNotesLeftAlone(limits, now));
  }

  /**
   * The settings that runs have changed and must put back, including those known only from topic
   * configs, which this run leaves to runs on other machines. This version is for judging the
   * cluster, and is not saved.
   */
  public Loans withNotesLeftAlone(Limits limits, long now) {
    Map<String, PlanNeeds> plans = new HashMap<>(others);
    plans.put(
        start.plan(),
        needs(limits, Stream.concat(moves.stream(), carried.stream()).collect(toSet())));
    plans.values().removeIf(needs -> needs.keys().isEmpty() && needs.moves().isEmpty());
    return borrowed.toSave(plans, now);
  }
}
