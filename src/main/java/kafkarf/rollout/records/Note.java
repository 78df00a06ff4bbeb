package kafkarf.rollout.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import kafkarf.model.Setting;
import kafkarf.model.SettingKey;
import org.jspecify.annotations.Nullable;

/**
 * A record that a run keeps in a topic's config of the settings that it has borrowed (changed for
 * the time being), so that any machine can put them back.
 *
 * <p>A note is a few {@code value:tag} pairs in one of the topic's throttled-replicas lists. Kafka
 * takes the tag for a broker id, and since no broker has that id, the pair throttles nothing. The
 * ten digits of a tag are 20V FF GGGG P: the version, the field, a group for fields that repeat,
 * and the part of a number that is too long for an int. The order of the pairs does not matter.
 * docs/formats.md lists the fields.
 *
 * @param lowestHold the lowest value that a later run may lower the topic's min ISR to without
 *     being given a flag, until the topic's moves are made
 * @param lists for each throttled-replicas list that runs have added to, how to find their entries
 */
public record Note(
    @Nullable MinIsr minIsr,
    @Nullable Integer lowestHold,
    @Nullable UncleanWas unclean,
    Map<Setting, Entries> lists,
    Rates rates) {

  private static final int VERSION = 1;
  private static final int FIRST_TAG = 2_000_000_000;
  private static final int PER_VERSION = 10_000_000;
  private static final int PER_FIELD = 100_000;
  private static final int PER_GROUP = 10;
  private static final long PER_PART = 1_000_000_000;

  /**
   * The limit on the length of a range of broker ids that is decoded from a topic's config. No
   * cluster has this many brokers, so a longer range is damaged, and is not expanded.
   */
  private static final int LONGEST_RANGE = 100_000;

  private static final Pattern PAIR =
      Pattern.compile("(\\d{1,9}|1\\d{9}|2[01]\\d{8}):(20[1-9]\\d{7}|21[0-3]\\d{7})");

  private static final int PRESENT = 0;
  private static final int OWN_MIN_ISR = 1;
  private static final int INHERITED_MIN_ISR = 2;
  private static final int HELD_AT = 3;
  private static final int LOWEST_HOLD = 4;
  private static final int UNCLEAN_WAS_OWN = 5;

  /**
   * The first of the three field numbers of each throttled-replicas list. The fields are the count,
   * the checksum and the {@link ListWas} of its {@link Entries}.
   */
  private static final Map<Setting, Integer> LIST_FIELDS =
      Map.of(Setting.LEADER_REPLICAS, 10, Setting.FOLLOWER_REPLICAS, 20);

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
   * A topic's min ISR that a run has temporarily lowered from {@code before} to {@code held}.
   *
   * @param own whether {@code before} was the topic's own override, and not inherited
   */
  public record MinIsr(int held, int before, boolean own) {}

  /** How the topic allowed unclean elections before a run turned them off. */
  public enum UncleanWas {
    INHERITED,
    OWN
  }

  /**
   * What a throttled-replicas list was before a run added to it: unset, set but empty, or holding
   * somebody else's entries.
   */
  public enum ListWas {
    UNSET,
    EMPTY,
    SOMEBODYS
  }

  /**
   * Identifies the entries that runs have added to a throttled-replicas list. The entries are next
   * to each other in the list, so their count and a checksum are enough to find them.
   */
  public record Entries(int count, int checksum, ListWas was) {
    /**
     * Takes the count and checksum of the entries that runs have added to a throttled-replicas
     * list, {@code ours}, so that they can be found again. {@code original} is the list without
     * them.
     */
    public static Entries of(Collection<String> ours, @Nullable String original) {
      ListWas was = ListWas.SOMEBODYS;
      if (ThrottleList.parse(original).isEmpty()) {
        was = original == null ? ListWas.UNSET : ListWas.EMPTY;
      }
      return new Entries(
          ours.size(), ours.stream().mapToInt(Entries::hash).reduce(0, (a, b) -> a ^ b), was);
    }

    /** Hashes an entry to at most nine digits, so that the checksum fits in one pair. */
    private static int hash(String entry) {
      CRC32 crc = new CRC32();
      crc.update(entry.getBytes(UTF_8));
      // A CRC is linear, so without the multiplication four similar entries could cancel out.
      return (int) ((crc.getValue() * 0x9E3779B97F4A7C15L) >>> 35);
    }

    /**
     * Finds the entries that runs have added to a throttled-replicas list, by their count and
     * checksum. Null if somebody has changed the list so that they cannot be identified.
     */
    public @Nullable List<String> in(List<String> entries) {
      int sum = 0;
      for (int end = 0; end <= entries.size(); end++) {
        if (end >= count && sum == checksum) {
          return entries.subList(end - count, end);
        }
        sum ^= end < entries.size() ? hash(entries.get(end)) : 0;
        sum ^= end >= count && end < entries.size() ? hash(entries.get(end - count)) : 0;
      }
      return entries.isEmpty() ? entries : null;
    }
  }

  /**
   * The part of a note that records the brokers' borrowed throttle rates.
   *
   * @param written the values that runs have set, or are about to set
   * @param earlier each rate that may have been given a written value, with the broker's own value
   *     from before; empty if the rate was unset
   */
  public record Rates(Set<String> written, Map<SettingKey, Optional<String>> earlier) {
    public static final Rates NONE = new Rates(Set.of(), Map.of());

    /**
     * Whether this note of borrowed settings alone is enough to put a broker's rate back from
     * {@code value} to {@code original}.
     */
    public boolean cover(SettingKey rate, String value, @Nullable String original) {
      return written.contains(value)
          && Optional.ofNullable(plain(original)).equals(earlier.get(rate));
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
  }

  /**
   * Whether an entry of a throttled-replicas list is no real throttle, but part of a note of
   * borrowed settings in this release's format.
   */
  public static boolean isPair(String entry) {
    return versionOf(entry) == VERSION;
  }

  /**
   * Whether an entry of a throttled-replicas list belongs to a note of borrowed settings in a later
   * release's format, which this release cannot read.
   */
  public static boolean isNewerPair(String entry) {
    return versionOf(entry) > VERSION;
  }

  private static int versionOf(String entry) {
    // Most entries are a few characters long, and lists can have thousands.
    Matcher pair = entry.length() < "0:".length() + 10 ? null : PAIR.matcher(entry);
    return pair != null && pair.matches()
        ? (Integer.parseInt(pair.group(2)) - FIRST_TAG) / PER_VERSION
        : 0;
  }

  /**
   * Parses the note of borrowed settings among the entries of a topic's throttled-replicas lists.
   * Null if there is none.
   */
  public static @Nullable Note in(Collection<String> entries) {
    Fields fields = new Fields();
    entries.stream().filter(Note::isPair).forEach(fields::read);
    if (fields.one(PRESENT) == null) {
      return null;
    }
    Integer held = fields.one(HELD_AT);
    Integer own = fields.one(OWN_MIN_ISR);
    Integer before = own != null ? own : fields.one(INHERITED_MIN_ISR);
    Integer uncleanWasOwn = fields.one(UNCLEAN_WAS_OWN);
    UncleanWas unclean = null;
    if (uncleanWasOwn != null) {
      unclean = uncleanWasOwn == 0 ? UncleanWas.INHERITED : UncleanWas.OWN;
    }
    return new Note(
        held == null || before == null ? null : new MinIsr(held, before, own != null),
        fields.one(LOWEST_HOLD),
        unclean,
        listsIn(fields),
        ratesIn(fields));
  }

  /**
   * Reads a topic's note of borrowed settings from its throttled-replicas lists. Null if the topic
   * has no note.
   *
   * @param own gives the topic's override of a setting
   */
  public static @Nullable Note on(String topic, Function<SettingKey, @Nullable String> own) {
    return in(pairsOn(topic, own));
  }

  public static List<String> pairsOn(String topic, Function<SettingKey, @Nullable String> own) {
    return Setting.LISTS.stream()
        .map(list -> own.apply(new SettingKey(list, topic)))
        .filter(Objects::nonNull)
        .flatMap(list -> ThrottleList.parse(list).stream())
        .filter(Note::isPair)
        .toList();
  }

  private static Map<Setting, Entries> listsIn(Fields fields) {
    Map<Setting, Entries> lists = new EnumMap<>(Setting.class);
    LIST_FIELDS.forEach(
        (list, field) -> {
          Entries entries =
              new Entries(
                  requireNonNullElse(fields.one(field), 0),
                  requireNonNullElse(fields.one(field + 1), 0),
                  switch (requireNonNullElse(fields.one(field + 2), 0)) {
                    case 0 -> ListWas.UNSET;
                    case 1 -> ListWas.EMPTY;
                    default -> ListWas.SOMEBODYS;
                  });
          if (entries.count() > 0 || entries.was() != ListWas.UNSET) {
            lists.put(list, entries);
          }
        });
    return lists;
  }

  private static Rates ratesIn(Fields fields) {
    Set<String> written = new TreeSet<>();
    fields.groups(RATE).forEach(group -> written.add(requireNonNull(fields.number(RATE, group))));
    Map<SettingKey, Optional<String>> earlier = new HashMap<>();
    for (int group : fields.groups(FIRST_BROKER)) {
      String onlySide = fields.number(ONLY_SIDE, group);
      for (int broker : brokersIn(fields, group)) {
        if (!"2".equals(onlySide)) {
          earlier.put(
              SettingKey.of(Setting.LEADER_RATE, broker),
              Optional.ofNullable(fields.number(EARLIER_LEADER_RATE, group)));
        }
        if (!"1".equals(onlySide)) {
          earlier.put(
              SettingKey.of(Setting.FOLLOWER_RATE, broker),
              Optional.ofNullable(fields.number(EARLIER_FOLLOWER_RATE, group)));
        }
      }
    }
    return new Rates(written, earlier);
  }

  /**
   * Decodes the ids of a group of brokers that had the same throttle rates, which are stored as
   * ranges. Each LAST_BROKER ends a range that starts at the nearest FIRST_BROKER below it: firsts
   * 1 and 7 with last 3 stand for brokers 1, 2, 3 and 7.
   */
  private static Set<Integer> brokersIn(Fields fields, int group) {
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

  /** Encodes this note as the {@code value:tag} pairs to add to a throttled-replicas list. */
  public List<String> pairs() {
    Fields fields = new Fields();
    fields.put(PRESENT, 0, 0, VERSION);
    if (minIsr != null) {
      fields.put(minIsr.own() ? OWN_MIN_ISR : INHERITED_MIN_ISR, 0, 0, minIsr.before());
      fields.put(HELD_AT, 0, 0, minIsr.held());
    }
    if (lowestHold != null) {
      fields.put(LOWEST_HOLD, 0, 0, lowestHold);
    }
    if (unclean != null) {
      fields.put(UNCLEAN_WAS_OWN, 0, 0, unclean == UncleanWas.OWN ? 1 : 0);
    }
    lists.forEach(
        (list, entries) -> {
          int field = requireNonNull(LIST_FIELDS.get(list));
          if (entries.count() > 0) {
            fields.put(field, 0, 0, entries.count());
            fields.put(field + 1, 0, 0, entries.checksum());
          }
          if (entries.was() != ListWas.UNSET) {
            fields.put(field + 2, 0, 0, entries.was() == ListWas.EMPTY ? 1 : 2);
          }
        });
    putRates(fields);
    return fields.pairs();
  }

  /**
   * Encodes the throttle rates. To keep the note short, brokers that had the same rates share a
   * group, and consecutive ids in a group are written as a range.
   */
  private void putRates(Fields fields) {
    List<String> written = List.copyOf(new TreeSet<>(rates.written()));
    for (int group = 0; group < written.size(); group++) {
      fields.putNumber(RATE, group, written.get(group));
    }
    Map<Earlier, Integer> groups = new HashMap<>();
    for (int broker : SettingKey.brokersOf(rates.earlier().keySet())) {
      Earlier earlier = earlierOn(broker);
      int group = groups.computeIfAbsent(earlier, first -> groups.size());
      fields.putNumber(EARLIER_LEADER_RATE, group, earlier.leader());
      fields.putNumber(EARLIER_FOLLOWER_RATE, group, earlier.follower());
      if (earlier.sides() != 3) {
        fields.put(ONLY_SIDE, group, 0, earlier.sides());
      }
      if (broker == 0 || !earlier.equals(earlierOn(broker - 1))) {
        fields.put(FIRST_BROKER, group, 0, broker);
      } else if (broker == Integer.MAX_VALUE || !earlier.equals(earlierOn(broker + 1))) {
        fields.put(LAST_BROKER, group, 0, broker);
      }
    }
  }

  /**
   * The throttle rates that a broker had before they were borrowed. Brokers with equal values share
   * a group in the note.
   *
   * @param sides which rates are borrowed: 1 for the leader rate, 2 for the follower rate, 3 for
   *     both
   */
  private record Earlier(int sides, @Nullable String leader, @Nullable String follower) {}

  private Earlier earlierOn(int broker) {
    SettingKey leader = SettingKey.of(Setting.LEADER_RATE, broker);
    SettingKey follower = SettingKey.of(Setting.FOLLOWER_RATE, broker);
    Map<SettingKey, Optional<String>> all = rates.earlier();
    return new Earlier(
        (all.containsKey(leader) ? 1 : 0) + (all.containsKey(follower) ? 2 : 0),
        all.getOrDefault(leader, Optional.empty()).orElse(null),
        all.getOrDefault(follower, Optional.empty()).orElse(null));
  }

  /**
   * The numbers that encode a note of borrowed settings. Each is stored as a {@code value:tag}
   * entry of a throttled-replicas list, whose tag says what the value means.
   */
  private static final class Fields {
    private static final int PARTS = 3;

    private final NavigableMap<Integer, NavigableSet<Integer>> byTag = new TreeMap<>();

    private static int tag(int field, int group, int part) {
      return FIRST_TAG + VERSION * PER_VERSION + field * PER_FIELD + group * PER_GROUP + part;
    }

    void read(String pair) {
      int colon = pair.indexOf(':');
      long value = Long.parseLong(pair.substring(0, colon));
      if (value <= Integer.MAX_VALUE) {
        byTag
            .computeIfAbsent(Integer.valueOf(pair.substring(colon + 1)), tag -> new TreeSet<>())
            .add((int) value);
      }
    }

    void put(int field, int group, int part, int value) {
      byTag.computeIfAbsent(tag(field, group, part), tag -> new TreeSet<>()).add(value);
    }

    void putNumber(int field, int group, @Nullable String number) {
      long rest = number == null ? 0 : Long.parseUnsignedLong(number);
      for (int part = 0; number != null && (part == 0 || rest != 0); part++) {
        put(field, group, part, (int) Long.remainderUnsigned(rest, PER_PART));
        rest = Long.divideUnsigned(rest, PER_PART);
      }
    }

    NavigableSet<Integer> all(int field, int group, int part) {
      return byTag.getOrDefault(tag(field, group, part), Collections.emptyNavigableSet());
    }

    @Nullable Integer one(int field) {
      return all(field, 0, 0).ceiling(0);
    }

    @Nullable String number(int field, int group) {
      long number = 0;
      for (int part = PARTS - 1; part >= 0; part--) {
        number = number * PER_PART + requireNonNullElse(all(field, group, part).ceiling(0), 0);
      }
      return all(field, group, 0).isEmpty() ? null : Long.toUnsignedString(number);
    }

    List<Integer> groups(int field) {
      return byTag.subMap(tag(field, 0, 0), tag(field + 1, 0, 0)).keySet().stream()
          .filter(tag -> tag % PER_GROUP == 0)
          .map(tag -> tag % PER_FIELD / PER_GROUP)
          .toList();
    }

    List<String> pairs() {
      List<String> pairs = new ArrayList<>();
      byTag.forEach((tag, values) -> values.forEach(value -> pairs.add(value + ":" + tag)));
      return pairs;
    }
  }
}
