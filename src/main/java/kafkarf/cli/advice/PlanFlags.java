package kafkarf.cli.advice;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.message.Words;
import kafkarf.model.RackRules;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.DiskBudget;
import kafkarf.plan.placement.PlacementRules;

/** Turns a {@link PlanRequest} back into the command-line flags that ask for it. */
public final class PlanFlags {
  private PlanFlags() {}

  /**
   * Appends a request's flags to {@code start}, a plan or apply command that already says where the
   * cluster is.
   */
  public static CommandText of(CommandText start, PlanRequest request) {
    Selection topics = request.selection();
    PlacementRules rules = request.rules();
    Staging staging = request.staging();
    return start
        .withIf(topics.all() && request.policy() == null, "--all-topics")
        .topics(topics.topics())
        .topics(topics.names())
        .with(topics.excluded().stream().map(term -> "--exclude-topic=" + term).toList())
        .withIf(topics.excludeInternal(), "--exclude-internal")
        .unless("--current-rf", topics.currentRf(), 0)
        .with(of(request.target()))
        .option("--policy", request.policy() == null ? null : request.policy().source())
        .withIf(request.lower(), "--lower")
        .with(changing(rules))
        .with(placing(request))
        .unless(
            "--balance", Words.name(rules.balance()), Words.name(PlacementRules.DEFAULT.balance()))
        .withIf(staging.step(), "--step")
        .unless("--stage-partitions", staging.maxPartitions(), Staging.DEFAULT_PARTITIONS)
        .option(
            "--stage-bytes",
            staging.maxBytes() == Staging.ANY_SIZE ? null : Words.rate(staging.maxBytes()))
        .allowing(new TreeSet<>(request.allowed()))
        .throttle(request.throttle());
  }

  private static List<String> of(PlanRequest.Target target) {
    return CommandText.of()
        .unless("--replication-factor", target.replicationFactor(), 0)
        .unless("--set-min-isr", target.minIsr(), 0)
        .words();
  }

  /**
   * The flags that change replica lists without changing the replication factor, such as {@code
   * --replace-brokers} and {@code --rebalance}.
   */
  private static List<String> changing(PlacementRules rules) {
    return CommandText.of()
        .brokers("--replace-brokers", rules.replacedBrokers())
        .withIf(rules.leaders().balanced(), "--balance-leaders")
        .brokers("--demote-brokers", rules.leaders().demoted())
        .unless("--leader-racks", String.join(",", rules.leaders().racks()), "")
        .withIf(rules.fixRacks(), rules.rebalance() ? "--rebalance" : "--fix-racks")
        .words();
  }

  public static List<String> of(RackRules racks) {
    String given =
        new TreeMap<>(racks.given())
            .entrySet().stream()
                .map(each -> each.getKey() + ":" + each.getValue())
                .collect(joining(","));
    return CommandText.of()
        .withIf(racks.ignored(), "--disable-rack-aware")
        .unless("--racks", given, "")
        .option("--rack-levels", racks.levels())
        .words();
  }

  /** The flags that give a further plan the same brokers, racks and disk limit as this request. */
  static List<String> placing(PlanRequest request) {
    PlacementRules rules = request.rules();
    return CommandText.of()
        .brokers("--broker-list", rules.brokerList())
        .brokers("--exclude-brokers", rules.excludedBrokers())
        .with(of(request.racks()))
        .unless("--max-disk-percent", rules.maxDiskPercent(), DiskBudget.DEFAULT_PERCENT)
        .words();
  }
}
