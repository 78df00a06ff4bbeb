package kafkarf.sim;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.ReplicaId;
import kafkarf.model.Replicas;
import kafkarf.model.Setting;
import kafkarf.model.SettingChange;
import kafkarf.model.SettingKey;
import kafkarf.model.Timeouts;
import kafkarf.plan.guard.Guard;
import kafkarf.rollout.RunResult;
import kafkarf.rollout.records.Limits;
import kafkarf.rollout.records.Note;
import kafkarf.rollout.state.Direction;

/**
 * Checks the promises against the cluster's true state, after every act of the tool and as time
 * passes. No client can know of a fault that came after the data it acted on, so an act is excused
 * if somebody disturbed the same topic or setting in that gap, and only then.
 */
final class Referee {
  /**
   * How long after a disturbance the tool may take to notice a missing throttle: a stale read, its
   * own settling time, and its next observation.
   */
  private static final long NOTICE = Scenario.MOST_LAG + Timeouts.SETTLE + 1_500;

  /** The longest that the simulator takes from a broker's answer to the act that follows it. */
  private static final long INSTANT = 30;

  private final SimCluster cluster;
  private final Limits limits;
  private final Map<PartitionId, PlannedLists> planned;
  private final Map<String, String> topicIds = new HashMap<>();
  private final Set<Plan> followed = new HashSet<>();

  /**
   * The moves in flight that the tool submitted, with the start of the observation that each was
   * based on.
   */
  private final Map<SimPartition, Long> ours = new LinkedHashMap<>();

  /** The replicas that the tool has added, each with the same. */
  private final Map<ReplicaId, Long> added = new HashMap<>();

  /**
   * By topic: when somebody else, or a late write, last changed whether it allows unclean
   * elections.
   */
  private final Map<String, Long> uncleanLandedAt = new HashMap<>();

  private final Map<Object, Long> disturbedAt = new HashMap<>();
  private final Set<PartitionId> meddledWith = new HashSet<>();
  private final ExpectedSettings expected;
  private final ExpectedMinIsrs lasting;
  private final Set<SimPartition> original;
  private final ThreadLocal<Long> lastLook = ThreadLocal.withInitial(() -> 0L);

  /** What the process that is acting was started with. */
  private record Flags(Set<Guard> lifted, boolean throttled, Predicate<String> topics) {
    boolean mayStopWrites() {
      return lifted.contains(Guard.WRITE_OUTAGE) || lifted.contains(Guard.BELOW_MIN_ISR);
    }
  }

  private final ThreadLocal<Flags> flags =
      ThreadLocal.withInitial(() -> new Flags(Set.of(), true, topic -> true));

  /** The moves that a run of their own plan has left unthrottled, or has let stop writes. */
  private final Set<SimPartition> unthrottled = new HashSet<>();

  private final Set<SimPartition> mayStopWrites = new HashSet<>();

  /** The topics whose min ISR somebody else has changed. */
  private final Set<String> minIsrMeddledWith = new HashSet<>();

  /** The settings that the tool wrote to a topic which had been recreated since it last looked. */
  private final Set<SettingKey> strayWrites = new HashSet<>();

  private long throttlesDisturbedAt = Long.MIN_VALUE;

  /** Since when the tool has been running without faults of its own. */
  private long attentiveSince = Long.MAX_VALUE;

  Referee(Scenario scenario) {
    cluster = scenario.cluster();
    limits = scenario.limits();
    planned = PlannedLists.of(scenario.plan());
    scenario.plan().topics().forEach((name, stamp) -> topicIds.put(name, stamp.id()));
    expected = new ExpectedSettings(cluster);
    lasting = new ExpectedMinIsrs(scenario, planned);
    original = Set.copyOf(cluster.partitions());
    cluster.completing = this::completing;
    cluster.fenced = this::disturbedEverything;
    cluster.timedOut = this::hindered;
    cluster.electingUncleanly = this::electingUncleanly;
  }

  /**
   * A process starts on a plan. Its flags give up promises for that plan's partitions, and for no
   * others.
   */
  void starting(Set<PartitionId> ofPlan, Set<Guard> lifted, long throttle) {
    flags.set(new Flags(lifted, throttle != Limits.NO_THROTTLE, topic -> true));
    if (lifted.contains(Guard.UNCLEAN_ELECTION)) {
      added.keySet().removeIf(replica -> ofPlan.contains(replica.partition()));
    }
    if (!flags.get().throttled()) {
      ours.keySet().stream().filter(p -> ofPlan.contains(p.id)).forEach(unthrottled::add);
    }
  }

  /** An apply has made another plan, whose lists are allowed from now on too. */
  void follow(Plan plan) {
    if (followed.add(plan)) {
      PlannedLists.of(plan).forEach((id, lists) -> planned.merge(id, lists, PlannedLists::then));
    }
    plan.topics()
        .forEach(
            (name, stamp) ->
                topicIds.compute(name, (same, id) -> isPlanned(name) ? id : stamp.id()));
  }

  /** The process that is starting moves these topics. */
  void heading(Set<String> topics, boolean back) {
    flags.set(new Flags(flags.get().lifted(), flags.get().throttled(), topics::contains));
    lasting.heading(topics, back);
  }

  /** The operator has declared a broker gone for good, so nothing is owed to it. */
  void writtenOff(int broker) {
    added.keySet().removeIf(replica -> replica.broker() == broker);
    Setting.RATES.forEach(rate -> expected.writtenOff(SettingKey.of(rate, broker)));
  }

  boolean isMinIsrMeddledWith(String topic) {
    return minIsrMeddledWith.contains(topic);
  }

  boolean isUncleanElectionMeddledWith() {
    return !uncleanLandedAt.isEmpty();
  }

  boolean tookStrayWrite(SettingKey key) {
    return strayWrites.contains(key);
  }

  void looking() {
    lastLook.set(cluster.now());
  }

  void attentive(boolean running) {
    attentiveSince = running ? cluster.now() : Long.MAX_VALUE;
  }

  void hindered() {
    attentiveSince = Math.max(attentiveSince, cluster.now());
  }

  /** Somebody changed a topic's partitions. */
  void disturbed(String topic) {
    disturbedAt.put(topic, cluster.now());
  }

  /** A broker came or went, or a leader moved: the set of rates that matter has changed. */
  void disturbedEverything() {
    cluster.topics.keySet().forEach(this::disturbed);
    throttlesDisturbedAt = cluster.now();
  }

  void meddled(SimPartition partition) {
    disturbed(partition.id.topic());
    meddledWith.add(partition.id);
    added.keySet().removeIf(replica -> replica.partition().equals(partition.id));
    ours.remove(partition);
  }

  void somebodySet(SettingKey key, String value) {
    if (!lasting.isPlanned(key)) {
      expected.somebodySet(key, value);
    }
    disturbedAt.put(key, cluster.now());
    throttlesDisturbedAt = cluster.now();
    if (key.setting() == Setting.MIN_ISR) {
      disturbed(key.owner());
      minIsrMeddledWith.add(key.owner());
      lasting.abandon(key.owner());
    }
    if (key.setting() == Setting.UNCLEAN_ELECTION) {
      uncleanLandedAt.put(key.owner(), cluster.now());
    }
  }

  /** No client can stop a late write, or know what it has overwritten. */
  void landsLate(SettingKey key, long sentAt) {
    expect(key, sentAt);
    throttlesDisturbedAt = cluster.now();
    if (key.setting() == Setting.MIN_ISR) {
      disturbed(key.owner());
    }
    if (key.setting() == Setting.UNCLEAN_ELECTION) {
      uncleanLandedAt.put(key.owner(), cluster.now());
    }
  }

  private void expect(SettingKey key, long basedOnLookAt) {
    if (!lasting.isPlanned(key)) {
      expected.toolSet(key, excused(key, basedOnLookAt));
    }
  }

  /** Whether the topic has only the partitions and lists that the plan gave it. */
  boolean isUntouched(String topic) {
    return isPlanned(topic)
        && meddledWith.stream().noneMatch(id -> id.topic().equals(topic))
        && original.containsAll(cluster.topics.get(topic).partitions());
  }

  private boolean excused(Object what, long basedOnLookAt) {
    return disturbedAt.getOrDefault(what, Long.MIN_VALUE) >= basedOnLookAt - Scenario.MOST_LAG;
  }

  private boolean isPlanned(String topic) {
    return cluster.topics.containsKey(topic)
        && cluster.topics.get(topic).id().equals(topicIds.get(topic));
  }

  void alter(SettingChange change, Runnable apply) {
    SettingKey key = change.key();
    String topic = key.setting().isRate() ? "" : key.owner();
    expect(key, lastLook.get());
    require(
        topic.isEmpty()
            || isPlanned(topic)
            || excused(topic, lastLook.get())
            || (undoesStrayWrite(change) && topicIds.containsKey(topic)),
        "changed the " + key + ", outside the plan");
    if (!topic.isEmpty() && !isPlanned(topic) && excused(topic, lastLook.get())) {
      strayWrites.add(key);
    }
    if (key.setting() == Setting.MIN_ISR && isPlanned(topic) && !excused(topic, lastLook.get())) {
      require(
          cluster.topics.get(topic).partitions().stream()
              .allMatch(p -> p.hasLeader() && (!cluster.modern || p.elr.isEmpty())),
          "changed min ISR of " + topic + " while a partition had no leader, or had an ELR");
    }
    boolean wasOff = key.setting() == Setting.UNCLEAN_ELECTION && !cluster.electsUncleanly(topic);
    harmless(topic, "changing the " + key, apply);
    if (wasOff
        && cluster.electsUncleanly(topic)
        && isPlanned(topic)
        && !excused(topic, lastLook.get())) {
      for (SimPartition p : cluster.topics.get(topic).partitions()) {
        require(
            p.replicas.minus(p.isr).stream().noneMatch(broker -> isPartialCopyOfOurs(p, broker)),
            "allowed unclean elections again beside a partial copy of " + p);
      }
    }
    if (key.setting() == Setting.MIN_ISR) {
      lasting.written(topic, !isUntouched(topic) || excused(topic, lastLook.get()));
    }
  }

  /** A write can land on a topic that has just been recreated, and has to be undone there. */
  private boolean undoesStrayWrite(SettingChange change) {
    return change.value() == null || Note.on(change.key().owner(), cluster::setting) != null;
  }

  void submit(PartitionId id, Replicas target, Runnable apply) {
    SimPartition partition = cluster.partition(id);
    boolean excused = excused(id.topic(), lastLook.get());
    if (excused
        && topicIds.containsKey(id.topic())
        && !(planned.containsKey(id) && planned.get(id).names(target))) {
      // A list that was submitted again, to clear an ELR, may have raced with somebody's move.
      apply.run();
      return;
    }
    if (isPlanned(id.topic()) && !partition.moving() && partition.replicas.equals(target)) {
      harmless(id.topic(), "submitting the list of " + id + " again", apply);
      return;
    }
    require(
        planned.containsKey(id) && planned.get(id).names(target),
        "moved " + id + " to " + target + ", outside the plan");
    require(
        excused
            || (isPlanned(id.topic())
                && planned.get(id).explains(partition.replicas)
                && !partition.moving()),
        "moved " + partition + ", which was in flight or not the plan's");
    if (!excused && isUntouched(id.topic())) {
      lasting.checkSubmitted(partition, target);
    }
    harmless(id.topic(), "moving " + id + " to " + target, keepingLiveCopies(partition, apply));
    if (partition == null
        || !partition.moving()
        || !isPlanned(id.topic())
        || (excused && meddledWith.contains(id))) {
      return;
    }
    ours.put(partition, lastLook.get());
    for (int broker : partition.adding.toList()) {
      boolean exposed = flags.get().lifted().contains(Guard.UNCLEAN_ELECTION);
      added.compute(
          new ReplicaId(id, broker), (replica, before) -> exposed ? null : lastLook.get());
    }
    mark(unthrottled, partition, !flags.get().throttled());
    mark(mayStopWrites, partition, flags.get().mayStopWrites());
    ours.keySet().removeIf(each -> !each.moving() || !isPlanned(each.id.topic()));
    // The limits of a run are for its own topics.
    List<SimPartition> counted =
        ours.keySet().stream().filter(p -> flags.get().topics().test(p.id.topic())).toList();
    require(counted.size() <= limits.maxPartitions(), counted.size() + " partitions are in flight");
    for (int broker :
        partition.adding.isEmpty()
                || excused
                || throttlesDisturbedAt >= lastLook.get() - Scenario.MOST_LAG
            ? List.<Integer>of()
            : partition.adding.plus(Replicas.of(partition.leader)).toList()) {
      require(
          counted.stream()
                  .filter(
                      p -> p.adding.contains(broker) || (p.leader == broker && !p.adding.isEmpty()))
                  .count()
              <= limits.maxPerBroker(),
          "too many partitions are in flight on broker " + broker);
    }
    require(
        isThrottled(partition, mayBeUnlisted(partition))
            || throttlesDisturbedAt >= lastLook.get() - Scenario.MOST_LAG - Timeouts.SETTLE
            || excused,
        "started " + partition + " unthrottled");
  }

  private static void mark(Set<SimPartition> marked, SimPartition partition, boolean applies) {
    marked.remove(partition);
    if (applies) {
      marked.add(partition);
    }
  }

  void cancel(PartitionId id, Runnable apply) {
    SimPartition partition = cluster.partition(id);
    if (partition != null && partition.moving() && !excused(id.topic(), lastLook.get())) {
      require(
          isPlanned(id.topic())
              && planned.containsKey(id)
              && planned.get(id).names(partition.target()),
          "cancelled somebody else's move of " + partition);
      require(
          !partition.isr.minus(partition.adding).isEmpty(),
          "cancelled " + partition + ", which has only new replicas in sync");
    }
    harmless(id.topic(), "cancelling " + id, keepingLiveCopies(partition, apply));
  }

  /** An act may drop a copy only if every in-sync copy that it keeps is really alive. */
  private Runnable keepingLiveCopies(SimPartition partition, Runnable apply) {
    if (partition == null || excused(partition.id.topic(), lastLook.get())) {
      return apply;
    }
    return () -> {
      Replicas before = partition.replicas;
      apply.run();
      require(
          partition.replicas.containsAll(before) || liveCopies(partition) == partition.isr.size(),
          "dropped copies of " + partition + ", relying on a broker that has crashed");
    };
  }

  /** The in-sync replicas whose brokers are alive, or were an instant ago. */
  private int liveCopies(SimPartition partition) {
    return partition
        .isr
        .filter(
            broker ->
                cluster.crashedAt.getOrDefault(broker, cluster.now()) >= cluster.now() - INSTANT)
        .size();
  }

  /** A run has said that it is complete, whatever the faults. */
  void checkComplete(Direction goal) {
    for (String topic : goal.submitsMoves() ? lasting.topics() : Set.<String>of()) {
      require(
          !covers(goal, topic)
              || excused(topic, lastLook.get())
              || lasting.isAt(topic, goal.isBack()),
          "exited 0 with the wrong min ISR on " + topic);
    }
    planned.forEach(
        (id, lists) -> {
          if (goal.submitsMoves()
              && covers(goal, id.topic())
              && !excused(id.topic(), lastLook.get())) {
            SimPartition partition = cluster.partition(id);
            Replicas wanted = lists.goal(goal.isBack());
            require(
                isPlanned(id.topic())
                    && partition.replicas.equals(wanted)
                    && liveCopies(partition) == wanted.size(),
                "exited 0 with " + partition + ", not with live copies on " + wanted);
          }
        });
  }

  private static boolean covers(Direction goal, String topic) {
    return goal.topics().isEmpty() || goal.topics().contains(topic);
  }

  private void harmless(String topic, String act, Runnable apply) {
    List<SimPartition> all =
        cluster.topics.containsKey(topic) && !excused(topic, lastLook.get())
            ? cluster.topics.get(topic).partitions()
            : List.of();
    List<SimPartition> led = all.stream().filter(SimPartition::hasLeader).toList();
    List<SimPartition> accepting =
        all.stream()
            .filter(
                p -> cluster.accepts(p.id) && p.writableSince < lastLook.get() - Scenario.MOST_LAG)
            .toList();
    apply.run();
    led.forEach(p -> require(p.hasLeader(), act + " left " + p + " without an in-sync replica"));
    accepting.forEach(
        p ->
            require(
                cluster.accepts(p.id) || flags.get().mayStopWrites(),
                act + " stopped writes to " + p));
  }

  private boolean isPartialCopyOfOurs(SimPartition partition, int broker) {
    return isPlanned(partition.id.topic())
        && partition.neverInSync.contains(broker)
        && added.containsKey(new ReplicaId(partition.id, broker));
  }

  /**
   * No acknowledged record may be lost to a replica that the tool has added. Any other is the
   * topic's own affair.
   */
  private void electingUncleanly(SimPartition partition, int broker) {
    require(
        !isPartialCopyOfOurs(partition, broker)
            || uncleanLandedAt.getOrDefault(partition.id.topic(), Long.MIN_VALUE)
                >= added.get(new ReplicaId(partition.id, broker)) - Scenario.MOST_LAG,
        "lost records of " + partition + " to the partial copy on broker " + broker);
    disturbedEverything();
  }

  private void completing(SimPartition partition) {
    Long basedOn = ours.remove(partition);
    if (basedOn == null && meddledWith.contains(partition.id)) {
      // In mid-move, somebody else's list can read just like one of the plan's.
      disturbed(partition.id.topic());
    }
    if (basedOn != null
        && !mayStopWrites.contains(partition)
        && !excused(partition.id.topic(), basedOn)
        && cluster.accepts(partition.id)) {
      require(
          partition.isr.countIn(partition.target())
              >= Math.min(cluster.minIsr(partition.id.topic()), partition.target().size()),
          "completing " + partition + " stops its writes");
    }
  }

  /**
   * A partition is off its leader's list while an old follower lags, and until the tool has had
   * time to see that it is back.
   */
  private boolean mayBeUnlisted(SimPartition partition) {
    return !partition.laggingOld().isEmpty()
        || (partition.laggedAt >= ours.get(partition) - NOTICE
            && cluster.now() - NOTICE <= Math.max(attentiveSince, partition.laggedAt));
  }

  private boolean isThrottled(SimPartition partition, boolean mayBeUnlisted) {
    return !partition.hasLeader()
        || unthrottled.contains(partition)
        || partition.copied.keySet().stream()
            .filter(broker -> partition.adding.contains(broker) && !cluster.down.contains(broker))
            .allMatch(
                broker ->
                    cluster.throttle(partition, broker, false) != null
                        && (mayBeUnlisted
                            || cluster.throttle(partition, partition.leader, true) != null));
  }

  /** Checked between any two effects, and while the tool is dead. */
  void checkThrottles() {
    ours.keySet().removeIf(each -> !each.moving() || !isPlanned(each.id.topic()));
    boolean hadTimeToNotice =
        cluster.now() - NOTICE > Math.max(attentiveSince, throttlesDisturbedAt);
    ours.forEach(
        (partition, basedOn) -> {
          boolean undisturbed =
              throttlesDisturbedAt < basedOn - NOTICE && !excused(partition.id.topic(), basedOn);
          require(
              isThrottled(partition, mayBeUnlisted(partition)) || !(undisturbed || hadTimeToNotice),
              partition + " is copying unthrottled");
          require(
              !hadTimeToNotice || !slowsOldFollower(partition),
              "the throttle keeps an old follower of " + partition + " out of the ISR");
        });
  }

  private boolean slowsOldFollower(SimPartition partition) {
    return partition.laggingSince < cluster.now() - NOTICE
        && partition.hasLeader()
        && !partition.laggingOld().filter(cluster::isAlive).isEmpty()
        && !excused(partition.id.topic(), cluster.now() - NOTICE)
        && !"*"
            .equals(cluster.setting(new SettingKey(Setting.LEADER_REPLICAS, partition.id.topic())))
        && cluster.throttle(partition, partition.leader, true) != null;
  }

  /**
   * A run that has given up for the writes must have had a partition that could not finish alone,
   * or only just.
   */
  void checkTooHot(Direction goal, long throttle) {
    require(
        planned.entrySet().stream()
            .anyMatch(
                each -> {
                  SimPartition partition = cluster.partition(each.getKey());
                  if (partition == null) {
                    return false;
                  }
                  Replicas from = partition.replicas.minus(partition.adding);
                  Replicas added = each.getValue().goal(goal.isBack()).minus(from);
                  long writes = partition.log.writes;
                  return !added.isEmpty()
                      && (sharedLoad(partition.leader, true)
                                  + writes * (from.size() + added.size() - 1)
                              > 0.8 * throttle
                          || added.stream()
                              .anyMatch(
                                  broker -> sharedLoad(broker, false) + writes > 0.8 * throttle));
                }),
        "gave up, though each partition could finish alone");
  }

  /** What the replicas in sync, and the old ones that lag, take of a link under a list of *. */
  private long sharedLoad(int broker, boolean sending) {
    return cluster.partitions().stream()
        .filter(
            p ->
                "*"
                    .equals(
                        cluster.setting(
                            new SettingKey(
                                sending ? Setting.LEADER_REPLICAS : Setting.FOLLOWER_REPLICAS,
                                p.id.topic()))))
        .filter(p -> p.isr.plus(p.laggingOld()).contains(broker) && sending == (p.leader == broker))
        .mapToLong(p -> p.log.writes * (sending ? p.isr.size() + p.laggingOld().size() - 1 : 1))
        .sum();
  }

  /** An adjustment has said that a throttle is in force. */
  void checkRate(long throttle) {
    for (SimPartition partition : ours.keySet()) {
      for (int broker : partition.adding.filter(cluster::isAlive).toList()) {
        SettingKey rate = SettingKey.of(Setting.FOLLOWER_RATE, broker);
        require(
            excused(rate, lastLook.get())
                || excused(partition.id.topic(), lastLook.get())
                || Long.toString(throttle).equals(cluster.setting(rate)),
            "the " + rate + " is not " + throttle);
      }
    }
  }

  /** The faults have stopped, and a last run has ended. */
  void checkEnd(Direction goal, RunResult result) {
    planned.forEach(
        (id, lists) -> {
          SimPartition partition = cluster.partition(id);
          if (result.skipped().containsKey(id)) {
            require(
                meddledWith.contains(id) || !isPlanned(id.topic()),
                "skipped " + id + ", which nobody else had touched");
          } else {
            Replicas wanted = lists.goal(goal.isBack());
            require(
                isPlanned(id.topic()) && !partition.moving() && partition.replicas.equals(wanted),
                "ended with "
                    + partition
                    + ", not on "
                    + wanted
                    + ", and did not report it: "
                    + result.why());
          }
        });
    for (String topic : lasting.topics()) {
      require(
          result.minIsrLeft().containsKey(topic)
              ? !isUntouched(topic)
                  && (!isPlanned(topic) || lasting.isAt(topic, true) || lasting.isAt(topic, false))
              : lasting.isAt(topic, goal.isBack()),
          "ended with the wrong min ISR on " + topic + ": " + result.why());
    }
    boolean leftOut =
        goal.isForward() && cluster.partitions().stream().anyMatch(this::isNewAndOffTarget);
    require(
        (result.outcome() == RunResult.Outcome.COMPLETE)
                == (result.skipped().isEmpty() && !leftOut && result.minIsrLeft().isEmpty())
            && result.borrowed().isEmpty(),
        "ended as " + result.why() + ", with " + result.borrowed());
    expected.checkAllPutBack();
  }

  /**
   * Whether a partition came after planning, and has a factor that the plan gives none of its
   * topic.
   */
  private boolean isNewAndOffTarget(SimPartition partition) {
    String topic = partition.id.topic();
    return isPlanned(topic)
        && !original.contains(partition)
        && planned.keySet().stream().anyMatch(id -> id.topic().equals(topic))
        && planned.entrySet().stream()
            .noneMatch(
                each ->
                    each.getKey().topic().equals(topic)
                        && each.getValue().goal(false).size()
                            == partition.replicas.size() - partition.adding.size());
  }

  static void require(boolean holds, String failure) {
    if (!holds) {
      throw new AssertionError(failure);
    }
  }
}
