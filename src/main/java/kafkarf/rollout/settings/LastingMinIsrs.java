package kafkarf.rollout.settings;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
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
 * Makes a plan's lasting changes of min ISR, each a {@link MinIsrStep}. None is made while the
 * setting is borrowed, so a hold always puts back what it found.
 */
public final class LastingMinIsrs {
  private final Set<String> topics;
  private final Direction direction;
  private final boolean reachesLastStage;
  private final Baseline baseline;
  private final RunState runState;
  private final BorrowedSettings borrowed;
  private final MinIsrGate gate;

  /** From the last observation. A topic is absent if a write to its min ISR may be on its way. */
  private final SortedMap<String, MinIsrStep> steps = new TreeMap<>();

  /** The topics whose moves have just asked for the change. */
  private final Set<String> awaited = new HashSet<>();

  private final SortedMap<String, WaitReason> unfinished = new TreeMap<>();
  private boolean inDoubt;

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

  public void observe(Observation seen) {
    steps.clear();
    awaited.clear();
    inDoubt = false;
    for (String name : seen.request().whole() ? topics : seen.request().topics()) {
      if (topics.contains(name)) {
        observe(new SettingKey(Setting.MIN_ISR, name), seen);
      }
    }
  }

  private void observe(SettingKey key, Observation seen) {
    String name = key.owner();
    SettingValue own = borrowed.original(key, seen);
    SettingRecord record = borrowed.get(key).record();
    boolean doubted = record != null && record.inDoubt(seen.now());
    if ((doubted && requireNonNull(record).overridden())
        || (own == null && seen.settings().containsKey(key))) {
      unfinished.put(name, WaitReason.MIN_ISR_NOT_SET_YET);
      inDoubt |= doubted;
      return;
    }
    MinIsrStep step = baseline.minIsrStep(name, direction.isBack(), seen.topics().get(name), own);
    steps.put(name, step);
    switch (step.state()) {
      case DONE -> unfinished.remove(name);
      case DRIFTED -> unfinished.put(name, WaitReason.drifted(step.drift().detail()));
      case WAITING -> {
        unfinished.putIfAbsent(name, WaitReason.MIN_ISR_NOT_SET_YET);
        inDoubt |= doubted;
      }
    }
  }

  /** The topic as the guards are to judge its moves. */
  public Topic whileMoving(Topic own) {
    MinIsrStep step = steps.get(own.name());
    return step == null ? own : step.whileMoving(own);
  }

  /** Why a move that is about to start has to wait for its topic's min ISR, or null. */
  public @Nullable WaitReason awaitedBy(PartitionRun run) {
    String name = run.id().topic();
    MinIsrStep step = steps.get(name);
    if (!topics.contains(name) || (step != null && !step.isAwaitedBy(run.from(), run.to()))) {
      return null;
    }
    awaited.add(name);
    WaitReason why = unfinished.get(name);
    return new WaitReason(
        WaitReason.Name.MIN_ISR_COMES_FIRST,
        "min.insync.replicas of %s has to be set first, and %s"
            .formatted(
                name,
                why == null || why.equals(WaitReason.MOVES_COME_FIRST)
                    ? WaitReason.MIN_ISR_NOT_SET_YET
                    : why));
  }

  /** Proposes the changes that are due and safe. Call it once this step's holds are proposed. */
  public void reconcile(Observation seen) {
    for (MinIsrStep step : steps.values()) {
      if (step.state() == MinIsrStep.State.WAITING) {
        unfinished.put(step.topic(), propose(step, seen));
      }
    }
  }

  private WaitReason propose(MinIsrStep step, Observation seen) {
    Topic topic =
        requireNonNull(seen.topics().get(step.topic()))
            .withMinIsr(requireNonNull(step.now()).minIsr());
    if (!awaited.contains(step.topic()) && !hasMadeItsMoves(topic)) {
      return WaitReason.MOVES_COME_FIRST;
    }
    if (borrowed.get(step.key()).record() != null || borrowed.isUnsettled(step.key(), seen)) {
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
      // It is recorded with nothing to put back, so that every run knows that it may yet land.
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

  /** A topic that has none belongs to the last stage, and waits for the canary. */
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

  /** The topics whose min ISR is not where the run takes it, each with the reason. */
  public SortedMap<String, WaitReason> unfinished() {
    return new TreeMap<>(unfinished);
  }

  public int done() {
    return topics.size() - unfinished.size();
  }

  /** Whether some change needs only time, or the cluster to recover. */
  public boolean mayProceed() {
    return unfinished.values().stream()
        .anyMatch(why -> !why.equals(WaitReason.MOVES_COME_FIRST) && !why.isDrift());
  }

  /**
   * Whether some change waits for a write that was never answered, which takes a minute at most.
   */
  public boolean awaitsLateWrite() {
    return inDoubt;
  }
}
