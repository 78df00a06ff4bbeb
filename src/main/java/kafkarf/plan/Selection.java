package kafkarf.plan;

import static kafkarf.model.Words.some;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import kafkarf.model.ClusterState;
import kafkarf.model.InputException;
import kafkarf.model.Partition;
import kafkarf.model.Topic;
import kafkarf.model.Words;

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
    Set<String> named = new HashSet<>(names);
    Set<String> matched = new HashSet<>();
    Set<String> dropped = new HashSet<>();
    for (String name : names) {
      if (cluster.topic(name) == null) {
        throw noMatch("there is no topic", name, cluster);
      }
    }
    for (String term : topics) {
      (cluster.topic(term) != null ? named : matched).addAll(matching("--topic", term, cluster));
    }
    for (String term : excluded) {
      dropped.addAll(matching("--exclude-topic", term, cluster));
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

  public boolean includes(Partition partition) {
    return currentRf == 0 || partition.source().size() == currentRf;
  }

  private static List<String> matching(String flag, String term, ClusterState cluster) {
    if (cluster.topic(term) != null) {
      return List.of(term);
    }
    Pattern pattern;
    try {
      pattern = Pattern.compile(term);
    } catch (PatternSyntaxException e) {
      throw new InputException(
          flag
              + " "
              + Words.quote(term)
              + " is neither a topic nor a regular expression: "
              + e.getDescription()
              + ".",
          "Write .* for any text, as in 'orders.*'.",
          e);
    }
    List<String> found =
        cluster.topics().stream().map(Topic::name).filter(pattern.asMatchPredicate()).toList();
    if (found.isEmpty()) {
      throw noMatch("no topic matches " + flag, term, cluster);
    }
    return found;
  }

  private static InputException noMatch(String problem, String term, ClusterState cluster) {
    List<String> all = cluster.topics().stream().map(Topic::name).toList();
    List<String> near = NearNames.of(term, all);
    return new InputException(
        problem + " " + Words.quote(term) + ".",
        !near.isEmpty()
            ? "Did you mean " + String.join(", ", near) + "?"
            : all.isEmpty()
                ? "The cluster has no topics that you may describe."
                : "Give an exact name, or a regular expression for the whole name. The topics are "
                    + some(all)
                    + ".");
  }
}
