package kafkarf.cli.advice;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.audit.Finding;
import kafkarf.audit.Fix;
import kafkarf.audit.Mender;
import kafkarf.plan.PlanRequest;

/**
 * Turns the remedies for an audit's findings into commands to type against the cluster that was
 * audited.
 *
 * @param source the flags that give plan or apply the same cluster, with the same racks
 * @param live whether the source is a live cluster, which apply needs
 */
public record Remedies(List<String> source, boolean live, ConnectionFlags connection) {

  public CommandText plan(PlanRequest request) {
    return PlanFlags.of(CommandText.of("kafka-rf", "plan").with(source), request);
  }

  public CommandText of(Fix.Step step) {
    if (!live) {
      return plan(step.request());
    }
    return PlanFlags.of(CommandText.of("kafka-rf", "apply").with(source), step.request())
        .withIf(step.needsHoldFlag(), "--hold-min-isr");
  }

  /**
   * The commands that fix one problem that the audit found, without regard to the other problems.
   * Plan commands cover only the topics that {@code topics} accepts.
   */
  public List<CommandText> of(Finding finding, Mender mender, Predicate<String> topics) {
    return Stream.concat(
            mender.requestsFor(finding, topics).stream().map(this::plan),
            finding.remedies().stream().flatMap(remedy -> besidePlans(remedy).stream()))
        .distinct()
        .toList();
  }

  private List<CommandText> besidePlans(Finding.Remedy remedy) {
    if (remedy instanceof Finding.ShowStatus show) {
      return List.of(
          show.plan() == null
              ? connection.command("status")
              : connection.command("status", show.plan()));
    }
    if (remedy instanceof Finding.ClearThrottles throttles) {
      return connection.deleting(throttles.keys());
    }
    if (remedy instanceof Finding.AddPartitions add) {
      // kafka-topics.sh takes the name for a pattern.
      return List.of(
          CommandText.of("kafka-topics.sh")
              .with(connection.stock())
              .with("--alter", "--topic", add.topic().replace(".", "[.]"))
              .option("--partitions", add.partitions()));
    }
    if (remedy instanceof Finding.ElectPreferredLeaders) {
      List<String> flags = new ArrayList<>(connection.stock());
      Collections.replaceAll(flags, "--command-config", "--admin.config");
      flags.addAll(List.of("--election-type", "preferred", "--all-topic-partitions"));
      return List.of(CommandText.of("kafka-leader-election.sh").with(flags));
    }
    return List.of();
  }
}
