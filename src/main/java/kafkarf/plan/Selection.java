package kafkarf.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Topic;

/**
 * Which topics a command works on.
 *
 * @param topics the values of --topic. Each is a topic's name if a topic has exactly that name, and
 *     otherwise a regular expression for the whole name
 * @param names exact topic names, which are never read as patterns
 * @param currentRf if not 0, only partitions that have this many replicas now
 */
public record Selection(
    boolean all,
    List<String> topics,
    List<String> names,
    List<String> excluded,
    boolean excludeInternal,
    int currentRf) {
  public static final Selection ALL =
      new Selection(true, List.of(), List.of(), List.of(), false, 0);

  /**
   * Selects exactly these topics. With a {@code currentRf} other than 0, it selects only their
   * partitions that have that many replicas.
   */
  public static Selection ofNames(List<String> names, int currentRf) {
    return new Selection(false, List.of(), List.copyOf(names), List.of(), false, currentRf);
  }

  /** A selected topic, and whether it was asked for by its exact name. */
  public record Selected(Topic topic, boolean byName) {}

  /** The selected topics, in name order. */
  public List<Selected> resolve(ClusterState cluster) {
    Set<String> known = namesIn(cluster);
    MatchBudget budget = new MatchBudget();
    Set<String> named = new HashSet<>(names);
    Set<String> matched = new HashSet<>();
    Set<String> dropped = new HashSet<>();
    for (String name : names) {
      if (cluster.topic(name) == null) {
        throw new InputException("there is no topic " + Words.quote(name) + ".", hint(name, known));
      }
    }
    for (String term : topics) {
      (cluster.topic(term) != null ? named : matched)
          .addAll(matching("--topic", term, known, budget));
    }
    for (String term : excluded) {
      String part = "--exclude-topic";
      dropped.addAll(
          Topic.isLegalName(term)
              ? matching(part, term, known, budget)
              : matches(part, term, known, budget));
    }
    List<Selected> selected = new ArrayList<>();
    for (Topic topic : cluster.topics()) {
      String name = topic.name();
      if ((all || named.contains(name) || matched.contains(name))
          && !dropped.contains(name)
          && !(excludeInternal && Topic.isInternal(name))
          && (currentRf == 0 || topic.partitions().stream().anyMatch(this::includes))) {
        selected.add(new Selected(topic, named.contains(name)));
      }
    }
    return selected;
  }

  /**
   * Cuts each of the selected topics down to the partitions that this selection includes. Topics
   * that are being deleted or are diskless are left out.
   */
  public List<Topic> covered(Stream<Topic> resolved) {
    return resolved
        .filter(topic -> !topic.settings().isLeftAlone())
        .map(t -> currentRf == 0 ? t : t.filterPartitions(this::includes))
        .toList();
  }

  /**
   * The names among {@code known} that this selection names or matches. Unlike in {@link #resolve},
   * a name or pattern that matches nothing is no error.
   */
  public Set<String> among(Set<String> known) {
    MatchBudget budget = new MatchBudget();
    Set<String> found = new HashSet<>(all ? known : names);
    topics.forEach(term -> found.addAll(matches("--topic", term, known, budget)));
    excluded.forEach(
        term -> matches("--exclude-topic", term, known, budget).forEach(found::remove));
    found.removeIf(name -> !known.contains(name) || (excludeInternal && Topic.isInternal(name)));
    return found;
  }

  /**
   * Returns this selection without the names of topics that are gone. If that would leave no name
   * or pattern, the selection is returned unchanged.
   */
  public Selection without(Predicate<String> gone) {
    List<String> otherTopics = topics.stream().filter(gone.negate()).toList();
    List<String> otherNames = names.stream().filter(gone.negate()).toList();
    return otherTopics.isEmpty() && otherNames.isEmpty()
        ? this
        : new Selection(all, otherTopics, otherNames, excluded, excludeInternal, currentRf);
  }

  public boolean includes(Partition partition) {
    return currentRf == 0 || partition.source().size() == currentRf;
  }

  /**
   * Warnings about patterns that are valid but probably mistaken: an exclusion that matches no
   * topic, or a pattern in the shell's style. An excluded plain name that matches nothing is an
   * error in {@link #resolve} instead.
   */
  public List<Notice> warnings(ClusterState cluster) {
    List<Notice> warnings = new ArrayList<>();
    for (String term : excluded) {
      if (matches("--exclude-topic", term, namesIn(cluster), new MatchBudget()).isEmpty()) {
        warnings.add(
            Problem.PATTERN_UNUSED.notice(
                "The pattern %s was meant to leave topics out, and matches no topic."
                    .formatted(Words.quote(term)),
                "Check --exclude-topic."));
      }
    }
    Stream.concat(topics.stream(), excluded.stream())
        .filter(TopicPattern::looksLikeShellPattern)
        .forEach(term -> warnings.add(TopicPattern.shellPatternWarning(term)));
    return warnings;
  }

  private static Set<String> namesIn(ClusterState cluster) {
    return cluster.topics().stream()
        .map(Topic::name)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * The topic names that a name or pattern matches. Throws if there are none; {@code part} says in
   * the error where the term came from, such as "--topic".
   */
  public static List<String> matching(String part, String term, Set<String> known) {
    return matching(part, term, known, new MatchBudget());
  }

  private static List<String> matching(
      String part, String term, Set<String> known, MatchBudget budget) {
    List<String> found = matches(part, term, known, budget);
    if (found.isEmpty()) {
      throw new InputException(
          "no topic matches %s %s.".formatted(part, Words.quote(term)),
          shellHint(term).orElseGet(() -> hint(term, known)));
    }
    return found;
  }

  private static List<String> matches(
      String part, String term, Set<String> known, MatchBudget budget) {
    if (known.contains(term)) {
      return List.of(term);
    }
    try {
      TopicPattern pattern = TopicPattern.of(term);
      return known.stream().filter(name -> pattern.matches(name, budget)).toList();
    } catch (PatternSyntaxException e) {
      throw new InputException(
          "%s %s is neither a topic nor a regular expression: %s."
              .formatted(part, Words.quote(term), e.getDescription()),
          shellHint(term).orElse("Write .* for any text, as in 'orders.*'."));
    }
  }

  private static Optional<String> shellHint(String term) {
    return Optional.of(TopicPattern.fromShell(term))
        .filter(meant -> !meant.equals(term))
        .map(
            meant ->
                "Patterns are regular expressions, not the shell's. Write %s."
                    .formatted(Words.quote(meant)));
  }

  private static String hint(String term, Set<String> known) {
    List<String> all = List.copyOf(known);
    List<String> near = SimilarNames.of(term, all);
    if (!near.isEmpty()) {
      return "Did you mean " + Words.some(near) + "?";
    }
    return all.isEmpty()
        ? "The cluster has no topics that you may describe."
        : ("Give an exact name, or a regular expression for"
                + " the whole name. The topics are %s.")
            .formatted(Words.some(all));
  }
}
