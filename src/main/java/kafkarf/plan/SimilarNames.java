package kafkarf.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds up to three existing names that are close to a mistyped name, for a "Did you mean" hint.
 */
public final class SimilarNames {
  private SimilarNames() {}

  public static List<String> of(String typed, List<String> names) {
    String wanted = typed.toLowerCase(Locale.ROOT).replace("*", "");
    int tolerance = Math.max(2, wanted.length() / 4);
    SortedMap<Integer, List<String>> byDistance = new TreeMap<>();
    for (String name : names) {
      String candidate = name.toLowerCase(Locale.ROOT);
      int distance =
          Math.abs(candidate.length() - wanted.length()) > tolerance
              ? Integer.MAX_VALUE
              : distance(wanted, candidate);
      if (distance <= tolerance || (wanted.length() > 2 && candidate.contains(wanted))) {
        byDistance.computeIfAbsent(distance, d -> new ArrayList<>()).add(name);
      }
    }
    return byDistance.values().stream().flatMap(List::stream).limit(3).toList();
  }

  /** Levenshtein's edit distance. */
  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= b.length(); j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
