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
 * The numbers that sum up a plan for the person who approves it: what is copied, where to, and what
 * the partitions survive before and after. Byte figures are zero unless {@code sizesKnown}.
 *
 * @param before how many failures the weakest partition survives today, among those that move or
 *     get another min ISR; null when nothing changes
 * @param lowerings the partitions that will survive fewer losses because they get fewer replicas.
 *     Empty if {@code before} and {@code after} already say just that
 * @param stageBytes the bytes that each stage copies
 * @param worstTakeover the most leaderships that one broker's failure would hand to one other
 *     broker, after the plan
 * @param bytesAcrossRacks the bytes that are copied from a leader to a new replica in another rack
 * @param rollback what a rollback of the whole plan would copy
 * @param byteBalance how full the fullest broker ends up; null unless the plan balances bytes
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

  /**
   * What the plan does to one topic. {@code from} and {@code to} are the old and new replication
   * factors of the partitions that change.
   */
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

  /**
   * A count of partitions that the plan weakens by dropping replicas: they survive the loss of
   * {@code before} brokers today, and of {@code after} brokers afterwards.
   */
  public record Lowering(int partitions, int before, int after) {}

  /**
   * The cost of some moves: the bytes to copy in all, and the most that one broker sends or
   * receives.
   */
  public record Cost(long bytes, long busiestBytes) {}

  /**
   * A lasting change of a topic's min ISR. {@code from} is null if the input does not show the
   * present value.
   */
  public record MinIsrChange(String topic, @Nullable Integer from, int to) {
    public static MinIsrChange of(String topic, int from, int to) {
      return new MinIsrChange(topic, from == TopicSettings.UNKNOWN_MIN_ISR ? null : from, to);
    }

    /**
     * The min ISR that the topic is expected to have before the change. If the value is unknown,
     * this is Kafka's default of 1, and the change is made only if that turns out to be right.
     */
    public int expected() {
      return from == null ? 1 : from;
    }
  }

  /**
   * What the plan does to one broker. The leader figures count the partitions whose preferred
   * leader it is.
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
   * How many changed partitions are spread as well as the racks allow, before the plan and after
   * it. {@code racks} and {@code sites} are the numbers of racks and of sites that can take a
   * replica; 0 if none are known.
   */
  public record RackSpread(int racks, int sites, int bestBefore, int bestAfter) {}

  /**
   * The least and the greatest value of a per-broker figure, among the brokers that are up and that
   * the plan does not empty.
   */
  public Range perBroker(ToIntFunction<BrokerChange> figure) {
    return Range.of(
        brokers.stream()
            .filter(b -> b.broker().up() && (b.replicasAfter() > 0 || b.replicasBefore() == 0))
            .mapToInt(figure)
            .summaryStatistics());
  }

  /**
   * Groups the topics whose min ISR changes. Each key is a pair: the old value, or "unknown", and
   * the new value.
   */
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
   * The most bytes that one broker sends or receives. Divided by the throttle rate, this is the
   * least time that the copies take.
   */
  public long busiestBytes() {
    return brokers.stream().mapToLong(b -> Math.max(b.bytesIn(), b.bytesOut())).max().orElse(0);
  }
}
