package kafkarf.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafkarf.message.InputException;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Topic;

/**
 * Which topics a command works on.
 *
 * @param topics each is a topic if one has exactly that name, else a regular expression for the
 *     whole name
 * @param names exact names only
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

  /** A selected topic, and whether it was asked for by its exact name. */
  public record Selected(Topic topic, boolean byName) {}

  /** The selected topics, in name order. */
  public List<Selected> resolve(ClusterState cluster) {
    Set<String> known = namesIn(cluster);
    Set<String> named = new HashSet<>(names);
    Set<String> matched = new HashSet<>();
    Set<String> dropped = new HashSet<>();
    for (String name : names) {
      if (cluster.topic(name) == null) {
        throw new InputException(new BadRequest.UnknownTopic(name, hint(name, known)));
      }
    }
    for (String term : topics) {
      (cluster.topic(term) != null ? named : matched)
          .addAll(matching(BadRequest.Part.TOPICS, term, known));
    }
    for (String term : excluded) {
      BadRequest.Part part = BadRequest.Part.EXCLUDED_TOPICS;
      dropped.addAll(
          Topic.isLegalName(term) ? matching(part, term, known) : matches(part, term, known));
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

  /** The partitions that it covers of some selected topics. Topics being deleted are left out. */
  public List<Topic> covered(Stream<Topic> resolved) {
    return resolved
        .filter(topic -> !topic.settings().markedForDeletion())
        .map(t -> currentRf == 0 ? t : t.filterPartitions(this::includes))
        .toList();
  }

  public boolean includes(Partition partition) {
    return currentRf == 0 || partition.source().size() == currentRf;
  }

  /**
   * What is allowed, and probably not meant. A pattern may exclude nothing today, and a name may
   * not.
   */
  public List<Warning> warnings(ClusterState cluster) {
    List<Warning> warnings = new ArrayList<>();
    for (String term : excluded) {
      if (matches(BadRequest.Part.EXCLUDED_TOPICS, term, namesIn(cluster)).isEmpty()) {
        warnings.add(new Warning.ExcludesNothing(term));
      }
    }
    Stream.concat(topics.stream(), excluded.stream())
        .filter(TopicPattern::looksLikeShellPattern)
        .forEach(term -> warnings.add(new Warning.ShellTerm(term, TopicPattern.fromShell(term))));
    return warnings;
  }

  private static Set<String> namesIn(ClusterState cluster) {
    return cluster.topics().stream()
        .map(Topic::name)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The names that a term stands for. Throws if there are none. */
  public static List<String> matching(BadRequest.Part part, String term, Set<String> known) {
    List<String> found = matches(part, term, known);
    if (found.isEmpty()) {
      throw new InputException(
          new BadRequest.NoMatch(part, term, shellHint(term).orElseGet(() -> hint(term, known))));
    }
    return found;
  }

  private static List<String> matches(BadRequest.Part part, String term, Set<String> known) {
    try {
      return known.contains(term)
          ? List.of(term)
          : known.stream().filter(TopicPattern.of(term)::matches).toList();
    } catch (PatternSyntaxException e) {
      throw new InputException(
          new BadRequest.BadPattern(
              part, term, e.getDescription(), shellHint(term).orElse(new BadRequest.AnyText())));
    }
  }

  private static Optional<BadRequest> shellHint(String term) {
    return Optional.of(TopicPattern.fromShell(term))
        .filter(meant -> !meant.equals(term))
        .map(BadRequest.NotAShellPattern::new);
  }

  private static BadRequest hint(String term, Set<String> known) {
    List<String> all = List.copyOf(known);
    List<String> near = SimilarNames.of(term, all);
    if (!near.isEmpty()) {
      return new BadRequest.DidYouMean(near);
    }
    return all.isEmpty() ? new BadRequest.NoTopicsVisible() : new BadRequest.TopicsAre(all);
  }
}
