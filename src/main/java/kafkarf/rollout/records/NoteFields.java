package kafkarf.rollout.records;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that encode a note of borrowed settings. Each is stored as a {@code value:tag} entry
 * of a throttled-replicas list, whose tag says what the value means.
 */
final class NoteFields {
  static final int VERSION = 1;
  private static final int FIRST_TAG = 2_000_000_000;
  private static final int PER_VERSION = 10_000_000;
  private static final int PER_FIELD = 100_000;
  private static final int PER_GROUP = 10;
  private static final long PER_PART = 1_000_000_000;

  private static final Pattern PAIR =
      Pattern.compile("(\\d{1,9}|1\\d{9}|2[01]\\d{8}):(20[1-9]\\d{7}|21[0-3]\\d{7})");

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

  /** The format version of the note that a list entry is part of; 0 for an ordinary entry. */
  static int versionOf(String entry) {
    // Most entries are a few characters long, and lists can have thousands.
    Matcher pair = entry.length() < "0:".length() + 10 ? null : PAIR.matcher(entry);
    return pair != null && pair.matches()
        ? (Integer.parseInt(pair.group(2)) - FIRST_TAG) / PER_VERSION
        : 0;
  }

  /** A copy with only the fields from {@code first} to {@code last}. */
  NoteFields only(int first, int last) {
    NoteFields some = new NoteFields();
    some.byTag.putAll(byTag.subMap(tag(first, 0, 0), tag(last + 1, 0, 0)));
    return some;
  }

  void putAll(NoteFields others) {
    byTag.putAll(others.byTag);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NoteFields fields && byTag.equals(fields.byTag);
  }

  @Override
  public int hashCode() {
    return byTag.hashCode();
  }
}
