package kafkarf.audit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.message.Reason;

/** Collects findings, merging those with the same name and reason. */
final class Findings {
  private record Key(String name, Finding.Severity severity, String noun, Reason why) {}

  private final Map<Key, Finding> found = new LinkedHashMap<>();

  /** Adds subjects to a finding. With no subjects there is nothing to report. */
  void add(
      String name,
      Finding.Severity severity,
      String noun,
      Collection<?> subjects,
      Reason why,
      Finding.Remedy... remedies) {
    if (!subjects.isEmpty()) {
      Finding finding =
          found.computeIfAbsent(
              new Key(name, severity, noun, why),
              key -> new Finding(name, severity, noun, new ArrayList<>(), why, new ArrayList<>()));
      finding.subjects().addAll(subjects);
      finding.remedies().addAll(List.of(remedies));
    }
  }

  List<Finding> worstFirst() {
    return found.values().stream().sorted(Comparator.comparing(Finding::severity)).toList();
  }
}
