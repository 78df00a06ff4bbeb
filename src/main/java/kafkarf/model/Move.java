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

  public boolean changesPreferredLeader() {
    return from.first() != to.first();
  }

  @Override
  public String toString() {
    return id + " " + from + " -> " + to;
  }
}
