package kafkarf.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kafkarf.message.Words;
import kafkarf.model.BrokerDefault;
import kafkarf.model.ClusterState;
import kafkarf.model.Partition;
import kafkarf.model.Topic;
import kafkarf.plan.Figures;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.guard.MinIsrGuard;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * Findings about replication factors and min ISR. The advice is 3 and 2, and never more replicas
 * than there are brokers up.
 */
final class SettingChecks {
  static final String MIN_ISR_UNKNOWN =
      "The input does not show min.insync.replicas, so what happens to acks=all writes is unknown."
          + " --min-isr N supplies it.";
  private static final String MIN_ISR_AT_FACTOR =
      "min.insync.replicas is not below the replication factor, so one restart stops acks=all"
          + " writes. Before Kafka 3.7, one that is above it refuses them all the time.";
  private static final String TWO_COPIES =
      "With two copies, a restart leaves one: either writes stop or they are unprotected.";
  private static final int RECOMMENDED = 3;
  private static final int MOST_USEFUL = 4;

  private final ClusterState cluster;
  private final Findings findings;
  private final int brokersUp;
  private final int advised;

  private record MinIsrAdvice(String finding, String why, int factor, int value, boolean lowers) {}

  private final Map<MinIsrAdvice, List<String>> toSet = new LinkedHashMap<>();

  SettingChecks(ClusterState cluster, Findings findings) {
    this.cluster = cluster;
    this.findings = findings;
    brokersUp = cluster.brokers().ids(PlacementRules.DEFAULT::mayReceive).size();
    advised = Math.min(RECOMMENDED, brokersUp);
  }

  void ofHolds(List<Topic> topics, List<Audit.Held> held) {
    for (Audit.Held hold : held) {
      List<String> names = topics.stream().map(Topic::name).filter(hold.topic()::equals).toList();
      Finding.Remedy look = new Finding.ShowStatus(hold.plan());
      if (hold.plan() == null) {
        findings.error(
            "min-isr-held",
            names,
            "A run that is not recorded here has lowered min.insync.replicas. Unless it is still"
                + " going on, acks=all writes can be acknowledged with fewer copies than the topic"
                + " asks for until that is put back.",
            look);
      } else if (hold.running()) {
        findings.info(
            "min-isr-held",
            names,
            ("The run of %s has lowered min.insync.replicas while"
                    + " partitions move, and will put it back.")
                .formatted(hold.plan()),
            look);
      } else {
        findings.error(
            "min-isr-held",
            names,
            ("A run of %s has lowered min.insync.replicas, and nobody is running"
                    + " that plan now. Until its next run, acks=all writes can be"
                    + " acknowledged with fewer copies than the topic asks for.")
                .formatted(hold.plan()),
            look);
      }
    }
  }

  void advise(List<Topic> topics) {
    SortedMap<Integer, List<String>> byFactor = new TreeMap<>();
    SortedMap<Integer, List<String>> mixed = new TreeMap<>();
    SortedMap<Integer, List<String>> internal = new TreeMap<>();
    SortedMap<Integer, List<String>> tight = new TreeMap<>();
    for (Topic topic : topics) {
      Figures.Range factor = Audit.factorOf(topic);
      IntStream factors =
          factor.low() == factor.high()
              ? IntStream.of(factor.low())
              : topic.partitions().stream().mapToInt(p -> p.source().size()).distinct();
      factors.forEach(each -> add(byFactor, each, topic));
      if (factor.low() != factor.high()) {
        add(
            mixed,
            Math.min(
                brokersUp,
                Math.max(
                    Math.max(advised, commonestFactor(topic)),
                    Math.min(factor.high(), topic.settings().minIsr()))),
            topic);
      }
      if (Stream.of(BrokerDefault.values()).anyMatch(kafkas -> topic.name().equals(kafkas.topic()))
          && factor.low() < RECOMMENDED) {
        add(internal, factor.low(), topic);
      }
      minIsr(topic, factor.low(), tight);
    }
    byFactor.forEach(this::factor);
    mixed.forEach(
        (target, names) ->
            replan(
                "rf-mixed",
                names,
                "The replication factor differs between partitions, as after a change that was left"
                    + " half done.",
                target));
    String internalWhy =
        Words.and(
            "Consumer groups and transactions across the cluster depend on internal topics.",
            shortage());
    internal.forEach(
        (now, names) -> findings.warning("internal-rf", names, internalWhy, raise(names, 0, now)));
    tight.forEach((to, names) -> replan("min-isr-at-rf", names, MIN_ISR_AT_FACTOR, to));
    toSet.forEach(
        (advice, names) ->
            findings.warning(
                advice.finding(), names, advice.why(), setting(advice, names, topics)));
    findings.info(
        "min-isr-unknown",
        topics.stream().filter(topic -> !topic.settings().minIsrKnown()).map(Topic::name).toList(),
        MIN_ISR_UNKNOWN);
    if (topics.size() == cluster.topics().size()) {
      new TreeMap<>(cluster.defaults()).forEach(this::newTopics);
    }
  }

  /** A default matters only for a topic that is still to be created. */
  private void newTopics(BrokerDefault setting, int factor) {
    String topic = setting.topic();
    if (setting == BrokerDefault.MIN_ISR) {
      findings.warning(
          "default-min-isr",
          factor == 1 && advised == RECOMMENDED
              ? List.of(new Findings.Subject("cluster", setting.key()))
              : List.of(),
          "A broker has min.insync.replicas=1, so a new topic can acknowledge a write that has one"
              + " copy. Set it to 2 on the brokers, but only once every topic that inherits it has"
              + " three replicas.");
    } else if (setting != BrokerDefault.AUTO_LEADER_REBALANCE
        && factor < advised
        && (topic == null || cluster.topic(topic) == null)) {
      findings.warning(
          "default-rf",
          List.of(new Findings.Subject("cluster", setting.key())),
          topic == null
              ? ("A broker has %s=%s, so a topic that is created without a factor may get too few"
                      + " replicas. Set it to 3 on the brokers and restart them. In KRaft the"
                      + " controllers' own value applies too, and a client cannot read that.")
                  .formatted(setting.key(), factor)
              : ("A broker has %s=%s, so %s may get too few replicas when it is first"
                      + " needed. Set it to 3 on the brokers and restart them.")
                  .formatted(setting.key(), factor, topic));
    }
  }

  /** The topics can be selected by their factor if the plan would then change no others. */
  private static Finding.Remedy setting(
      MinIsrAdvice advice, List<String> names, List<Topic> selected) {
    int factor = advice.factor();
    long changed =
        selected.stream()
            .filter(
                t ->
                    t.settings().minIsr() != advice.value()
                        && t.partitions().stream().anyMatch(p -> p.source().size() == factor))
            .count();
    return new Finding.Replan(
        names,
        false,
        changed == names.size() ? factor : 0,
        new PlanRequest.Target(0, advice.value()),
        PlacementRules.DEFAULT,
        advice.lowers(),
        Set.of());
  }

  private void replan(String finding, List<String> names, String why, int factor) {
    findings.warning(finding, names, why, Finding.Replan.toFactor(names, 0, factor));
  }

  /** A stray replica is dropped, not matched. Of two that are as common, the higher. */
  private static int commonestFactor(Topic topic) {
    Map<Integer, Long> counts =
        topic.partitions().stream()
            .collect(groupingBy(p -> p.source().size(), Collectors.counting()));
    return Collections.max(
        counts.keySet(),
        Comparator.<Integer, Long>comparing(factor -> counts.getOrDefault(factor, 0L))
            .thenComparing(Comparator.naturalOrder()));
  }

  private void factor(int factor, List<String> names) {
    if (factor == 1) {
      findings.error(
          "rf-1",
          names,
          Words.and(
              "One copy: losing its broker loses the data. Never do this in production.",
              shortage()),
          raise(names, 1, 1));
    } else if (factor == 2 && advised > 2) {
      String why = Words.and(TWO_COPIES, "3 is recommended.");
      findings.warning("rf-2", names, why, raise(names, 2, 2));
    } else if (factor == 2) {
      findings.info("rf-2", names, Words.and(TWO_COPIES, shortage()));
    } else if (factor > MOST_USEFUL) {
      findings.info(
          "rf-above-4",
          names.stream()
              .filter(name -> factor > requireNonNull(cluster.topic(name)).settings().minIsr() + 2)
              .toList(),
          "More than four copies cost disk and acks=all latency for little gain. Fewer survive"
              + " fewer losses, so lowering the factor is your choice.");
    }
  }

  private void minIsr(Topic topic, int factor, Map<Integer, List<String>> tight) {
    int minIsr = topic.settings().minIsr();
    if (minIsr >= factor && minIsr > 1) {
      if (factor < RECOMMENDED && minIsr < advised) {
        add(tight, advised, topic);
      } else {
        adviseMinIsr(
            "min-isr-at-rf", topic.name(), MIN_ISR_AT_FACTOR, factor, Math.max(1, factor - 1));
      }
    } else if (minIsr == 1 && factor >= RECOMMENDED) {
      adviseMinIsr(
          "min-isr-1",
          topic.name(),
          "With min.insync.replicas 1, an acknowledged write may have only one copy. 2 is"
              + " recommended.",
          factor,
          2);
    }
  }

  /** The command is given only if the whole topic, selected or not, can take the change now. */
  private void adviseMinIsr(String finding, String name, String why, int factor, int value) {
    Topic topic = requireNonNull(cluster.topic(name));
    if (MinIsrGuard.obstacle(topic) == null
        && topic.partitions().stream().allMatch(p -> canTake(topic, p, value))) {
      MinIsrAdvice advice =
          new MinIsrAdvice(finding, why, factor, value, value < topic.settings().minIsr());
      toSet.computeIfAbsent(advice, key -> new ArrayList<>()).add(name);
    } else {
      findings.warning(
          finding,
          List.of(name),
          Words.and(
              why,
              "Do not change it yet: a partition is offline, is short of replicas in sync, or may"
                  + " have an ELR."));
    }
  }

  /** Not every input shows the ELR, which a partition has only with fewer in sync than min ISR. */
  private boolean canTake(Topic topic, Partition partition, int minIsr) {
    boolean mayHideElr =
        !topic.acceptsAcksAll(partition)
            || (!cluster.gaps().isEmpty() && partition.inSync().size() < topic.settings().minIsr());
    return !mayHideElr
        && !partition.moving()
        && partition.replicas().size() >= minIsr
        && topic.withMinIsr(minIsr).acceptsAcksAll(partition);
  }

  private Finding.Remedy[] raise(List<String> names, int currentRf, int now) {
    return advised > now
        ? new Finding.Remedy[] {Finding.Replan.toFactor(names, currentRf, advised)}
        : new Finding.Remedy[0];
  }

  private @Nullable String shortage() {
    List<Integer> others =
        cluster.brokers().ids(broker -> !PlacementRules.DEFAULT.mayReceive(broker));
    String why =
        others.isEmpty()
            ? "With %s up, add brokers for more copies.".formatted(Words.count(brokersUp, "broker"))
            : "Only %s can take copies now; the cluster also has %s."
                .formatted(Words.count(brokersUp, "broker"), Words.brokers(others));
    return advised < RECOMMENDED ? why : null;
  }

  private static void add(Map<Integer, List<String>> groups, int key, Topic topic) {
    groups.computeIfAbsent(key, k -> new ArrayList<>()).add(topic.name());
  }
}
