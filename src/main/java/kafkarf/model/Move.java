package kafkarf.model;

/** A change of one partition's replica list. */
public record Move(PartitionId id, Replicas from, Replicas to) {
  public Move {
    if (from.isEmpty() || to.isEmpty() || from.equals(to)) {
      throw new IllegalArgumentException(id + " cannot move from " + from + " to " + to);
    }
  }

  public Replicas added() {
    return to.minus(from);
  }

  public Replicas dropped() {
    return from.minus(to);
  }

  /** How many replicas have to be copied. */
  public int copies() {
    return to.size() - to.countIn(from);
  }

  /**
   * The highest min ISR under which a move does no harm, or {@link Integer#MAX_VALUE} if the move
   * only reorders replicas.
   *
   * <p>If the move adds replicas, a min ISR above the old replica count stops acks=all writes
   * during the copy, and consumers see nothing new. If the move drops replicas, a min ISR above the
   * new replica count makes Kafka keep the dropped replicas in the ELR, and min ISR cannot be
   * changed safely until they are out of it.
   */
  public static int harmlessMinIsr(Replicas from, Replicas to) {
    return Math.min(
        from.containsAll(to) ? Integer.MAX_VALUE : from.size(),
        to.containsAll(from) ? Integer.MAX_VALUE : to.size());
  }

  /**
   * The highest min ISR under which a move does no harm, given the partition's current ISR. A move
   * that only drops out-of-sync replicas adds nothing to the ELR, and so is harmless under any min
   * ISR.
   */
  public static int harmlessMinIsr(Replicas from, Replicas to, Partition partition) {
    return from.containsAll(to) && to.containsAll(partition.isr())
        ? Integer.MAX_VALUE
        : harmlessMinIsr(from, to);
  }

  public boolean changesPreferredLeader() {
    return from.first() != to.first();
  }

  @Override
  public String toString() {
    return id + " " + from + " -> " + to;
  }
}
