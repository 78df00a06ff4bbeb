package kafkarf.sim;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kafkarf.model.Partition;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;

/**
 * One partition as the controller holds it, with Kafka's rules for starting, cancelling and
 * completing a move.
 */
final class SimPartition {
  final PartitionId id;
  final SimLog log;
  Replicas replicas;
  Replicas isr;
  Replicas adding = Replicas.NONE;
  Replicas removing = Replicas.NONE;
  int leader;

  /** When it last went from refusing writes to accepting them. */
  long writableSince = Long.MIN_VALUE;

  /** The replicas that may lead again: out of the ISR, but known to hold every committed record. */
  Replicas elr = Replicas.NONE;

  /** The brokers that have been added, and have not caught up once since. */
  final Set<Integer> neverInSync = new HashSet<>();

  /** Followers that have stopped fetching. */
  final Set<Integer> stuck = new HashSet<>();

  /** When an old follower was last out of the ISR, and since when one has been; for the referee. */
  long laggedAt = Long.MIN_VALUE;

  long laggingSince = Long.MAX_VALUE;

  /** The position in the log of each replica that is behind it. */
  final Map<Integer, Double> copied = new TreeMap<>();

  /** Where a follower began anew, because what it lacked had been trimmed. */
  final Map<Integer, Double> restartedAt = new TreeMap<>();

  SimPartition(PartitionId id, Replicas replicas, long size) {
    this.id = id;
    this.replicas = replicas;
    log = new SimLog(size);
    isr = replicas;
    leader = replicas.first();
  }

  /** The replicas from before the move that are out of the ISR. */
  Replicas laggingOld() {
    return replicas.minus(adding).minus(isr);
  }

  /** A follower trims its log some seconds after the leader does. */
  long sizeOn(int broker, long now) {
    return (long)
        Math.max(
            0,
            copied.getOrDefault(broker, log.end(now))
                - Math.max(
                    restartedAt.getOrDefault(broker, 0.0),
                    log.start(broker == leader ? now : now - 3_000)));
  }

  boolean moving() {
    return !adding.isEmpty() || !removing.isEmpty();
  }

  boolean hasLeader() {
    return leader != Partition.NO_LEADER;
  }

  Replicas target() {
    return replicas.minus(removing);
  }

  boolean accepts(int minIsr) {
    return hasLeader() && isr.size() >= Math.min(minIsr, replicas.size());
  }

  /**
   * A new target is compared with the present list, so retargeting forgets which replicas were
   * original.
   */
  void submit(Replicas target, int elrThreshold, boolean modern) {
    updateElr(isr, elrThreshold);
    Replicas fresh = target.minus(replicas);
    removing = Replicas.of(replicas.minus(target).stream().sorted().toArray());
    adding = !fresh.isEmpty() ? fresh : modern ? adding : adding.within(target);
    fresh.stream().forEach(broker -> copied.put(broker, 0.0));
    fresh.addTo(neverInSync);
    replicas = target.plus(removing);
  }

  /** Drops the added replicas, caught up or not. */
  void cancel(int elrThreshold) {
    settleOn(replicas.minus(adding), elrThreshold);
  }

  boolean canComplete(boolean modern) {
    if (!moving() || !hasLeader() || !isr.containsAll(adding) || adding.countIn(removing) > 0) {
      return false;
    }
    return isr.containsAll(target()) || (modern && adding.size() >= removing.size());
  }

  void complete(int elrThreshold) {
    settleOn(target(), elrThreshold);
  }

  /**
   * Every change of a partition works its ELR out again. Below the threshold it gains whoever left
   * the ISR, even by being dropped, and keeps those that are no longer replicas.
   */
  private void updateElr(Replicas oldIsr, int threshold) {
    elr = isr.size() >= threshold ? Replicas.NONE : elr.plus(oldIsr).minus(isr);
  }

  private void settleOn(Replicas list, int elrThreshold) {
    Replicas oldIsr = isr;
    replicas = list;
    isr = isr.within(list);
    updateElr(oldIsr, elrThreshold);
    adding = Replicas.NONE;
    removing = Replicas.NONE;
    copied.keySet().retainAll(list.toList());
    stuck.retainAll(list.toList());
    if (!isr.contains(leader)) {
      elect();
    }
  }

  void elect() {
    leader = isr.isEmpty() ? Partition.NO_LEADER : replicas.within(isr).first();
  }

  /** The log is cut down to what the new leader has of it. */
  void electUncleanly(int broker, long now) {
    log.truncate(copied.getOrDefault(broker, log.end(now)), now);
    stuck.remove(broker);
    elr = Replicas.NONE;
    joinIsr(broker, 0);
    elect();
  }

  void leaveIsr(int broker, int elrThreshold) {
    if (!isr.contains(broker)) {
      return;
    }
    isr = isr.minus(Replicas.of(broker));
    updateElr(Replicas.of(broker), elrThreshold);
    if (leader == broker) {
      elect();
    }
  }

  void joinIsr(int broker, int elrThreshold) {
    isr = isr.plus(Replicas.of(broker));
    copied.remove(broker);
    neverInSync.remove(broker);
    updateElr(isr, elrThreshold);
  }

  /**
   * As a broker describes it: without the move, and on 3.9 with a dead last replica still in the
   * ISR.
   */
  Partition described(boolean modern) {
    return new Partition(
        id.partition(),
        leader,
        replicas,
        modern || hasLeader() ? isr : elr.within(replicas),
        Replicas.NONE,
        Replicas.NONE,
        modern ? elr : Replicas.NONE,
        Partition.UNKNOWN_SIZE);
  }

  @Override
  public String toString() {
    return id
        + " "
        + replicas
        + " isr "
        + isr
        + " leader "
        + leader
        + (moving() ? " +" + adding + " -" + removing : "")
        + (elr.isEmpty() ? "" : " elr " + elr);
  }
}
