package kafkarf.model;

/** A move in flight, as the controller lists it. */
public record Reassignment(Replicas replicas, Replicas adding, Replicas removing) {
  /**
   * Makes sure that {@code replicas} includes the replicas being removed. Kafka lists them after
   * the target, but Redpanda leaves them out.
   */
  public Reassignment {
    replicas = replicas.plus(removing);
  }

  /**
   * Converts this reassignment to a plan's {@link Move}, so that a run can follow or cancel it. A
   * reassignment that was sent back to its original list has the same source and target, so it is
   * treated as the move that it began as, which adds replicas.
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

  /**
   * Returns a broker's description of the partition with the replica lists replaced by this
   * reassignment's, which come from the controller and are newer.
   */
  public Partition over(Partition described) {
    Replicas isr = described.isr().within(replicas);
    int leader = isr.contains(described.leader()) ? described.leader() : Partition.NO_LEADER;
    Replicas elr = described.elr();
    return new Partition(
        described.index(), leader, replicas, isr, adding, removing, elr, described.bytes());
  }
}
