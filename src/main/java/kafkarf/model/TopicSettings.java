package kafkarf.model;

import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a topic's configuration means for a change of replication factor.
 *
 * @param minIsr {@code min.insync.replicas}, own or inherited, or {@link #UNKNOWN_MIN_ISR}
 * @param managedPlacement whether it has observers or placement constraints
 * @param throttled whether it has a throttled-replicas list
 * @param tiered whether its older segments are in remote storage
 * @param diskless whether its data is in an object store, and on no broker
 * @param uncleanElection whether a replica that is out of sync may be elected
 * @param observers how many replicas of a partition are outside the ISR by design, where that is
 *     shown
 * @param capped whether its brokers cap min ISR at the length of a replica list, as from Kafka 3.7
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

  /** The same, from the settings that were read of a cluster. */
  public static TopicSettings of(String topic, Map<SettingKey, SettingValue> read) {
    return of(s -> read.getOrDefault(new SettingKey(s, topic), SettingValue.UNSET).effective());
  }

  private static boolean hasText(@Nullable String value) {
    return value != null && !value.isBlank();
  }

  /** Whether no plan changes the topic, and no audit judges it. */
  public boolean isLeftAlone() {
    return markedForDeletion || diskless;
  }

  public boolean minIsrKnown() {
    return minIsr != UNKNOWN_MIN_ISR;
  }

  /** One replica needs one, whatever the setting is. */
  public boolean knowsEffectiveMinIsr(int replicas) {
    return minIsrKnown() || (capped && replicas == 1);
  }

  /** A min ISR, for people. */
  public static String spelled(int minIsr) {
    return minIsr == UNKNOWN_MIN_ISR ? "unknown" : Integer.toString(minIsr);
  }

  /** The setting, or Kafka's default of 1 where it is unknown. */
  public int assumedMinIsr() {
    return Math.max(1, minIsr);
  }

  /** In-sync replicas that an {@code acks=all} write needs. */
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
