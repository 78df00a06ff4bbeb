package kafkarf.audit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kafkarf.audit.Finding.Remedy;
import kafkarf.audit.Finding.Severity;
import kafkarf.audit.Finding.SubjectType;
import kafkarf.message.Notice;
import kafkarf.model.PartitionId;
import kafkarf.plan.guard.Violation;

/** Collects findings, merging those that say the same of different subjects. */
final class Findings {
  private static final Map<Class<?>, SubjectType> TYPES =
      Map.of(
          PartitionId.class, SubjectType.PARTITION,
          String.class, SubjectType.TOPIC,
          Integer.class, SubjectType.BROKER,
          Violation.class, SubjectType.CASE);

  /**
   * A subject of a finding that is plain text, such as a figure of the cluster or a fault in a
   * file.
   */
  record Subject(SubjectType type, String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  /** The subjects of a finding about the whole cluster: a single figure or setting, in words. */
  static List<Subject> cluster(String figure) {
    return List.of(new Subject(SubjectType.CLUSTER, figure));
  }

  private record Key(Notice notice, Severity severity, SubjectType type) {}

  private final Map<Key, Finding> found = new LinkedHashMap<>();

  /**
   * Adds a finding, or adds the subjects and remedies to an equal finding that is already there.
   * With no subjects it adds nothing.
   */
  void add(Severity severity, Notice notice, List<?> subjects, Remedy... remedies) {
    if (subjects.isEmpty()) {
      return;
    }
    SubjectType type =
        subjects.get(0) instanceof Subject other
            ? other.type()
            : requireNonNull(TYPES.get(subjects.get(0).getClass()));
    Finding finding =
        found.computeIfAbsent(
            new Key(notice, severity, type),
            key -> new Finding(notice, severity, type, new ArrayList<>(), new ArrayList<>()));
    finding.subjects().addAll(subjects);
    finding.remedies().addAll(List.of(remedies));
  }

  void error(Notice notice, List<?> subjects, Remedy... remedies) {
    add(Severity.ERROR, notice, subjects, remedies);
  }

  void warning(Notice notice, List<?> subjects, Remedy... remedies) {
    add(Severity.WARNING, notice, subjects, remedies);
  }

  void info(Notice notice, List<?> subjects, Remedy... remedies) {
    add(Severity.INFO, notice, subjects, remedies);
  }

  List<Finding> worstFirst() {
    return found.values().stream().sorted(Comparator.comparing(Finding::severity)).toList();
  }
}
