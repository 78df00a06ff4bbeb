package kafkarf.rollout;

import java.util.ArrayList;
import java.util.List;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;
import kafkarf.model.Route;
import kafkarf.model.Topic;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.PartitionGuards;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.settings.LastingMinIsrs;
import kafkarf.rollout.state.Baseline;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Event;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.PartitionRun;
import kafkarf.rollout.state.RunOptions;
import kafkarf.rollout.state.RunState;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.state.WaitReason;
import kafkarf.rollout.traffic.ThrottleBudget;
import org.jspecify.annotations.Nullable;

/**
 * Compares one partition with where the run wants it, and decides whether to start its move, cancel
 * it, wait or skip it.
 */
record PartitionDecider(
    RunOptions options,
    RunState runState,
    Baseline baseline,
    LogDirs logs,
    ThrottleBudget budget,
    LastingMinIsrs.Steps minIsrs) {

  /**
   * Queues a partition that has a move to make, or marks it done. If the partition is missing,
   * recreated or moving, has a new replica that lags, or is on a replica list that the plan does
   * not have, it is made active instead, so that {@link #review} examines it.
   */
  void classify(PartitionRun run, @Nullable Topic topic) {
    if (!options.direction().submitsMoves()) {
      return;
    }
    Partition partition = topic == null ? null : topic.partition(run.id().partition());
    if (topic == null
        || partition == null
        || baseline.recreated(topic) != null
        || partition.moving()
        || run.route().locate(partition) == Route.OFF) {
      run.becomeAdmitted();
    } else if (setNextMove(run, partition).needed()) {
      run.becomeQueued();
    } else if (lagging(run, partition).isEmpty()) {
      run.becomeDone();
    } else {
      run.becomeAdmitted();
    }
  }

  private Direction.Step setNextMove(PartitionRun run, Partition partition) {
    Direction.Step step = options.direction().nextStep(run.route(), partition);
    run.setNextMove(step, partition, sizeOf(run, partition), !lagging(run, partition).isEmpty());
    return step;
  }

  private long sizeOf(PartitionRun run, Partition partition) {
    return logs.sizeOf(run.id(), partition);
  }

  /**
   * The new replicas of a partition that are not in sync. Empty once the partition has reached the
   * end of its plan: a replica that falls behind after that is left to the run's final check of the
   * whole plan.
   */
  private Replicas lagging(PartitionRun run, Partition partition) {
    return run.work().arrived()
        ? Replicas.NONE
        : options.direction().laggingCopies(run.route(), partition, run.wasAccepted());
  }

  /**
   * Decides the next action for a partition that is admitted or in flight, and updates its state.
   *
   * @param topic the topic with its own min ISR, apart from any hold; null if it does not exist
   * @param cancelling whether the run wants the partition's move in flight cancelled
   */
  NextAction review(PartitionRun run, @Nullable Topic topic, Observation seen, boolean cancelling) {
    Partition partition = topic == null ? null : topic.partition(run.id().partition());
    run.stalledBy(null);
    if (topic != null && baseline.recreated(topic) != null) {
      return giveUp(
          run,
          new WaitReason(Guard.TOPIC_RECREATED, "the topic has been recreated (topic-recreated)"));
    }
    if (topic != null && !topic.settings().minIsrKnown()) {
      run.explain(
          Event.Kind.BLOCKED,
          new WaitReason(
              WaitReason.Name.SETTING_UNAVAILABLE, "the settings of its topic cannot be read"));
      return NextAction.BLOCKED;
    }
    if (topic == null || partition == null || run.route().locate(partition) == Route.OFF) {
      // Moves in flight are listed by the controller, so those are never stale.
      boolean certain =
          (partition != null && partition.moving())
              || run.hasLasted(PartitionRun.Wait.OFF_ROUTE, seen.now());
      Violation drift = PartitionGuards.drift(run.id(), run.route(), partition);
      return certain ? giveUp(run, WaitReason.drifted(drift.detail())) : NextAction.BUSY;
    }
    if (partition.moving()) {
      return inFlight(run, topic, partition, seen, cancelling);
    }
    return run.state().inFlight()
        ? landing(run, topic, partition, seen)
        : atRest(run, topic, partition, seen);
  }

  private NextAction giveUp(PartitionRun run, WaitReason reason) {
    if (options.direction().submitsMoves()) {
      run.becomeSkipped(reason);
    } else {
      run.becomeForeign();
    }
    return NextAction.INACTIVE;
  }

  private NextAction inFlight(
      PartitionRun run, Topic topic, Partition partition, Observation seen, boolean cancelling) {
    boolean cancel = cancelling || options.direction().mustCancel(run.route(), partition);
    run.becomeInFlight(partition, options.direction(), cancel, sizeOf(run, partition));
    if (!cancel) {
      Stall stall = Stall.of(run.id(), partition, partition.target(), seen, logs);
      WaitReason stalled =
          objection(run, stall != null ? stall : budget.stallOf(run, partition), List.of());
      run.explain(Event.Kind.STALLED, stalled);
      return stalled == null ? NextAction.BUSY : NextAction.BLOCKED;
    }
    List<Violation> found = new ArrayList<>();
    PartitionGuards.checkCancel(topic, partition, found);
    WaitReason objection =
        objection(
            run, Stall.unresponsive(run.id(), run.from().within(partition.inSync()), seen), found);
    if (objection == null) {
      return run.mayActAt(seen.now()) ? NextAction.CANCEL : NextAction.BUSY;
    }
    run.explain(Event.Kind.BLOCKED, objection);
    return NextAction.BLOCKED;
  }

  /**
   * Decides whether a move or cancel that the controller no longer lists has ended as expected. The
   * broker that described the partition may not know yet, so an unexpected replica list is believed
   * only after a wait.
   */
  private NextAction landing(PartitionRun run, Topic topic, Partition partition, Observation seen) {
    boolean expected =
        run.state() == PartitionRun.State.CANCELLING
            ? partition.replicas().sameBrokers(run.from())
            : partition.replicas().equals(run.to()) && partition.inSync().containsAll(run.added());
    PartitionRun.Wait wait =
        run.wasAccepted() ? PartitionRun.Wait.LANDING : PartitionRun.Wait.UNCONFIRMED_LANDING;
    boolean undone =
        run.wasAccepted() && run.copies() && partition.replicas().sameBrokers(run.from());
    if (!expected && !run.hasLasted(wait, seen.now())) {
      return undone ? NextAction.SEEMS_UNDONE : NextAction.BUSY;
    }
    run.landed(expected, seen.now());
    classify(run, topic);
    return undone ? NextAction.UNDONE : NextAction.LANDED;
  }

  private NextAction atRest(PartitionRun run, Topic topic, Partition partition, Observation seen) {
    if (!options.direction().submitsMoves()) {
      run.becomeDone();
      return NextAction.INACTIVE;
    }
    Direction.Step step = setNextMove(run, partition);
    if (step.needed() && run.hasGoneBack()) {
      return run.hasLasted(PartitionRun.Wait.UNDONE, seen.now())
          ? NextAction.UNDONE
          : NextAction.SEEMS_UNDONE;
    }
    WaitReason lags = options.direction().waitFor(lagging(run, partition), step);
    if (lags != null) {
      run.becomeBlocked(lags);
    } else if (!step.needed()) {
      run.becomeDone();
    } else if (!runState.isDue(run)) {
      run.becomeQueued();
    } else {
      return readyToStart(run, topic, partition, seen);
    }
    return NextAction.INACTIVE;
  }

  private NextAction readyToStart(
      PartitionRun run, Topic topic, Partition partition, Observation seen) {
    boolean reordered = run.route().exactly(partition.replicas()) == Route.OFF;
    if (!run.mayActAt(seen.now())
        || (reordered && !run.hasLasted(PartitionRun.Wait.CANCEL_ORDER, seen.now()))) {
      return run.reason() == null ? NextAction.BUSY : NextAction.BLOCKED;
    }
    WaitReason objection =
        objection(
            run,
            Stall.of(run.id(), partition, run.to(), seen, logs),
            baseline.judge(minIsrs.whileMoving(topic), partition, run.to(), options, logs));
    if (objection == null) {
      return NextAction.START;
    }
    run.becomeBlocked(objection);
    return NextAction.INACTIVE;
  }

  /**
   * Why the partition's move cannot proceed: the {@code stall} if there is one, such as a broker
   * that is down, or else the first violation of a guard that the operator has not waived. Null if
   * there is neither. Also records the stall on the partition.
   */
  private @Nullable WaitReason objection(
      PartitionRun run, @Nullable Stall stall, List<Violation> violations) {
    run.stalledBy(stall);
    if (stall != null) {
      return stall.reason();
    }
    return violations.stream()
        .filter(v -> !v.liftedBy(options.allowed()))
        .findFirst()
        .map(v -> WaitReason.guarded(v.guard(), v.detail()))
        .orElse(null);
  }
}
