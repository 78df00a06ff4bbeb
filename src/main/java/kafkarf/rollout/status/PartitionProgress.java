package kafkarf.rollout.status;

import java.util.List;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;

/**
 * One partition's contribution to a plan's {@link Progress}. The byte figures cover the plan's
 * whole move of the partition, whichever run has copied them.
 *
 * @param partWay whether the partition has made some of its moves, and waits for the next
 * @param copies the partition's new replicas that are catching up
 */
record PartitionProgress(
    Count count, boolean partWay, long bytesDone, long bytesTotal, List<Progress.Copy> copies) {
  /** Which of the partition counts in {@link Progress} a partition is added to. */
  enum Count {
    DONE,
    MOVING,
    WAITING,
    SKIPPED
  }

  static final PartitionProgress SKIPPED =
      new PartitionProgress(Count.SKIPPED, false, 0, 0, List.of());

  /**
   * Works out a partition's progress from its status and the replica sizes. A partition that is on
   * a replica list that the plan does not give it, or whose topic was rolled back separately,
   * counts as skipped.
   */
  static PartitionProgress of(PartitionStatus status, LogDirs logs) {
    Partition now = status.partition();
    Count count =
        switch (status.state()) {
          case DONE -> Count.DONE;
          case MOVING -> Count.MOVING;
          case WAITING, OUT_OF_SYNC -> Count.WAITING;
          case DRIFTED, UNDONE -> Count.SKIPPED;
        };
    if (now == null || count == Count.SKIPPED) {
      return SKIPPED;
    }
    Replicas start = status.goesBack() ? status.target() : status.original();
    Replicas wanted = status.undone() ? Replicas.NONE : status.goal().minus(start);
    List<Progress.Copy> copies = Progress.Copy.of(status.id(), now, logs);
    long total = wanted.size() * now.knownBytes();
    long left = wanted.minus(now.replicas()).size() * now.knownBytes();
    for (Progress.Copy copy : copies) {
      left += wanted.contains(copy.broker()) ? copy.left() : 0;
    }
    boolean partWay =
        status.state() == PartitionStatus.State.WAITING
            && !status.goesBack()
            && !now.replicas().sameBrokers(start);
    return new PartitionProgress(count, partWay, Math.max(0, total - left), total, copies);
  }

  /**
   * Returns this progress counted as moving, for a partition whose move has been submitted but may
   * not show in an observation yet.
   */
  PartitionProgress moving() {
    return new PartitionProgress(Count.MOVING, false, bytesDone, bytesTotal, copies);
  }
}
