package kafkarf.model;

/**
 * A partition as Kafka describes it. During a reassignment, {@code replicas} is the target list
 * followed by the replicas being removed.
 *
 * @param elr the eligible leader replicas: out of the ISR, yet known to hold every committed record
 * @param bytes the size of one replica, or {@link #UNKNOWN_SIZE}
 */
public record Partition(
    int index,
    int leader,
    Replicas replicas,
    Replicas isr,
    Replicas adding,
    Replicas removing,
    Replicas elr,
    long bytes) {
  public static final int NO_LEADER = -1;
  public static final long UNKNOWN_SIZE = -1;

  /**
   * The largest partition size that is accepted: one petabyte. The limit keeps every sum of sizes
   * far from overflow.
   */
  public static final long MAX_BYTES = 1_000_000_000_000_000L;

  public Partition {
    if (index < 0 || bytes < UNKNOWN_SIZE || bytes > MAX_BYTES) {
      throw new IllegalArgumentException("its number or its size is out of range");
    }
    if (replicas.isEmpty()) {
      throw new IllegalArgumentException("it has no replicas");
    }
    if (!replicas.containsAll(isr)) {
      throw new IllegalArgumentException(
          "its ISR " + isr + " is not among its replicas " + replicas);
    }
    if (!replicas.containsAll(adding) || !replicas.containsAll(removing)) {
      throw new IllegalArgumentException(
          "it adds or removes a broker that is not among its replicas " + replicas);
    }
    if (adding.size() == replicas.size() || removing.size() == replicas.size()) {
      throw new IllegalArgumentException("it adds or removes every one of its replicas");
    }
    if (leader != NO_LEADER && !isr.contains(leader)) {
      throw new IllegalArgumentException("its leader " + leader + " is not in its ISR " + isr);
    }
  }

  /** Creates a partition that is not being reassigned, and whose size is unknown. */
  public static Partition of(int index, int leader, Replicas replicas, Replicas isr) {
    return of(index, leader, replicas, isr, Replicas.NONE);
  }

  public static Partition of(int index, int leader, Replicas replicas, Replicas isr, Replicas elr) {
    return new Partition(
        index, leader, replicas, isr, Replicas.NONE, Replicas.NONE, elr, UNKNOWN_SIZE);
  }

  public boolean hasLeader() {
    return leader != NO_LEADER;
  }

  /** Whether the partition is led by a broker other than its preferred leader, or has no leader. */
  public boolean isLedByAnother() {
    return leader != replicas.first();
  }

  public boolean moving() {
    return !adding.isEmpty() || !removing.isEmpty();
  }

  public Reassignment reassignment() {
    return new Reassignment(replicas, adding, removing);
  }

  /**
   * The brokers that the reassignment in flight both adds and removes. If there are any, the
   * reassignment never ends. Kafka 4.4 gets into this state when a moving partition is reassigned
   * back to its original list.
   */
  public Replicas addedAndRemoved() {
    return adding.within(removing);
  }

  /** The replicas that remain if the move in flight is cancelled. */
  public Replicas source() {
    return replicas.minus(adding);
  }

  /** The replicas that remain when the move in flight completes. */
  public Replicas target() {
    return replicas.minus(removing);
  }

  /**
   * The in-sync replicas that can serve: the ISR, or none if there is no leader. Kafka 3.9 keeps a
   * dead broker in the ISR of a leaderless partition.
   */
  public Replicas inSync() {
    return hasLeader() ? isr : Replicas.NONE;
  }

  /** The brokers that Kafka keeps in the ELR though they are no longer replicas. */
  public Replicas droppedInElr() {
    return elr.minus(replicas);
  }

  /** The size of one replica in bytes, or zero if it is unknown. */
  public long knownBytes() {
    return Math.max(0, bytes);
  }

  /**
   * Returns the partition as it would be after a preferred leader election. Nothing changes unless
   * the preferred leader is in sync.
   */
  public Partition ledByPreferred() {
    int elected = inSync().contains(replicas.first()) ? replicas.first() : leader;
    return elected == leader
        ? this
        : new Partition(index, elected, replicas, isr, adding, removing, elr, bytes);
  }

  public Partition withBytes(long size) {
    return new Partition(index, leader, replicas, isr, adding, removing, elr, size);
  }

  /** The partition once a move to {@code target} has completed. */
  public Partition movedTo(Replicas target) {
    Replicas nextIsr =
        target.filter(id -> isr.contains(id) || (hasLeader() && !source().contains(id)));
    int nextLeader = NO_LEADER;
    if (hasLeader() && !nextIsr.isEmpty()) {
      nextLeader = nextIsr.contains(leader) ? leader : nextIsr.first();
    }
    return of(index, nextLeader, target, nextIsr, elr.within(target)).withBytes(bytes);
  }
}
