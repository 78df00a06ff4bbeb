package kafkarf.audit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.audit.Finding.Remedy;
import kafkarf.audit.Finding.Severity;
import kafkarf.message.Reason;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Violation;

/** Collects findings, merging those with the same name and reason. */
final class Findings {
  private static final Map<Class<?>, String> NOUNS =
      Map.ofEntries(
          Map.entry(PartitionId.class, "partition"),
          Map.entry(String.class, "topic"),
          Map.entry(Integer.class, "broker"),
          Map.entry(Violation.class, "case"),
          Map.entry(Reason.Text.class, "fault"));

  private record Key(String name, Severity severity, String noun, Reason why) {}

  private final Map<Key, Finding> found = new LinkedHashMap<>();

  /** Adds subjects to a finding. With no subjects there is nothing to report. */
  void add(String name, Severity severity, List<?> subjects, Reason why, Remedy... remedies) {
    if (!subjects.isEmpty()) {
      String noun = NOUNS.getOrDefault(subjects.get(0).getClass(), "cluster");
      Finding finding =
          found.computeIfAbsent(
              new Key(name, severity, noun, why),
              key -> new Finding(name, severity, noun, new ArrayList<>(), why, new ArrayList<>()));
      finding.subjects().addAll(subjects);
      finding.remedies().addAll(List.of(remedies));
    }
  }

  void error(String name, List<?> subjects, Reason why, Remedy... remedies) {
    add(name, Severity.ERROR, subjects, why, remedies);
  }

  void warning(String name, List<?> subjects, Reason why, Remedy... remedies) {
    add(name, Severity.WARNING, subjects, why, remedies);
  }

  void info(String name, List<?> subjects, Reason why, Remedy... remedies) {
    add(name, Severity.INFO, subjects, why, remedies);
  }

  List<Finding> worstFirst() {
    return found.values().stream().sorted(Comparator.comparing(Finding::severity)).toList();
  }
}
