package kafkarf.format.stored;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static kafkarf.format.stored.StoredFormat.constant;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import kafkarf.format.FiguresJson;
import kafkarf.format.stored.StoredFormat.MayBeAbsent;
import kafkarf.message.Words;
import kafkarf.model.Assignment;
import kafkarf.model.Broker;
import kafkarf.model.Plan;
import kafkarf.model.RackRules;
import kafkarf.model.TopicSettings;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.Policy;
import kafkarf.plan.Proposal;
import kafkarf.plan.Selection;
import kafkarf.plan.Staging;
import kafkarf.plan.guard.Guard;
import kafkarf.plan.placement.LeaderRules;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * The fields of plan.json, the manifest of a plan folder. Version 2 added {@code minIsrTargets}.
 *
 * <p>Apart from {@code options}, the fields of type Object are for people, and those that a report
 * needs are read back as a {@link PlanSummary}. Of these fields, a run needs only the racks in
 * {@code brokers}.
 */
public record StoredPlan(
    String id,
    @Nullable String clusterId,
    @Nullable String source,
    Object options,
    @MayBeAbsent Object figures,
    @MayBeAbsent @JsonInclude Object brokers,
    @MayBeAbsent @Nullable Object replaced,
    List<TopicV1> topics,
    @MayBeAbsent @Nullable SortedMap<String, Integer> minIsrTargets,
    @MayBeAbsent @Nullable List<OverridesV1> found,
    List<StageV1> stages,
    @MayBeAbsent @JsonInclude Object warnings,
    @MayBeAbsent @JsonInclude @Nullable Object notices,
    @MayBeAbsent @JsonInclude @Nullable Object risks,
    SortedMap<String, String> files)
    implements StoredFormat.Fields<PlanManifest> {

  record TopicV1(
      String name,
      @Nullable String id,
      @Nullable Integer minIsr,
      @MayBeAbsent boolean uncleanElection,
      @MayBeAbsent @Nullable Integer partitions,
      @MayBeAbsent @Nullable Long bytesToCopy,
      @MayBeAbsent @Nullable Long bytesToDrop) {}

  record BrokerV1(int id, @Nullable String rack, @MayBeAbsent @Nullable String site, boolean up) {
    /**
     * Converts a broker in plan.json to a {@link Broker}. A {@code Broker} reads a slash in a rack
     * name as site/rack, so if the plan gave the broker no site, slashes are replaced to keep the
     * name a plain rack.
     */
    Broker toModel() {
      return Broker.of(id, rack == null || site != null ? rack : rack.replace('/', '|'), up);
    }
  }

  record StageV1(
      int number, int round, boolean canary, int partitions, @Nullable Long bytesToCopy) {}

  /**
   * The options that the plan was made with, each named after its command-line flag. A plan made
   * from a reassignment file has none.
   */
  @JsonNaming(PropertyNamingStrategies.KebabCaseStrategy.class)
  record OptionsV1(
      int replicationFactor,
      boolean allTopics,
      List<String> topic,
      List<String> topicsToMove,
      List<String> excludeTopic,
      boolean excludeInternal,
      @Nullable Integer currentRf,
      boolean lower,
      SortedSet<Integer> brokerList,
      SortedSet<Integer> excludeBrokers,
      boolean disableRackAware,
      String balance,
      boolean fixRacks,
      boolean step,
      int stagePartitions,
      @Nullable Long stageBytes,
      List<String> allow,
      int maxDiskPercent,
      @MayBeAbsent @Nullable Long throttle,
      @MayBeAbsent @Nullable SortedSet<Integer> replaceBrokers,
      @MayBeAbsent boolean balanceLeaders,
      @MayBeAbsent @Nullable Integer setMinIsr,
      @MayBeAbsent @Nullable String policy,
      @MayBeAbsent @Nullable String policyDigest,
      @MayBeAbsent boolean rebalance,
      @MayBeAbsent @Nullable SortedSet<Integer> demoteBrokers,
      @MayBeAbsent @Nullable SortedSet<String> leaderRacks,
      @MayBeAbsent @Nullable SortedMap<Integer, String> racks,
      @MayBeAbsent @Nullable String rackLevels) {
    static OptionsV1 of(PlanRequest request) {
      Selection topics = request.selection();
      PlacementRules rules = request.rules();
      Staging staging = request.staging();
      return new OptionsV1(
          request.target().replicationFactor(),
          topics.all(),
          topics.topics(),
          topics.names(),
          topics.excluded(),
          topics.excludeInternal(),
          topics.currentRf() == 0 ? null : topics.currentRf(),
          request.lower(),
          new TreeSet<>(rules.brokerList()),
          new TreeSet<>(rules.excludedBrokers()),
          request.racks().ignored(),
          Words.name(rules.balance()),
          rules.movable() == PlacementRules.Movable.FOR_RACKS,
          staging.step(),
          staging.maxPartitions(),
          staging.maxBytes() == Staging.ANY_SIZE ? null : staging.maxBytes(),
          request.allowed().stream().sorted().map(Guard::id).toList(),
          rules.maxDiskPercent(),
          request.throttle(),
          new TreeSet<>(rules.replacedBrokers()),
          rules.leaders().balanced(),
          request.target().minIsr() == 0 ? null : request.target().minIsr(),
          request.policy() == null ? null : request.policy().source(),
          request.policy() == null ? null : request.policy().digest(),
          rules.rebalance(),
          new TreeSet<>(rules.leaders().demoted()),
          new TreeSet<>(rules.leaders().racks()),
          new TreeMap<>(request.racks().given()),
          request.racks().levels());
    }

    PlanRequest toModel() {
      int factorNow = requireNonNullElse(currentRf, 0);
      var topics =
          new Selection(allTopics, topic, topicsToMove, excludeTopic, excludeInternal, factorNow);
      var even = constant(PlacementRules.Balance.class, balance);
      var rules =
          new PlacementRules(
              even,
              PlacementRules.Movable.of(fixRacks, rebalance),
              brokerList,
              excludeBrokers,
              maxDiskPercent,
              requireNonNullElse(replaceBrokers, Set.of()),
              new LeaderRules(
                  balanceLeaders,
                  requireNonNullElse(demoteBrokers, Set.of()),
                  requireNonNullElse(leaderRacks, Set.of())));
      var told = new RackRules(disableRackAware, requireNonNullElse(racks, Map.of()), rackLevels);
      var staging =
          new Staging(step, stagePartitions, requireNonNullElse(stageBytes, Staging.ANY_SIZE));
      Set<Guard> allowed = allow.stream().map(id -> constant(Guard.class, id)).collect(toSet());
      var target = new PlanRequest.Target(replicationFactor, requireNonNullElse(setMinIsr, 0));
      Policy rulesFrom =
          policy == null
              ? null
              : new Policy(
                  policy, List.of(), requireNonNullElse(policyDigest, "unknown"), List.of());
      return new PlanRequest(
          topics, target, rulesFrom, lower, rules, told, staging, allowed, throttle);
    }
  }

  public static StoredPlan of(
      Proposal proposal,
      PlanSummary summary,
      SortedMap<String, String> files,
      @Nullable String source) {
    Plan plan = proposal.plan();
    Function<String, PlanSummary.TopicBytes> bytes = summary.bytes();
    List<TopicV1> topics = new ArrayList<>();
    for (var topic : plan.topics().entrySet()) {
      String name = topic.getKey();
      Plan.TopicStamp stamp = topic.getValue();
      Integer minIsr = stamp.minIsr() == TopicSettings.UNKNOWN_MIN_ISR ? null : stamp.minIsr();
      topics.add(
          new TopicV1(
              name,
              stamp.id(),
              minIsr,
              stamp.uncleanElection(),
              plan.partitionCounts().get(name),
              bytes.apply(name).bytesToCopy(),
              bytes.apply(name).bytesToDrop()));
    }
    List<StageV1> stages =
        FiguresJson.stages(proposal).stream()
            .map(
                s ->
                    new StageV1(s.number(), s.round(), s.canary(), s.partitions(), s.bytesToCopy()))
            .toList();
    String id = idOf(plan.clusterId(), plan.topics(), plan.minIsrTargets(), stages, files);
    Object options = proposal.request() == null ? Map.of() : OptionsV1.of(proposal.request());

    return new StoredPlan(
        id,
        plan.clusterId(),
        source,
        options,
        summary.figures(),
        summary.brokers(),
        FiguresJson.replaced(proposal),
        topics,
        plan.minIsrTargets(),
        OverridesV1.of(plan.found()),
        stages,
        summary.warnings(),
        summary.notices(),
        summary.risks(),
        files);
  }

  @Override
  public PlanManifest toModel() {
    SortedMap<String, Integer> targets = requireNonNullElse(minIsrTargets, new TreeMap<>());
    SortedMap<String, Plan.TopicStamp> stamps = new TreeMap<>();
    Map<String, Integer> counts = new HashMap<>();
    for (TopicV1 topic : topics) {
      stamps.put(
          topic.name(),
          new Plan.TopicStamp(
              topic.id(),
              requireNonNullElse(topic.minIsr(), TopicSettings.UNKNOWN_MIN_ISR),
              null,
              topic.uncleanElection()));
      counts.compute(topic.name(), (name, none) -> topic.partitions());
    }
    if (!idOf(clusterId, stamps, targets, stages, files).equals(id)) {
      throw new IllegalArgumentException("its content does not match its id");
    }
    PlanRequest request =
        options.equals(Map.of())
            ? null
            : StoredFormat.bind(options, OptionsV1.class, "options").toModel();
    List<Integer> rounds = stages.stream().map(StageV1::round).toList();
    return new PlanManifest(
        id,
        clusterId,
        stamps,
        targets,
        counts,
        rounds,
        files,
        source,
        request,
        Stream.of(
                StoredFormat.bind(
                    requireNonNullElse(brokers, List.of()), BrokerV1[].class, "brokers"))
            .map(BrokerV1::toModel)
            .toList(),
        OverridesV1.toModel(found));
  }

  /**
   * Computes the plan's id: a SHA-256 over the digests of its assignment files, its rounds, its
   * cluster and topic ids, and its new min ISRs.
   */
  private static String idOf(
      @Nullable String clusterId,
      SortedMap<String, Plan.TopicStamp> topics,
      SortedMap<String, Integer> minIsrTargets,
      List<StageV1> stages,
      SortedMap<String, String> files) {
    StringBuilder text = new StringBuilder(requireNonNullElse(clusterId, "null"));
    text.append(
        stages.stream()
            .map(stage -> Integer.toString(stage.round()))
            .collect(joining(", ", "\n[", "]\n")));
    topics.forEach((name, stamp) -> text.append(name).append(' ').append(stamp.id()).append('\n'));
    files.forEach(
        (path, digest) -> text.append(path.endsWith(".json") ? path + " " + digest + "\n" : ""));
    minIsrTargets.forEach((name, value) -> text.append(name + " min ISR " + value + "\n"));
    return Digests.sha256(text.toString());
  }

  /**
   * Computes a digest of the replica lists that a reassignment file asks for. The order of its
   * entries and its layout do not affect the digest.
   */
  public static String sourceOf(Assignment file) {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (var entry : new TreeMap<>(file.targets()).entrySet()) {
      String list = entry.getValue().stream().mapToObj(Integer::toString).collect(joining(","));
      text.add(entry.getKey().topic() + "-" + entry.getKey().partition() + "=[" + list + "]");
    }
    return Digests.sha256(text.toString());
  }
}
