package kafkarf.model;

import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a topic's configuration that matter to a change of replication factor.
 *
 * @param minIsr {@code min.insync.replicas}, own or inherited, or {@link #UNKNOWN_MIN_ISR}
 * @param managedPlacement whether it has observers or placement constraints
 * @param throttled whether it has a throttled-replicas list
 * @param tiered whether its older segments are in remote storage
 * @param diskless whether its data is in an object store, and on no broker
 * @param uncleanElection whether a replica that is out of sync may be elected
 * @param observers how many replicas of a partition are outside the ISR by design, where that is
 *     shown
 * @param capped whether the brokers cap min ISR at the length of a replica list, as they do from
 *     Kafka 3.7
 */
public record TopicSettings(
    int minIsr,
    boolean managedPlacement,
    boolean throttled,
    boolean markedForDeletion,
    boolean tiered,
    boolean diskless,
    boolean uncleanElection,
    boolean capped,
    int observers) {
  public static final int UNKNOWN_MIN_ISR = 0;
  public static final TopicSettings UNKNOWN =
      new TopicSettings(UNKNOWN_MIN_ISR, false, false, false, false, false, false, true, 0);

  public TopicSettings {
    if (minIsr < 0) {
      throw new IllegalArgumentException("min.insync.replicas is negative");
    }
  }

  /** Interprets a topic's configuration; {@code value} gives null for a setting that is absent. */
  public static TopicSettings of(Function<Setting, @Nullable String> value) {
    String minIsr = value.apply(Setting.MIN_ISR);
    String placement = value.apply(Setting.PLACEMENT);
    return new TopicSettings(
        minIsr == null ? UNKNOWN_MIN_ISR : Integer.parseInt(minIsr.strip()),
        hasText(placement) && !"null".equals(placement),
        hasText(value.apply(Setting.LEADER_REPLICAS))
            || hasText(value.apply(Setting.FOLLOWER_REPLICAS)),
        false,
        Boolean.parseBoolean(value.apply(Setting.TIERED)),
        Boolean.parseBoolean(value.apply(Setting.DISKLESS)),
        new SettingValue(value.apply(Setting.UNCLEAN_ELECTION), null).isOn(),
        true,
        0);
  }

  /** Interprets a topic's configuration from the settings that were read from a cluster. */
  public static TopicSettings of(String topic, Map<SettingKey, SettingValue> read) {
    return of(s -> read.getOrDefault(new SettingKey(s, topic), SettingValue.UNSET).effective());
  }

  private static boolean hasText(@Nullable String value) {
    return value != null && !value.isBlank();
  }

  /** Whether plans and audits skip the topic, because it is being deleted or is diskless. */
  public boolean isLeftAlone() {
    return markedForDeletion || diskless;
  }

  public boolean minIsrKnown() {
    return minIsr != UNKNOWN_MIN_ISR;
  }

  /**
   * Whether {@link #effectiveMinIsr} is certain for a partition with this many replicas. Where min
   * ISR is capped, it is 1 for a single replica even if the setting is unknown.
   */
  public boolean knowsEffectiveMinIsr(int replicas) {
    return minIsrKnown() || (capped && replicas == 1);
  }

  /** Formats a min ISR for output: the number, or "unknown". */
  public static String spelled(int minIsr) {
    return minIsr == UNKNOWN_MIN_ISR ? "unknown" : Integer.toString(minIsr);
  }

  /** The topic's min ISR, or Kafka's default of 1 if it is unknown. */
  public int assumedMinIsr() {
    return Math.max(1, minIsr);
  }

  /**
   * How many in-sync replicas an {@code acks=all} write needs, for a partition with this many
   * replicas.
   */
  public int effectiveMinIsr(int replicas) {
    return capped ? Math.min(assumedMinIsr(), replicas) : assumedMinIsr();
  }

  public TopicSettings withMinIsr(int value) {
    return new TopicSettings(
        value,
        managedPlacement,
        throttled,
        markedForDeletion,
        tiered,
        diskless,
        uncleanElection,
        capped,
        observers);
  }

  public TopicSettings withCap(boolean cap) {
    return new TopicSettings(
        minIsr,
        managedPlacement,
        throttled,
        markedForDeletion,
        tiered,
        diskless,
        uncleanElection,
        cap,
        observers);
  }
}
