package kafkarf.audit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Selection;

/**
 * Chooses how an advised command selects its topics: by name, or by the audit's own selection with
 * exclusions. The selection is kept short, and never lowers a topic by accident.
 *
 * @param audited the selection that the operator typed
 * @param troubled the topics that some finding has a plan for
 */
record Selections(ClusterState cluster, Selection audited, Set<String> troubled) {
  /**
   * Up to this many topics are listed by name even where a wider selection is shorter, since so few
   * names are easier to check.
   */
  private static final int ALWAYS_NAMED = 3;

  /**
   * Returns the request with a selection that covers these topics. The selection may also cover
   * other topics, which the request would not change.
   *
   * @param avoided other topics that must not be selected, even if the request would not change
   *     them
   */
  PlanRequest select(PlanRequest wanted, Collection<String> topics, Set<String> avoided) {
    int currentRf = audited.currentRf() > 0 ? audited.currentRf() : wanted.selection().currentRf();
    PlanRequest request = wanted.with(Selection.ofNames(List.of(), currentRf));
    Selection wide =
        new Selection(
            audited.all(),
            audited.topics(),
            audited.names(),
            audited.excluded(),
            audited.excludeInternal(),
            currentRf);
    Set<String> members = Set.copyOf(topics);
    List<Selection.Selected> candidates = wide.resolve(cluster);
    List<String> others =
        candidates.stream()
            .map(Selection.Selected::topic)
            .filter(topic -> !members.contains(topic.name()))
            .filter(topic -> avoided.contains(topic.name()) || mayChange(request, topic))
            .map(Topic::name)
            .toList();

    boolean ofTheWhole =
        others.isEmpty() && (request.policy() != null || request.rules().choosesLeaders());
    boolean shorter = ofTheWhole || members.size() > Math.max(ALWAYS_NAMED, others.size());
    if (!shorter || request.lower() || candidates.stream().anyMatch(Selection.Selected::byName)) {
      return request.with(named(cluster, request, new TreeSet<>(topics)));
    }
    List<String> excluded = Stream.concat(audited.excluded().stream(), others.stream()).toList();
    return request.with(
        new Selection(
            wide.all(), wide.topics(), wide.names(), excluded, wide.excludeInternal(), currentRf));
  }

  private boolean mayChange(PlanRequest request, Topic topic) {
    if (request.policy() == null
        && request
            .target()
            .isAbove(
                request.selection().covered(Stream.of(topic)).stream().findAny().orElse(topic))) {
      return true;
    }
    return (request.policy() != null || request.rules().changesLists())
        && troubled.contains(topic.name());
  }

  /**
   * A selection that lists these topics one by one. A plan lowers a topic that is given by its
   * exact name, even without --lower. So unless the request is meant to lower, a topic that is
   * above the target is given as a pattern that matches only that topic, such as {@code (orders)}.
   */
  static Selection named(ClusterState cluster, PlanRequest request, Collection<String> topics) {
    List<String> terms = new ArrayList<>();
    for (String name : topics) {
      boolean wouldLower =
          !request.lower() && request.target().isBelow(requireNonNull(cluster.topic(name)));
      terms.add(wouldLower ? "(" + name.replace(".", "[.]") + ")" : name);
    }
    return new Selection(
        false, terms, List.of(), List.of(), false, request.selection().currentRf());
  }
}
