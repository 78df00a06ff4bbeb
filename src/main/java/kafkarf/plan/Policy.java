package kafkarf.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import kafkarf.message.InputException;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Rules, read from a policy file or from Strimzi's resources, for the replication factor and min
 * ISR that each topic is to have. The first rule that matches a topic decides.
 *
 * @param source the file or folder that the policy was read from
 * @param rules the rules in order; empty if the policy comes from a stored plan
 * @param digest a hash of the rules, which does not depend on where they were read from
 * @param doubts warnings from reading the policy: what was skipped, or is probably not meant
 */
public record Policy(String source, List<Rule> rules, String digest, List<String> doubts) {
  public Policy(String source, List<Rule> rules, List<String> doubts) {
    this(
        source,
        rules,
        UUID.nameUUIDFromBytes(
                rules.stream()
                    .map(
                        rule ->
                            rule.topics().stream().map(TopicPattern::text).toList()
                                + " "
                                + (rule.target() == null
                                    ? ""
                                    : rule.target().replicationFactor()
                                        + " "
                                        + rule.target().minIsr()))
                    .collect(joining("\n"))
                    .getBytes(UTF_8))
            .toString(),
        doubts);
  }

  /** Whether the policy was read from Strimzi's KafkaTopic resources. */
  boolean isOfResources() {
    return !rules.isEmpty() && rules.get(0).topics().get(0).isOnlyAName();
  }

  /**
   * One rule of a policy: some topics or patterns, and their target. A null target means that the
   * topics are ignored.
   */
  public record Rule(int line, List<TopicPattern> topics, PlanRequest.@Nullable Target target) {}

  /**
   * The target that the policy gives a topic, and whether the deciding rule names the topic exactly
   * rather than by a pattern.
   */
  record Match(PlanRequest.Target target, boolean byName) {}

  /**
   * Returns a function that finds the deciding rule for a topic name. The function gives null for a
   * topic that is ignored, or that no rule matches.
   */
  Function<String, @Nullable Match> matcher(ClusterState cluster) {
    Map<String, Integer> named = new HashMap<>();
    PatternIndex patterns = new PatternIndex();
    for (int rank = 0; rank < rules.size(); rank++) {
      for (TopicPattern term : rules.get(rank).topics()) {
        if (term.isOnlyAName() || cluster.topic(term.text()) != null) {
          named.putIfAbsent(term.text(), rank);
        } else {
          patterns.add(rank, term);
        }
      }
    }
    MatchBudget budget = new MatchBudget();
    return name -> {
      int byName = named.getOrDefault(name, PatternIndex.NONE);
      int first = Math.min(byName, patterns.first(name, pattern -> pattern.matches(name, budget)));
      PlanRequest.Target target = first == PatternIndex.NONE ? null : rules.get(first).target();
      return target == null ? null : new Match(target, first == byName);
    };
  }

  /**
   * The topic names in the policy that the cluster does not have. Except in Strimzi's resources, a
   * name with a dot is also a regular expression, so it is missing only if it matches no topic.
   */
  public List<String> namesMissingFrom(ClusterState cluster) {
    MatchBudget budget = new MatchBudget();
    return rules.stream()
        .flatMap(rule -> rule.topics().stream())
        .filter(term -> Topic.isLegalName(term.text()) && cluster.topic(term.text()) == null)
        .filter(
            term ->
                term.isOnlyAName()
                    || !term.text().contains(".")
                    || cluster.topics().stream()
                        .noneMatch(topic -> term.matches(topic.name(), budget)))
        .map(TopicPattern::text)
        .distinct()
        .toList();
  }

  /**
   * The warning that the policy names topics which the cluster does not have. It suggests similar
   * names for the first few.
   */
  static Notice missing(List<String> names, ClusterState cluster) {
    List<String> known = cluster.topics().stream().map(Topic::name).toList();
    List<String> meant =
        names.stream()
            .limit(5)
            .flatMap(
                name ->
                    SimilarNames.of(name, known).stream()
                        .limit(1)
                        .map(near -> near + " for " + name))
            .toList();
    return Problem.POLICY_UNUSED.notice(
        "The policy names %s, which the cluster does not show.".formatted(Words.some(names)),
        meant.isEmpty() ? null : "Did you mean " + String.join(", ", meant) + "?");
  }

  /**
   * Warnings about what the policy may validly say but probably does not mean, such as a rule that
   * earlier rules keep from ever applying.
   */
  public List<Notice> warnings() {
    List<Notice> warnings = new ArrayList<>();
    doubts.forEach(doubt -> warnings.add(Problem.POLICY_DOUBT.notice(doubt)));
    try {
      checkRules(warnings);
    } catch (InputException tooManySteps) {
      warnings.add(
          Problem.POLICY_DOUBT.notice(
              "The policy has too many patterns to check for rules that never apply."));
    }
    return warnings;
  }

  private void checkRules(List<Notice> warnings) {
    MatchBudget budget = new MatchBudget();
    PatternIndex earlier = new PatternIndex();
    for (Rule rule : rules) {
      List<TopicPattern> terms =
          rule.topics().stream().filter(term -> !term.isOnlyAName()).toList();
      List<Integer> hiding =
          terms.stream()
              .map(
                  term ->
                      earlier.first(
                          Topic.isLegalName(term.text())
                              ? term.text()
                              : String.join("*", term.literals()),
                          other -> other.covers(term, budget)))
              .toList();
      if (!hiding.isEmpty() && !hiding.contains(PatternIndex.NONE)) {
        warnings.add(
            Problem.RULE_HIDDEN.notice(
                "The rule on line %s of the policy never applies: earlier rules, such as the one on line %s, match all of its topics."
                    .formatted(rule.line(), hiding.get(0)),
                "The first match decides, so move it up."));
      }
      for (TopicPattern term : terms) {
        earlier.add(rule.line(), term);
        if (TopicPattern.looksLikeShellPattern(term.text())) {
          warnings.add(
              TopicPattern.shellPatternWarning(term.text())
                  .about(List.of("In the rule on line " + rule.line() + " of the policy")));
        }
      }
    }
  }
}
