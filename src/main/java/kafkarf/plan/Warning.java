package kafkarf.plan;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import kafkarf.message.Words;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.guard.Violation;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/** Something to know about a plan or its input, which stops nothing. */
public interface Warning {
  String text();

  /**
   * The same for somebody who approves the change, and types no flags. Empty if it is not for them.
   */
  default String risk() {
    return text();
  }

  /** The rules under which a plan would not have this warning; null if there are none. */
  default @Nullable PlacementRules mended(PlacementRules rules) {
    return null;
  }

  /** Whether the preview of a run says the same. */
  default boolean previewed() {
    return false;
  }

  /** A warning that no code has to tell from another. */
  record Text(
      String text,
      String risk,
      boolean previewed,
      Function<PlacementRules, @Nullable PlacementRules> mend)
      implements Warning {
    Text mendedBy(Function<PlacementRules, @Nullable PlacementRules> other) {
      return new Text(text, risk, previewed, other);
    }

    Text alsoPreviewed() {
      return new Text(text, risk, true, mend);
    }

    @Override
    public @Nullable PlacementRules mended(PlacementRules rules) {
      return mend.apply(rules);
    }
  }

  static Text of(String text, String risk) {
    return new Text(text, risk, false, rules -> null);
  }

  static Text of(String text) {
    return of(text, text);
  }

  static List<String> texts(Collection<Warning> warnings) {
    return warnings.stream().map(Warning::text).toList();
  }

  /** For every case of one guard that was lifted. */
  static Warning allowedPast(Guard guard, List<Violation> cases) {
    return of(
            "Allowed past %s: %s.".formatted(guard.id(), Violation.first(cases)),
            "A safety check (%s) was overridden: %s.".formatted(guard.id(), Violation.first(cases)))
        .alsoPreviewed();
  }

  static Warning failedDirs(int broker, List<String> paths) {
    return of(
        ("Broker %s has a failed log directory: %s. Its replicas there are"
                + " offline until the disk is mended and the broker restarted.")
            .formatted(broker, Words.some(paths)));
  }

  static Warning noneToSpare(List<String> topics) {
    return of(
        "The replication factor will not exceed min.insync.replicas, so one restart stops acks=all writes: %s."
            .formatted(Words.some(topics)));
  }

  record MinIsrNotRaised(List<String> topics) implements Warning {
    @Override
    public String text() {
      return ("min.insync.replicas of %s is left alone, because some partition stays"
              + " below that many replicas. Plan again once it can be raised.")
          .formatted(Words.some(topics));
    }

    @Override
    public String risk() {
      return ("Min ISR of %s is not raised, because some"
              + " partition keeps too few replicas for it.")
          .formatted(Words.some(topics));
    }
  }

  record LopsidedLeaders(int broker, int led, int partitions, int ceiling) implements Warning {
    @Override
    public String text() {
      return ("Leaders are lopsided: broker %s is the preferred leader of %s of %s. With"
              + " --balance-leaders, which copies nothing, no broker leads more than %s.")
          .formatted(
              broker,
              Words.number(led),
              Words.count(partitions, "partition"),
              Words.number(ceiling));
    }

    @Override
    public String risk() {
      return "The load stays uneven: broker %s is the preferred leader of %s of %s."
          .formatted(broker, Words.number(led), Words.count(partitions, "partition"));
    }

    @Override
    public PlacementRules mended(PlacementRules rules) {
      return rules.balancingLeaders(true);
    }
  }
}
