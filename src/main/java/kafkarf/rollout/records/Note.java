package kafkarf.rollout.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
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
    NotedRates rates) {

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
   * Whether an entry of a throttled-replicas list is no real throttle, but part of a note of
   * borrowed settings in this release's format.
   */
  public static boolean isPair(String entry) {
    return NoteFields.versionOf(entry) == NoteFields.VERSION;
  }

  /**
   * Whether an entry of a throttled-replicas list belongs to a note of borrowed settings in a later
   * release's format, which this release cannot read.
   */
  public static boolean isNewerPair(String entry) {
    return NoteFields.versionOf(entry) > NoteFields.VERSION;
  }

  /**
   * Parses the note of borrowed settings among the entries of a topic's throttled-replicas lists.
   * Null if there is none.
   */
  public static @Nullable Note in(Collection<String> entries) {
    NoteFields fields = new NoteFields();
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
        NotedRates.in(fields));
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

  private static Map<Setting, Entries> listsIn(NoteFields fields) {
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

  /** Encodes this note as the {@code value:tag} pairs to add to a throttled-replicas list. */
  public List<String> pairs() {
    NoteFields fields = new NoteFields();
    fields.put(PRESENT, 0, 0, NoteFields.VERSION);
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
    rates.addTo(fields);
    return fields.pairs();
  }
}
