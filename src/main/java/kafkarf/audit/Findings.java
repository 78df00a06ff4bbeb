package kafkarf.audit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.audit.Finding.Remedy;
import kafkarf.audit.Finding.Severity;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Violation;

/** Collects findings, merging those with the same name and reason. */
final class Findings {
  private static final Map<Class<?>, String> NOUNS =
      Map.of(
          PartitionId.class,
          "partition",
          String.class,
          "topic",
          Integer.class,
          "broker",
          Violation.class,
          "case");

  /** A subject of any other kind, in words. */
  record Subject(String noun, String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  private record Key(String name, Severity severity, String noun, String why) {}

  private final Map<Key, Finding> found = new LinkedHashMap<>();

  /** Adds subjects to a finding. With no subjects there is nothing to report. */
  void add(String name, Severity severity, List<?> subjects, String why, Remedy... remedies) {
    if (!subjects.isEmpty()) {
      String noun =
          subjects.get(0) instanceof Subject other
              ? other.noun()
              : requireNonNull(NOUNS.get(subjects.get(0).getClass()));
      Finding finding =
          found.computeIfAbsent(
              new Key(name, severity, noun, why),
              key -> new Finding(name, severity, noun, new ArrayList<>(), why, new ArrayList<>()));
      finding.subjects().addAll(subjects);
      finding.remedies().addAll(List.of(remedies));
    }
  }

  void error(String name, List<?> subjects, String why, Remedy... remedies) {
    add(name, Severity.ERROR, subjects, why, remedies);
  }

  void warning(String name, List<?> subjects, String why, Remedy... remedies) {
    add(name, Severity.WARNING, subjects, why, remedies);
  }

  void info(String name, List<?> subjects, String why, Remedy... remedies) {
    add(name, Severity.INFO, subjects, why, remedies);
  }

  List<Finding> worstFirst() {
    return found.values().stream().sorted(Comparator.comparing(Finding::severity)).toList();
  }
}
