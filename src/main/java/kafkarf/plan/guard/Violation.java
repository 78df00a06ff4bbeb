package kafkarf.plan.guard;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.model.Replicas;

/**
 * One case of a guard firing.
 *
 * @param subject a {@link PartitionId}, an {@link Entity}, or the name of a plan folder
 */
public record Violation(Guard guard, Object subject, Detail detail) implements Reason {
  /** A broker, topic or cluster. */
  public record Entity(String type, Object name) implements Reason {}

  /** What is wrong with the subject. */
  public sealed interface Detail extends Reason {}

  /** Those that need no more said. */
  public enum Plain implements Detail {
    MANAGED_PLACEMENT,
    ALREADY_RUNNING,
    MIN_ISR_OUT_OF_SIGHT,
    NONE_OF_THE_TOPICS,
    THE_INPUT,
    ALLOWS_UNCLEAN
  }

  public record NoneInSync(Replicas target) implements Detail {}

  public record TooFewReplicas(int replicas, int minIsr) implements Detail {}

  public record TooFewInSync(int inSync, int minIsr) implements Detail {}

  public record StopsWrites(int replicas, int minIsr) implements Detail {}

  public record UncleanCancel(Replicas source) implements Detail {}

  public record TooFewAfterCancel(int inSync, int minIsr) implements Detail {}

  public record ForeignMove(Replicas target) implements Detail {}

  public record InFlight(Replicas source, Replicas target) implements Detail {}

  public record InFlightAt(InFlight move, String place) implements Detail {}

  public record DiskTooFull(double percent, long gain, int limit) implements Detail {}

  public record Missing(Replicas from, Replicas to) implements Detail {}

  public record MovingElsewhere(Replicas target, Replicas from, Replicas to) implements Detail {}

  public record Elsewhere(Replicas replicas, Replicas from, Replicas to) implements Detail {}

  public record NamesCordoned(Replicas target, List<Integer> brokers) implements Detail {}

  public record InOtherDir(int broker, String present, String named) implements Detail {}

  public record NoSuchDir(int broker, String named) implements Detail {}

  public record OtherMinIsr(int now, int from, int to) implements Detail {}

  public record OtherCluster(String planned) implements Detail {}

  public record NotAsPlanned(List<PartitionId> partitions) implements Detail {}

  public record SharesARack(Replicas target, String rack) implements Detail {}

  public record FewerRacks(Replicas from, Replicas to, int before, int after) implements Detail {}

  public record KeepsUnclean(String message) implements Detail {}

  public record HasLaggingCopy(int broker) implements Detail {}

  public record OtherTopic(String id, String planned) implements Detail {}

  public boolean liftedBy(Set<Guard> allowed) {
    return guard.liftable() && allowed.contains(guard);
  }

  public static SortedMap<Guard, List<Violation>> byGuard(List<Violation> violations) {
    return violations.stream().collect(groupingBy(Violation::guard, TreeMap::new, toList()));
  }
}
