package kafkarf.rollout;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.guard.Route;
import kafkarf.model.Loan;
import kafkarf.model.Move;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Plan;
import kafkarf.model.Replicas;
import kafkarf.model.RunRecord;
import kafkarf.model.SettingKey;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Where each partition of a plan stands, from the plan and the cluster alone.
 *
 * @param rollingBack whether the last run was a rollback; "done" then means back at the original
 *     list
 * @param borrowed the settings that a run has yet to put back
 */
public record Standing(
    boolean rollingBack,
    List<Entry> entries,
    long bytesDone,
    long bytesTotal,
    SortedMap<SettingKey, Loan> borrowed,
    Leftovers leftovers,
    Unplanned unplanned) {
  /** The names appear in JSON output. */
  public enum State {
    DONE,
    OUT_OF_SYNC,
    MOVING,
    WAITING,
    DRIFTED
  }

  /**
   * One partition.
   *
   * @param partition null if it is gone, or its topic was recreated
   * @param stage the stage that it is in or waits for; its last one when it is done
   */
  public record Entry(
      PartitionId id,
      State state,
      @Nullable Partition partition,
      Replicas original,
      Replicas target,
      int stage,
      List<Progress.Copy> copies,
      @Nullable Stall stall) {
    private boolean hasLeftOriginal() {
      return partition != null && !partition.replicas().sameBrokers(original);
    }
  }

  /**
   * Compares the plan with a look. An earlier look, if there is one, shows which partitions outgrow
   * the throttle.
   */
  public static Standing of(
      Plan plan, @Nullable RunRecord record, Look look, @Nullable Look earlier) {
    Baseline baseline = new Baseline(plan, record, look, false);
    baseline.requireSameCluster(look);
    boolean back = record != null && record.rollingBack();
    Map<PartitionId, Route> routes = Route.of(plan);
    Map<PartitionId, Partition> moving = new HashMap<>();
    for (PartitionId id : look.reassignments().keySet()) {
      Partition partition = look.partition(id);
      if (partition != null) {
        moving.put(id, partition);
      }
    }
    Map<PartitionId, Stall> outgrowing =
        earlier == null
            ? Map.of()
            : Growth.outgrowing(moving, earlier.sizes(), look.now() - earlier.now(), look);
    List<Entry> entries = new ArrayList<>();
    long total = 0;
    long left = 0;
    for (Move move : plan.moves()) {
      Topic topic = look.topics().get(move.id().topic());
      Partition partition =
          topic == null || baseline.recreated(topic) != null
              ? null
              : topic.partition(move.id().partition());
      Entry entry =
          entry(
              move,
              requireNonNull(routes.get(move.id())),
              partition,
              back,
              look,
              outgrowing.get(move.id()));
      entries.add(entry);
      if (partition != null && entry.state() != State.DRIFTED) {
        Replicas wanted = back ? move.dropped() : move.added();
        total += wanted.size() * partition.knownBytes();
        left +=
            wanted.minus(partition.replicas()).size() * partition.knownBytes()
                + entry.copies().stream()
                    .filter(copy -> wanted.contains(copy.broker()))
                    .mapToLong(Progress.Copy::left)
                    .sum();
      }
    }
    return new Standing(
        back,
        entries,
        Math.max(0, total - left),
        total,
        record == null ? new TreeMap<>() : record.borrowed(),
        Leftovers.of(plan, record, look),
        Unplanned.of(plan, back, baseline, look));
  }

  private static Entry entry(
      Move move,
      Route route,
      @Nullable Partition partition,
      boolean back,
      Look look,
      @Nullable Stall outgrowing) {
    int at = partition == null ? Route.OFF : route.locate(partition);
    if (partition == null || at == Route.OFF) {
      return new Entry(
          move.id(),
          State.DRIFTED,
          partition,
          move.from(),
          move.to(),
          route.legs().get(0).stage(),
          List.of(),
          null);
    }
    Replicas goal = back ? move.from() : move.to();
    boolean arrived = !partition.moving() && partition.replicas().equals(goal);
    int leg = Math.max(0, Math.min(route.end() - 1, partition.moving() ? at - 1 : at));
    Stall stall =
        arrived
            ? Stall.ofArrived(move.id(), partition, look)
            : Stall.of(
                move.id(),
                partition,
                partition.moving() ? partition.target() : goal,
                look,
                look.sizes());
    State state = partition.moving() ? State.MOVING : State.WAITING;
    if (arrived) {
      state = stall == null ? State.DONE : State.OUT_OF_SYNC;
    }
    return new Entry(
        move.id(),
        state,
        partition,
        move.from(),
        move.to(),
        route.legs().get(leg).stage(),
        Progress.Copy.of(move.id(), partition, look.sizes()),
        stall != null ? stall : outgrowing);
  }

  /**
   * The counts, given the rate measured between looks. A partition that has drifted counts as
   * skipped.
   */
  public Progress progress(long rate) {
    int done = in(State.DONE).size();
    int moving = in(State.MOVING).size();
    int drifted = in(State.DRIFTED).size();
    return new Progress(
        done,
        moving,
        entries.size() - done - moving - drifted,
        rollingBack ? 0 : (int) in(State.WAITING).stream().filter(Entry::hasLeftOriginal).count(),
        drifted,
        bytesDone,
        bytesTotal,
        rate,
        rate > 0 ? (bytesTotal - bytesDone) / rate : -1,
        Progress.Copy.slowest(entries.stream().flatMap(entry -> entry.copies().stream())),
        entries.stream().map(Entry::stall).filter(Objects::nonNull).toList());
  }

  public List<Entry> in(State state) {
    return entries.stream().filter(entry -> entry.state() == state).toList();
  }

  /**
   * Whether every partition is where the last run was heading, and in sync, with nothing still
   * borrowed.
   */
  public boolean settled() {
    return borrowed.isEmpty() && entries.stream().allMatch(entry -> entry.state() == State.DONE);
  }
}
