package kafkarf.plan;

import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import kafkarf.model.Broker;
import kafkarf.model.Survival;
import kafkarf.model.SurvivalLoss;
import kafkarf.model.TopicSettings;
import kafkarf.plan.placement.ByteBalance;
import org.jspecify.annotations.Nullable;

/**
 * What a plan does, for the person who approves it. Byte figures are zero unless {@code
 * sizesKnown}.
 *
 * @param before what the weakest partition that moves, or gets another min ISR, survives now; null
 *     when nothing changes
 * @param lowerings the partitions that will survive fewer losses because they get fewer replicas.
 *     Empty if {@code before} and {@code after} already say just that
 * @param stageBytes the bytes that each stage copies
 * @param worstTakeover the most leaderships that one broker's failure hands to one other broker
 * @param bytesAcrossRacks those that go from a leader to a new replica in another rack
 * @param rollback what undoing all of it would copy
 * @param byteBalance present when bytes are what is balanced
 */
public record Figures(
    List<TopicChange> topics,
    List<MinIsrChange> minIsr,
    List<BrokerChange> brokers,
    boolean sizesKnown,
    List<Long> stageBytes,
    RackSpread racks,
    @Nullable Survival before,
    @Nullable Survival after,
    List<SurvivalLoss> losses,
    List<Lowering> lowerings,
    int preferredLeadersChanged,
    int leadersDropped,
    int worstTakeover,
    @Nullable ByteBalance byteBalance,
    long bytesAcrossRacks,
    long bytesAcrossSites,
    Cost rollback) {

  /** The least and the greatest of some counts, such as replication factors. */
  public record Range(int low, int high) {
    public static Range of(IntSummaryStatistics values) {
      return values.getCount() == 0 ? new Range(0, 0) : new Range(values.getMin(), values.getMax());
    }

    @Override
    public String toString() {
      return low == high ? Integer.toString(low) : low + "-" + high;
    }
  }

  /** One topic's part; {@code from} and {@code to} cover the partitions that change. */
  public record TopicChange(
      String name,
      int changed,
      int partitions,
      Range from,
      Range to,
      long copies,
      long drops,
      long bytes,
      long bytesDropped) {}

  /** Partitions that survive {@code before} broker losses now, and {@code after} once lowered. */
  public record Lowering(int partitions, int before, int after) {}

  /** Bytes to copy, and the most of them that one broker sends or receives. */
  public record Cost(long bytes, long busiestBytes) {}

  /** A lasting change of a topic's min ISR. It is from null where that is unknown. */
  public record MinIsrChange(String topic, @Nullable Integer from, int to) {
    public static MinIsrChange of(String topic, int from, int to) {
      return new MinIsrChange(topic, from == TopicSettings.UNKNOWN_MIN_ISR ? null : from, to);
    }

    /** An unknown value is changed only if it turns out to be Kafka's default. */
    public int expected() {
      return from == null ? 1 : from;
    }
  }

  /**
   * What the plan does to one broker. Its leaders are the partitions that prefer it.
   *
   * @param unsized how many of the replicas that it ends with are missing from its bytes, because
   *     their size is unknown
   */
  public record BrokerChange(
      Broker broker,
      @Nullable String site,
      int replicasBefore,
      int replicasAfter,
      int dropped,
      int leadersBefore,
      int leadersAfter,
      int leadersLost,
      int unsized,
      long bytesBefore,
      long bytesAfter,
      long bytesDropped,
      long bytesIn,
      long bytesOut) {}

  /**
   * How many changed partitions are spread as well as the racks allow; {@code racks} and {@code
   * sites} count those that can take a replica, and are 0 if none are known.
   */
  public record RackSpread(int racks, int sites, int bestBefore, int bestAfter) {}

  /**
   * The least and the most of something, among the brokers that are up and are not being emptied.
   */
  public Range perBroker(ToIntFunction<BrokerChange> figure) {
    return Range.of(
        brokers.stream()
            .filter(b -> b.broker().up() && (b.replicasAfter() > 0 || b.replicasBefore() == 0))
            .mapToInt(figure)
            .summaryStatistics());
  }

  /** The topics whose min ISR changes, by its old value and its new one. */
  public static Map<List<Object>, List<String>> alike(List<MinIsrChange> minIsr) {
    return minIsr.stream()
        .collect(
            Collectors.groupingBy(
                c -> List.of(c.from() == null ? "unknown" : c.from(), c.to()),
                LinkedHashMap::new,
                Collectors.mapping(MinIsrChange::topic, Collectors.toList())));
  }

  public long partitions() {
    return sum(TopicChange::changed);
  }

  public long copies() {
    return sum(TopicChange::copies);
  }

  public long drops() {
    return sum(TopicChange::drops);
  }

  public long bytes() {
    return sum(TopicChange::bytes);
  }

  private long sum(ToLongFunction<TopicChange> part) {
    long sum = 0;
    for (TopicChange topic : topics) {
      sum += part.applyAsLong(topic);
    }
    return sum;
  }

  /**
   * The most that one broker sends or receives. Over the throttle, it is the least time that the
   * copy takes.
   */
  public long busiestBytes() {
    return brokers.stream().mapToLong(b -> Math.max(b.bytesIn(), b.bytesOut())).max().orElse(0);
  }
}
