package kafkarf.model;

/** A move in flight, as the controller lists it. */
public record Reassignment(Replicas replicas, Replicas adding, Replicas removing) {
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
