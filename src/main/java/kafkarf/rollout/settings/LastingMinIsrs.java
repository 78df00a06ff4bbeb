package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.model.Partition;
import kafkarf.model.Plan;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import kafkarf.model.SettingValue;
import kafkarf.model.Topic;
import kafkarf.rollout.records.SettingRecord;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.MinIsrStep;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.WaitReason;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plan's lasting changes of min ISR, each a {@link MinIsrStep}. No change is made while the
 * topic's min ISR is held (temporarily lowered), so a hold always puts back the value that it
 * found.
 */
public final class LastingMinIsrs {
  private final Set<String> topics;
  private final Direction direction;
  private final boolean reachesLastStage;
  private final Baseline baseline;
  private final RunState runState;
  private final BorrowedSettings borrowed;
  private final MinIsrGate gate;

  private final SortedMap<String, WaitReason> unfinished = new TreeMap<>();

  /**
   * The state of a plan's lasting changes of min ISR, as one observation shows it.
   *
   * @param topics every topic whose min ISR the plan changes
   * @param known the state of each change. A topic is absent if it was not observed, or a write to
   *     its min ISR may be on its way.
   * @param awaitLateWrite whether some change waits for a write that was never answered, which
   *     takes about a minute at most
   */
  public record Steps(
      Set<String> topics, SortedMap<String, MinIsrStep> known, boolean awaitLateWrite) {
    public static final Steps NONE = new Steps(Set.of(), Collections.emptySortedMap(), false);

    /**
     * The topic with the min ISR that the guards judge its moves by: the plan's new value if that
     * is lower, and else the topic's own.
     */
    public Topic whileMoving(Topic own) {
      MinIsrStep step = known.get(own.name());
      return step == null ? own : step.whileMoving(own);
    }

    /** Whether a move that is about to start has to wait for its topic's min ISR. */
    public boolean isAwaitedBy(PartitionRun run) {
      MinIsrStep step = known.get(run.id().topic());
      return topics.contains(run.id().topic())
          && (step == null || step.isAwaitedBy(run.from(), run.to()));
    }
  }

  public LastingMinIsrs(
      Plan plan,
      Direction direction,
      Baseline baseline,
      RunState runState,
      BorrowedSettings borrowed,
      MinIsrGate gate) {
    topics = direction.submitsMoves() ? plan.minIsrTargets().keySet() : Set.of();
    this.direction = direction;
    reachesLastStage = direction.reachesEndOf(plan);
    this.baseline = baseline;
    this.runState = runState;
    this.borrowed = borrowed;
    this.gate = gate;
    topics.forEach(name -> unfinished.put(name, WaitReason.MIN_ISR_NOT_SET_YET));
  }

  /**
   * Finds out where each lasting change of min ISR stands, and remembers which are done, and which
   * topics somebody else has changed.
   */
  public Steps observe(Observation seen) {
    SortedMap<String, MinIsrStep> known = new TreeMap<>();
    boolean inDoubt = false;
    for (String name : seen.request().whole() ? topics : seen.request().topics()) {
      if (!topics.contains(name)) {
        continue;
      }
      SettingKey key = new SettingKey(Setting.MIN_ISR, name);
      MinIsrStep step = stepOf(key, seen);
      if (step == null) {
        unfinished.put(name, WaitReason.MIN_ISR_NOT_SET_YET);
      } else {
        known.put(name, step);
        updateUnfinished(step);
      }
      inDoubt |=
          (step == null || step.state() == MinIsrStep.State.WAITING)
              && borrowed.get(key).state(seen.now()) == BorrowedSetting.State.IN_DOUBT;
    }
    return new Steps(topics, known, inDoubt);
  }

  /**
   * The state of one topic's change of min ISR. Null while a write to its min ISR may be on its
   * way.
   */
  private @Nullable MinIsrStep stepOf(SettingKey key, Observation seen) {
    SettingValue own = borrowed.original(key, seen);
    SettingRecord record = borrowed.get(key).record();
    boolean unanswered = record != null && record.inDoubt(seen.now()) && record.overridden();
    if (unanswered || (own == null && seen.settings().containsKey(key))) {
      return null;
    }
    return baseline.minIsrStep(
        key.owner(), direction.isBack(), seen.topics().get(key.owner()), own);
  }

  private void updateUnfinished(MinIsrStep step) {
    switch (step.state()) {
      case DONE -> unfinished.remove(step.topic());
      case DRIFTED -> unfinished.put(step.topic(), WaitReason.drifted(step.drift().detail()));
      case WAITING -> unfinished.putIfAbsent(step.topic(), WaitReason.MIN_ISR_NOT_SET_YET);
    }
  }

  /**
   * The reason to report for a move that cannot start until its topic's min ISR has been changed.
   */
  public WaitReason waitFor(String topic) {
    WaitReason why = unfinished.get(topic);
    return new WaitReason(
        WaitReason.Name.MIN_ISR_COMES_FIRST,
        "min.insync.replicas of %s has to be set first, and %s"
            .formatted(
                topic,
                why == null || why.equals(WaitReason.MOVES_COME_FIRST)
                    ? WaitReason.MIN_ISR_NOT_SET_YET
                    : why));
  }

  /**
   * Proposes the lasting changes of min ISR that are due, and safe to make now.
   *
   * @param awaited the topics whose moves are waiting for the change
   * @param holds the temporary changes of settings being proposed alongside. A topic's min ISR is
   *     not changed for good while it is temporarily lowered
   */
  public void propose(Steps steps, Set<String> awaited, RequiredSettings.Proposal holds) {
    for (MinIsrStep step : steps.known().values()) {
      if (step.state() == MinIsrStep.State.WAITING) {
        unfinished.put(step.topic(), propose(step, awaited.contains(step.topic()), holds));
      }
    }
  }

  private WaitReason propose(MinIsrStep step, boolean awaited, RequiredSettings.Proposal holds) {
    Observation seen = holds.seen();
    Topic topic =
        requireNonNull(seen.topics().get(step.topic()))
            .withMinIsr(requireNonNull(step.now()).minIsr());
    if (!awaited && !hasMadeItsMoves(topic)) {
      return WaitReason.MOVES_COME_FIRST;
    }
    if (holds.occupies(step.key())) {
      return new WaitReason(WaitReason.Name.HOLD_ENDS_FIRST, "a hold on it has to end first");
    }
    String obstacle = step.obstacle(topic);
    Event.About change = new Event.About(step.key(), step.goal(), step.start());
    if (gate.permits(topic, step.value(), obstacle, change, null, seen.now())) {
      String done =
          step.goal() == null
              ? "min.insync.replicas of %s is inherited again, and is %s"
              : "set min.insync.replicas of %s to %s";
      var write =
          new BorrowedSetting.Write(
              step.goal(),
              step.start(),
              false,
              true,
              change.told(done.formatted(step.topic(), step.value())));
      // Record the write with nothing to put back, so that every run knows that it may yet land.
      borrowed.propose(
          borrowed
              .get(step.key())
              .recording(step.goal(), Set.of(), BorrowedSettings.read(step.key(), seen))
              .writing(write));
      borrowed.own(step.key());
    }
    return obstacle == null
        ? WaitReason.MIN_ISR_NOT_SET_YET
        : new WaitReason(WaitReason.Name.MIN_ISR_BLOCKED, "it cannot change while " + obstacle);
  }

  /**
   * Whether all of a topic's moves are done, so that its min ISR may change. A topic without moves
   * counts as part of the last stage and, except in a rollback, also waits for the canary.
   */
  private boolean hasMadeItsMoves(Topic topic) {
    boolean any = false;
    for (Partition partition : topic.partitions()) {
      PartitionRun run = runState.find(topic.idOf(partition));
      any |= run != null;
      if (run != null && (run.state() != PartitionRun.State.DONE || !run.work().arrived())) {
        return false;
      }
    }
    return any || (reachesLastStage && (direction.isBack() || runState.isPastCanary()));
  }

  /** The topics whose min ISR does not have the run's target value yet, each with the reason. */
  public SortedMap<String, WaitReason> unfinished() {
    return new TreeMap<>(unfinished);
  }

  public int done() {
    return topics.size() - unfinished.size();
  }

  /**
   * Whether some unfinished change of min ISR needs only time, or the cluster to recover. A change
   * that waits for moves, or whose topic somebody else has changed, does not count.
   */
  public boolean mayProceed() {
    return unfinished.values().stream()
        .anyMatch(why -> !why.equals(WaitReason.MOVES_COME_FIRST) && !why.isDrift());
  }
}
