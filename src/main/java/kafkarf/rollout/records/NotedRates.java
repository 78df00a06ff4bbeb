package kafkarf.rollout.records;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Note} that records the brokers' borrowed throttle rates.
 *
 * <p>Every topic in flight has the same part, which can cover hundreds of brokers, and a run reads
 * and writes it for each topic at each step. So it is kept in its short, encoded form, and is
 * expanded to single brokers only when somebody asks.
 */
public final class NotedRates {
  private static final int RATE = 30;
  private static final int FIRST_BROKER = 31;
  private static final int LAST_BROKER = 32;
  private static final int EARLIER_LEADER_RATE = 33;
  private static final int EARLIER_FOLLOWER_RATE = 34;

  /**
   * The field for brokers that have only one of their two throttle rates borrowed. Its value is 1
   * for the leader rate, and 2 for the follower rate.
   */
  private static final int ONLY_SIDE = 35;

  /**
   * The limit on the length of a range of broker ids that is decoded from a topic's config. No
   * cluster has this many brokers, so a longer range is damaged, and is not expanded.
   */
  private static final int LONGEST_RANGE = 100_000;

  public static final NotedRates NONE = new NotedRates(Set.of(), Map.of());

  private final NoteFields fields;
  private @Nullable Map<SettingKey, Optional<String>> expanded;

  public NotedRates(Set<String> written, Map<SettingKey, Optional<String>> earlier) {
    this(encode(written, earlier));
  }

  private NotedRates(NoteFields fields) {
    this.fields = fields;
  }

  static NotedRates in(NoteFields note) {
    return new NotedRates(note.only(RATE, ONLY_SIDE));
  }

  void addTo(NoteFields note) {
    note.putAll(fields);
  }

  /** The rates that runs have set on brokers, or are about to set. */
  public Set<String> written() {
    Set<String> written = new TreeSet<>();
    fields.groups(RATE).forEach(group -> written.add(requireNonNull(fields.number(RATE, group))));
    return written;
  }

  /**
   * Each broker's rate that a run may have changed, with the value that it had before; empty if it
   * was unset.
   */
  public Map<SettingKey, Optional<String>> earlier() {
    if (expanded == null) {
      expanded = expand();
    }
    return expanded;
  }

  /**
   * Whether this note of borrowed settings alone is enough to put a broker's rate back from {@code
   * value} to {@code original}.
   */
  public boolean cover(SettingKey rate, String value, @Nullable String original) {
    return written().contains(value)
        && Optional.ofNullable(plain(original)).equals(earlier().get(rate));
  }

  /**
   * Normalizes a throttle rate to plain digits, the form in which a topic's note of borrowed
   * settings stores and compares rates. Null if the rate is unset, or is not a number that Kafka
   * accepts.
   */
  public static @Nullable String plain(@Nullable String rate) {
    return rate != null && Setting.LEADER_RATE.takes(rate)
        ? new BigInteger(rate.strip()).toString()
        : null;
  }

  private Map<SettingKey, Optional<String>> expand() {
    Map<SettingKey, Optional<String>> earlier = new HashMap<>();
    for (int group : fields.groups(FIRST_BROKER)) {
      String onlySide = fields.number(ONLY_SIDE, group);
      Optional<String> leader = Optional.ofNullable(fields.number(EARLIER_LEADER_RATE, group));
      Optional<String> follower = Optional.ofNullable(fields.number(EARLIER_FOLLOWER_RATE, group));
      for (int broker : brokersIn(fields, group)) {
        if (!"2".equals(onlySide)) {
          earlier.put(SettingKey.of(Setting.LEADER_RATE, broker), leader);
        }
        if (!"1".equals(onlySide)) {
          earlier.put(SettingKey.of(Setting.FOLLOWER_RATE, broker), follower);
        }
      }
    }
    return earlier;
  }

  /**
   * Decodes the ids of a group of brokers that had the same throttle rates, which are stored as
   * ranges. Each LAST_BROKER ends a range that starts at the nearest FIRST_BROKER below it: firsts
   * 1 and 7 with last 3 stand for brokers 1, 2, 3 and 7.
   */
  private static Set<Integer> brokersIn(NoteFields fields, int group) {
    NavigableSet<Integer> firsts = fields.all(FIRST_BROKER, group, 0);
    Set<Integer> brokers = new HashSet<>(firsts);
    for (int last : fields.all(LAST_BROKER, group, 0)) {
      Integer first = firsts.floor(last);
      if (first != null && last - first < LONGEST_RANGE) {
        IntStream.rangeClosed(first, last).forEach(brokers::add);
      }
    }
    return brokers;
  }

  /**
   * Encodes the throttle rates. To keep the note short, brokers that had the same rates share a
   * group, and consecutive ids in a group are written as a range.
   */
  private static NoteFields encode(Set<String> values, Map<SettingKey, Optional<String>> all) {
    NoteFields fields = new NoteFields();
    List<String> written = List.copyOf(new TreeSet<>(values));
    for (int group = 0; group < written.size(); group++) {
      fields.putNumber(RATE, group, written.get(group));
    }
    Map<Earlier, Integer> groups = new HashMap<>();
    for (int broker : SettingKey.brokersOf(all.keySet())) {
      Earlier earlier = earlierOn(all, broker);
      int group = groups.computeIfAbsent(earlier, first -> groups.size());
      fields.putNumber(EARLIER_LEADER_RATE, group, earlier.leader());
      fields.putNumber(EARLIER_FOLLOWER_RATE, group, earlier.follower());
      if (earlier.sides() != 3) {
        fields.put(ONLY_SIDE, group, 0, earlier.sides());
      }
      if (broker == 0 || !earlier.equals(earlierOn(all, broker - 1))) {
        fields.put(FIRST_BROKER, group, 0, broker);
      } else if (broker == Integer.MAX_VALUE || !earlier.equals(earlierOn(all, broker + 1))) {
        fields.put(LAST_BROKER, group, 0, broker);
      }
    }
    return fields;
  }

  /**
   * The throttle rates that a broker had before they were borrowed. Brokers with equal values share
   * a group in the note.
   *
   * @param sides which rates are borrowed: 1 for the leader rate, 2 for the follower rate, 3 for
   *     both
   */
  private record Earlier(int sides, @Nullable String leader, @Nullable String follower) {}

  private static Earlier earlierOn(Map<SettingKey, Optional<String>> all, int broker) {
    SettingKey leader = SettingKey.of(Setting.LEADER_RATE, broker);
    SettingKey follower = SettingKey.of(Setting.FOLLOWER_RATE, broker);
    return new Earlier(
        (all.containsKey(leader) ? 1 : 0) + (all.containsKey(follower) ? 2 : 0),
        all.getOrDefault(leader, Optional.empty()).orElse(null),
        all.getOrDefault(follower, Optional.empty()).orElse(null));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NotedRates rates && fields.equals(rates.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }
}
