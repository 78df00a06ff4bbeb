package kafkarf.cli.advice;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import kafkarf.app.PlanStatus;
import kafkarf.app.PlanStore;
import kafkarf.message.Words;
import kafkarf.model.Move;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Proposal;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.RefusedException;
import kafkarf.plan.guard.Violation;
import kafkarf.rollout.records.PlanNeeds;
import kafkarf.rollout.state.Direction;
import kafkarf.rollout.state.Observation;
import kafkarf.rollout.state.Stall;
import kafkarf.rollout.status.UnplannedPartitions;
import org.jspecify.annotations.Nullable;

/**
 * Builds the commands that the operator is advised to type next for a plan, so that they keep the
 * flags of the last command. {@link NextSteps} chooses which of them to show.
 *
 * @param goal the command that the guards in {@code allowed} were lifted for
 * @param request the request that the plan was made for, if that is known
 * @param topics the topics that the last command was limited to; empty for all
 * @param elects whether the advised runs get {@code --elect-leaders}
 */
public record Advice(
    String plan,
    ConnectionFlags connection,
    Direction.Goal goal,
    Set<Guard> allowed,
    @Nullable PlanRequest request,
    Set<String> topics,
    boolean elects) {

  public Advice(
      String plan,
      ConnectionFlags connection,
      Direction.Goal goal,
      Set<Guard> allowed,
      @Nullable PlanRequest request) {
    this(
        plan,
        connection,
        goal,
        allowed,
        request,
        Set.of(),
        request != null && request.rules().choosesLeaders());
  }

  public Advice forTopics(Set<String> names) {
    return new Advice(plan, connection, goal, allowed, request, new TreeSet<>(names), elects);
  }

  /**
   * A copy of this advice whose commands take their goal, such as execute or rollback, and their
   * topics from {@code run}. Topics that the operator typed stay as typed, since they may be
   * patterns.
   */
  public Advice forDirection(Direction run) {
    return new Advice(
        plan,
        connection,
        run.goal(),
        allowed,
        request,
        topics.isEmpty() ? run.topics() : topics,
        elects);
  }

  public static Advice forPlan(
      PlanStore plan, ConnectionFlags flags, Direction.Goal goal, Set<Guard> allowed) {
    return new Advice(plan.name(), flags, goal, allowed, plan.request());
  }

  /** Names the plan and the cluster, for the title of a preview. */
  public String planAndCluster(Observation seen) {
    return (PlanNeeds.isPath(plan) ? plan : "every run")
        + " on "
        + connection.cluster(seen.clusterId());
  }

  /**
   * The kafka-rf command called {@code name}, for the plan in {@code folder}. If {@code folder} is
   * no path but a stand-in such as "cleanup", for work that has no plan folder, the command is for
   * the whole cluster.
   */
  public CommandText commandFor(String folder, String name) {
    if (!PlanNeeds.isPath(folder)) {
      return name.equals("cancel") ? connection.command(name, "--all") : connection.command(name);
    }
    return CommandText.of("kafka-rf", name, folder.startsWith("-") ? "./" + folder : folder)
        .with(connection.own());
  }

  public CommandText status() {
    return statusOf(plan).allowing(PlanNeeds.isPath(plan) ? accepted() : List.of());
  }

  public CommandText statusOf(String other) {
    return commandFor(other, "status");
  }

  public CommandText cleanup() {
    return run(Direction.Goal.CLEANUP);
  }

  /**
   * The lifted guards by which the operator accepts a lowered min ISR or changed throttle rates as
   * they are. Unlike other guards, these stay lifted in every advised command.
   */
  private List<Guard> accepted() {
    return Stream.of(Guard.LOWERED_MIN_ISR, Guard.CHANGED_RATES).filter(allowed::contains).toList();
  }

  /**
   * The execute, rollback, cancel or cleanup command for this plan. It repeats the lifted guards
   * only if the last command had the same goal: a guard is lifted for one action, not for its
   * opposite.
   */
  public CommandText run(Direction.Goal wanted) {
    boolean moves = new Direction(wanted, Direction.ALL_STAGES).submitsMoves();
    return commandFor(plan, Words.name(wanted))
        .topics(moves ? topics : Set.of())
        .allowing(wanted == goal ? allowed : accepted())
        .withIf(moves && elects, "--elect-leaders");
  }

  /**
   * A copy of this advice whose runs get {@code --elect-leaders} if {@code asked} is true. False
   * changes nothing.
   */
  public Advice electing(boolean asked) {
    return new Advice(plan, connection, goal, allowed, request, topics, elects || asked);
  }

  /**
   * The command for a new plan's first execute or first rollback. It spells out the throttle, the
   * disk limit and {@code --hold-min-isr} where needed, because no earlier run has recorded them.
   */
  public CommandText first(
      Direction.Goal wanted,
      Proposal content,
      @Nullable Integer diskPercent,
      @Nullable Long throttle) {
    return run(wanted)
        .withIf(!content.weakenedByHold().isEmpty(), "--hold-min-isr")
        .option("--max-disk-percent", diskPercent)
        .throttle(throttle);
  }

  /**
   * A copy of this advice whose runs get {@code --elect-leaders} if the plan's last run had that
   * flag.
   */
  public Advice asLastRun(PlanStatus status) {
    return electing(status.assessment().records().limits().elects());
  }

  CommandText watch() {
    return status().with("--watch");
  }

  /**
   * The cleanup command that gives up on putting settings back on these brokers, which are gone for
   * good.
   */
  CommandText writeOff(List<Integer> brokers) {
    return cleanup().brokers("--forget-brokers", brokers);
  }

  /**
   * Returns the refusal with a command to type added to its cure, for the guards on partitions in
   * mid-move and on rack spread.
   */
  public RefusedException complete(RefusedException refusal, PlanStore.@Nullable Parent parent) {
    Map<Guard, String> cures = new HashMap<>(refusal.cures());
    if (refusal.violations().get(0).guard() == Guard.MID_MOVE) {
      cures.put(
          Guard.MID_MOVE,
          parent != null && parent.undoesFile()
              ? "To undo the whole plan: " + commandFor(parent.folder(), "rollback")
              : "Let the moves finish, or cancel them and run this again: "
                  + run(Direction.Goal.CANCEL).allowing(Set.of(Guard.OTHER_REASSIGNMENTS)));
    }
    CommandText plan = planForRealRacks(refusal.violations());
    if (plan != null) {
      cures.put(Guard.RACK_SPREAD, realRacks(plan.toString()));
    }
    return new RefusedException(refusal.violations(), cures);
  }

  /**
   * The plan command that cures a violation of the rack-spread guard, by planning again from the
   * live cluster. Null if that guard is not violated, or if a reassignment file does not aim at one
   * new replication factor.
   */
  public @Nullable CommandText planForRealRacks(List<Violation> violations) {
    List<Violation> cases =
        violations.stream().filter(v -> v.guard() == Guard.RACK_SPREAD).toList();
    if (request != null) {
      return cases.isEmpty() ? null : planFor(request);
    }
    Set<String> names = new TreeSet<>();
    Set<Integer> factors = new HashSet<>();
    for (Violation each : cases) {
      if (each.move() != null) {
        Move move = each.move();
        names.add(move.id().topic());
        factors.add(move.to().size() == move.from().size() ? 0 : move.to().size());
      }
    }
    return factors.size() != 1 || factors.contains(0)
        ? null
        : planOf(names).option("--replication-factor", factors.iterator().next());
  }

  public static String realRacks(String command) {
    return "These lists were not made for the racks that the brokers have. Plan from the live"
        + " cluster: "
        + command;
  }

  /**
   * Says how to mend the cause of a stall, ending with the command to type then. Where a higher
   * throttle is the cure and the plan is running, that command is adjust in place of {@code
   * resume}.
   */
  public String cure(Stall stall, CommandText resume, boolean running) {
    Stall.Need need = stall.need();
    CommandText faster = resume;
    if (need != null && stall.cause() == Stall.Cause.OUTGROWS_THEIR_RATE) {
      faster = connection.setting(need.rate(), Long.toString(need.bytesPerSecond()));
    } else if (need != null) {
      faster = (running ? commandFor(plan, "adjust") : resume).throttle(need.bytesPerSecond());
    }
    String cure =
        switch (stall.cause()) {
          case BROKER_DOWN ->
              "Start broker %1$s. A run that is still waiting then goes on by itself; if none is:";
          case BROKER_UNRESPONSIVE ->
              "Check that broker %1$s is running, and that its advertised address can be reached"
                  + " from here. Then:";
          case NO_LEADER -> "Bring a replica that was in sync back online, then:";
          case OLD_REPLICA_OUT_OF_SYNC ->
              "Look at the log of broker %1$s, and restart it if it is not fetching. Then:";
          case DISK_FULL ->
              "Free space on broker %1$s. Or cancel, and plan again with --exclude-brokers %1$s:";
          case OUTGROWS_THROTTLE ->
              "Kafka charges the throttle for the followers in sync too. This is enough:";
          case OUTGROWS_THEIR_RATE -> "Theirs stands. If they agree, this is enough:";
          case ADDED_AND_REMOVED ->
              "Kafka 4.4 does that if the original list is submitted in mid-copy. Only a cancel"
                  + " ends it:";
          case NOT_CATCHING_UP ->
              "The writes do not explain it. Look at the log and the network of broker %1$s and of"
                  + " the leader. Then:";
        };
    boolean cancels =
        stall.cause() == Stall.Cause.DISK_FULL || stall.cause() == Stall.Cause.ADDED_AND_REMOVED;
    return cure.formatted(stall.broker()) + " " + (cancels ? run(Direction.Goal.CANCEL) : faster);
  }

  public CommandText planFor(PlanRequest wanted) {
    return PlanFlags.of(planOf(List.of()), wanted);
  }

  /**
   * The plan commands that give the partitions added since this plan was made the same replication
   * factor as the rest.
   */
  public List<CommandText> plansFor(UnplannedPartitions unplanned) {
    Map<List<String>, Set<String>> topics = new LinkedHashMap<>();
    for (var added :
        Stream.concat(unplanned.added().stream(), unplanned.recreated().stream()).toList()) {
      List<String> factors =
          CommandText.of()
              .option("--current-rf", added.replicationFactor())
              .option("--replication-factor", added.wanted())
              .words();
      topics.computeIfAbsent(factors, flags -> new TreeSet<>()).add(added.partition().topic());
    }
    return topics.entrySet().stream()
        .map(group -> placedAlike(planOf(group.getValue()).with(group.getKey())))
        .toList();
  }

  private CommandText planOf(Collection<String> topics) {
    return CommandText.of("kafka-rf", "plan").with(connection.own()).topics(topics);
  }

  /** Adds the flags that make a further plan place replicas as this plan did. */
  private CommandText placedAlike(CommandText command) {
    return request == null
        ? command
        : command
            .with(PlanFlags.placing(request))
            .brokers("--replace-brokers", request.rules().replacedBrokers());
  }
}
