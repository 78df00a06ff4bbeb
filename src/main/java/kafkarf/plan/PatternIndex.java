package kafkarf.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the first of many patterns that matches a topic name, without trying them all. Each pattern
 * is filed under three consecutive characters that all its matches contain, such as "ord" for
 * {@code orders.*}, and is tried only on names that contain them. A pattern without such characters
 * is tried on every name.
 */
final class PatternIndex {
  static final int NONE = Integer.MAX_VALUE;
  private static final int KEY_LENGTH = 3;

  private record Entry(int rank, TopicPattern pattern) {}

  private final Map<String, List<Entry>> byKey = new HashMap<>();

  /**
   * Adds a pattern. Its rank is its place in the order of matching, and must not be lower than any
   * rank added before.
   */
  void add(int rank, TopicPattern pattern) {
    String rarest =
        pattern.literals().stream()
            .flatMap(PatternIndex::keysIn)
            .min(Comparator.comparingInt(key -> filedUnder(key).size()))
            .orElse("");
    byKey.computeIfAbsent(rarest, key -> new ArrayList<>()).add(new Entry(rank, pattern));
  }

  private static Stream<String> keysIn(String text) {
    return IntStream.rangeClosed(KEY_LENGTH, text.length())
        .mapToObj(end -> text.substring(end - KEY_LENGTH, end));
  }

  private List<Entry> filedUnder(String key) {
    return byKey.getOrDefault(key, List.of());
  }

  /**
   * Returns the lowest rank among the patterns that could match the text and that pass the test, or
   * {@link #NONE}.
   */
  int first(String text, Predicate<TopicPattern> test) {
    int first = NONE;
    for (int end = KEY_LENGTH; end <= text.length(); end++) {
      first = firstUnder(text.substring(end - KEY_LENGTH, end), first, test);
    }
    return firstUnder("", first, test);
  }

  private int firstUnder(String key, int below, Predicate<TopicPattern> test) {
    for (Entry entry : filedUnder(key)) {
      if (entry.rank() >= below || test.test(entry.pattern())) {
        return Math.min(below, entry.rank());
      }
    }
    return below;
  }
}
