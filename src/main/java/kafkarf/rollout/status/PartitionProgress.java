package kafkarf.rollout.status;

import java.util.List;
import kafkarf.model.LogDirs;
import kafkarf.model.Partition;
import kafkarf.model.Replicas;

/**
 * What one partition adds to a plan's {@link Progress}. Its bytes are those of the plan's whole
 * move, whichever run has copied them.
 *
 * @param partWay whether it rests between two moves of the plan
 * @param copies its new replicas that are catching up
 */
record PartitionProgress(
    Count count, boolean partWay, long bytesDone, long bytesTotal, List<Progress.Copy> copies) {
  /** Which of the plan's counts it goes into. */
  enum Count {
    DONE,
    MOVING,
    WAITING,
    SKIPPED
  }

  static final PartitionProgress SKIPPED =
      new PartitionProgress(Count.SKIPPED, false, 0, 0, List.of());

  /** A partition that has drifted, or was undone, counts as skipped. */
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

  /** The same once its move has been submitted, which no observation shows yet. */
  PartitionProgress moving() {
    return new PartitionProgress(Count.MOVING, false, bytesDone, bytesTotal, copies);
  }
}
