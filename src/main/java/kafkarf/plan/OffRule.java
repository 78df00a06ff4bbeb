package kafkarf.plan;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafkarf.message.Notice;
import kafkarf.message.Problem;

/**
 * A topic that still breaks its rule in the policy after the plan has run, with the reason. The
 * names appear in JSON output.
 *
 * @param setting the part of the rule that is not met
 */
public record OffRule(String topic, Part setting, Scope.WhyLeft reason) {
  public enum Part {
    REPLICATION_FACTOR,
    MIN_ISR
  }

  private static final Set<Scope.WhyLeft> OFF_THE_FACTOR =
      EnumSet.of(Scope.WhyLeft.ABOVE_TARGET, Scope.WhyLeft.INTERNAL, Scope.WhyLeft.LEADERLESS);

  /**
   * Lists the topics that will still break their rule in the policy, given the partitions and the
   * min ISRs that the plan leaves unchanged.
   */
  static List<OffRule> after(List<Scope.LeftAlone> unchanged, MinIsrScope minIsr) {
    List<OffRule> all = new ArrayList<>();
    unchanged.stream()
        .filter(left -> OFF_THE_FACTOR.contains(left.reason()))
        .forEach(
            left -> all.add(new OffRule(left.topic(), Part.REPLICATION_FACTOR, left.reason())));
    minIsr
        .notLowered()
        .forEach(
            (why, topics) -> topics.forEach(name -> all.add(new OffRule(name, Part.MIN_ISR, why))));
    minIsr
        .tooFewReplicas()
        .forEach(name -> all.add(new OffRule(name, Part.MIN_ISR, Scope.WhyLeft.TOO_FEW_REPLICAS)));
    return all.stream().distinct().toList();
  }

  public static List<String> topicsOf(List<OffRule> all) {
    return all.stream().map(OffRule::topic).distinct().toList();
  }

  /**
   * Builds the warnings about topics that will still break the policy after the plan: one for each
   * pair of setting and reason, naming all its topics.
   */
  static List<Notice> warnings(List<OffRule> all) {
    Map<OffRule, List<String>> alike = new LinkedHashMap<>();
    for (OffRule each : all) {
      alike
          .computeIfAbsent(new OffRule("", each.setting, each.reason), first -> new ArrayList<>())
          .add(each.topic);
    }
    List<Notice> warnings = new ArrayList<>();
    alike.forEach(
        (kind, topics) ->
            warnings.add(
                Problem.OFF_POLICY.notice(
                    "Left off its rule, since the %s is %s: %s."
                        .formatted(
                            kind.setting == Part.MIN_ISR ? "min ISR" : "replication factor",
                            kind.reason.fact(),
                            String.join(", ", topics)),
                    kind.reason.cure())));
    return warnings;
  }
}
