package kafkarf.model;

/** A move in flight, as the controller lists it. */
public record Reassignment(Replicas replicas, Replicas adding, Replicas removing) {
  /** Kafka lists the replicas that are being removed after the target. Redpanda leaves them out. */
  public Reassignment {
    replicas = replicas.plus(removing);
  }

  /**
   * The same as a move of a plan, by which it can be followed and cancelled. One that was sent back
   * to its original list is taken as the raise that it began as.
   */
  public Move asMove(PartitionId id) {
    return new Move(id, source(), target().equals(source()) ? replicas : target());
  }

  public Replicas source() {
    return replicas.minus(adding);
  }

  public Replicas target() {
    return replicas.minus(removing);
  }

  /** A broker's description of the partition, corrected by this, which is newer. */
  public Partition over(Partition described) {
    Replicas isr = described.isr().within(replicas);
    int leader = isr.contains(described.leader()) ? described.leader() : Partition.NO_LEADER;
    Replicas elr = described.elr();
    return new Partition(
        described.index(), leader, replicas, isr, adding, removing, elr, described.bytes());
  }
}
