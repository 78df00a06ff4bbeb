package kafkarf.audit;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.BrokerDefault;
import kafkarf.model.ClusterState;
import kafkarf.model.Topic;
import kafkarf.plan.PlanRequest;
import kafkarf.plan.placement.PlacementRules;
import org.jspecify.annotations.Nullable;

/**
 * The audit's checks of replication factors and min ISR. The advice is a factor of 3 with min ISR
 * 2, and never more replicas than there are brokers that can take one.
 */
final class SettingChecks {
  static final Notice MIN_ISR_UNKNOWN =
      Problem.MIN_ISR_UNKNOWN.notice(
          "The input does not show min.insync.replicas, so what happens to acks=all writes is"
              + " unknown.",
          "--min-isr N supplies it.");
  private static final Notice MIN_ISR_AT_FACTOR =
      Problem.MIN_ISR_AT_RF.notice(
          "min.insync.replicas is not below the replication factor, so one restart stops acks=all"
              + " writes. Before Kafka 3.7, one that is above it refuses them all the time.");
  private static final String TWO_COPIES =
      "With two copies, a restart leaves one: either writes stop or they are unprotected.";
  private static final int RECOMMENDED = 3;
  private static final int MOST_USEFUL = 4;

  private final ClusterState cluster;
  private final List<Topic> topics;
  private final Findings findings;
  private final int brokersUp;
  private final int advised;

  SettingChecks(ClusterState cluster, List<Topic> topics, Findings findings) {
    this.cluster = cluster;
    this.topics = topics;
    this.findings = findings;
    brokersUp = cluster.brokers().ids(PlacementRules.DEFAULT::mayReceive).size();
    advised = Math.min(RECOMMENDED, brokersUp);
  }

  void ofHolds(List<Audit.Held> held) {
    Set<String> audited = topics.stream().map(Topic::name).collect(toSet());
    for (Audit.Held hold : held) {
      if (audited.contains(hold.topic())) {
        findings.add(
            hold.running() && hold.plan() != null ? Finding.Severity.INFO : Finding.Severity.ERROR,
            Problem.MIN_ISR_HELD.notice(factOf(hold)),
            List.of(hold.topic()),
            new Finding.ShowStatus(hold.plan()));
      }
    }
  }

  private static String factOf(Audit.Held hold) {
    String risk = "acks=all writes can be acknowledged with fewer copies than the topic asks for.";
    if (hold.plan() == null) {
      return "A run that is not recorded here has lowered min.insync.replicas. Until that is put"
          + " back, "
          + risk;
    }
    if (hold.running()) {
      return "The run of %s has lowered min.insync.replicas while partitions move, and will put it back."
          .formatted(hold.plan());
    }
    return "A run of %s has lowered min.insync.replicas, and nobody is running that plan now. Until its next run, %s"
        .formatted(hold.plan(), risk);
  }

  /**
   * Checks the topics and the brokers' defaults against the built-in advice. An audit that has a
   * policy uses the policy instead.
   */
  void advise() {
    factors();
    mixedFactors();
    internalTopics();
    minIsrs();
    findings.info(MIN_ISR_UNKNOWN, namesOf(topics, topic -> !topic.settings().minIsrKnown()));
    if (topics.size() == cluster.topics().size()) {
      new TreeMap<>(cluster.defaults()).forEach(this::newTopics);
    }
  }

  private void factors() {
    SortedMap<Integer, List<Topic>> byFactor = new TreeMap<>();
    for (Topic topic : topics) {
      topic.partitions().stream()
          .mapToInt(p -> p.source().size())
          .distinct()
          .forEach(
              factor -> byFactor.computeIfAbsent(factor, first -> new ArrayList<>()).add(topic));
    }
    byFactor.forEach(this::factor);
  }

  private void factor(int factor, List<Topic> having) {
    List<String> names = namesOf(having, any -> true);
    if (factor == 1) {
      findings.error(
          Problem.RF_1.notice(
              "One copy: losing its broker loses the data. Never do this in production.",
              shortage()),
          names,
          raise(names, 1, 1));
    } else if (factor == 2 && advised > 2) {
      findings.warning(
          Problem.RF_2.notice(TWO_COPIES, "3 is recommended."), names, raise(names, 2, 2));
    } else if (factor == 2) {
      findings.info(Problem.RF_2.notice(TWO_COPIES, shortage()), names);
    } else if (factor > MOST_USEFUL) {
      findings.info(
          Problem.RF_ABOVE_4.notice(
              "More than four copies cost disk and acks=all latency for little gain.",
              "Fewer survive fewer losses, so lowering the factor is your choice."),
          namesOf(having, topic -> factor > topic.settings().minIsr() + 2));
    }
  }

  private void mixedFactors() {
    Notice notice =
        Problem.RF_MIXED.notice(
            "The replication factor differs between partitions, as after a change that was left"
                + " half done.");
    grouped(topic -> Audit.factorOf(topic).low() != Audit.factorOf(topic).high(), this::evenFactor)
        .forEach(
            (factor, mixed) -> {
              PlanRequest.Target target = new PlanRequest.Target(factor);
              List<String> below = namesOf(mixed, target::isAbove);
              List<String> above = namesOf(mixed, target::isBelow);
              findings.warning(
                  notice,
                  namesOf(mixed, any -> true),
                  Stream.of(
                          Finding.Replan.toFactor(below, 0, factor),
                          Finding.Replan.toFactor(above, 0, factor).lowering())
                      .filter(plan -> factor > 0 && !plan.request().selection().names().isEmpty())
                      .toArray(Finding.Remedy[]::new));
            });
  }

  /**
   * The replication factor to advise for a topic whose partitions have different factors. It is the
   * commonest one, so that a stray extra replica is dropped and not added to every other partition,
   * but no less than the advised factor.
   */
  private int evenFactor(Topic topic) {
    Map<Integer, Long> counts =
        topic.partitions().stream().collect(groupingBy(p -> p.source().size(), counting()));
    int commonest =
        Collections.max(
            counts.keySet(),
            Comparator.<Integer, Long>comparing(factor -> counts.getOrDefault(factor, 0L))
                .thenComparing(Comparator.naturalOrder()));
    int forMinIsr = Math.min(Audit.factorOf(topic).high(), topic.settings().minIsr());
    return Math.min(brokersUp, Math.max(Math.max(advised, commonest), forMinIsr));
  }

  private void internalTopics() {
    Set<String> kafkas =
        Stream.of(BrokerDefault.values())
            .map(BrokerDefault::topic)
            .filter(Objects::nonNull)
            .collect(toSet());
    Notice notice =
        Problem.INTERNAL_RF.notice(
            "Consumer groups and transactions across the cluster depend on internal topics.",
            shortage());
    grouped(
            topic -> kafkas.contains(topic.name()) && leastFactor(topic) < RECOMMENDED,
            SettingChecks::leastFactor)
        .forEach(
            (factor, weak) -> {
              List<String> names = namesOf(weak, any -> true);
              findings.warning(notice, names, raise(names, 0, factor));
            });
  }

  private void minIsrs() {
    Predicate<Topic> tight = topic -> topic.settings().minIsr() >= Math.max(2, leastFactor(topic));
    // More replicas come first. Min ISR is lowered only where there are enough already.
    grouped(tight, SettingChecks::leastFactor)
        .forEach(
            (factor, same) -> {
              List<String> names = namesOf(same, any -> true);
              if (factor < advised) {
                List<String> cured = namesOf(same, topic -> topic.settings().minIsr() < advised);
                findings.warning(MIN_ISR_AT_FACTOR, names, raise(cured, 0, factor));
              } else {
                findings.warning(
                    MIN_ISR_AT_FACTOR,
                    names,
                    Finding.Replan.toMinIsr(names, Math.max(1, factor - 1)).lowering());
              }
            });
    List<String> loose =
        namesOf(
            topics, topic -> topic.settings().minIsr() == 1 && leastFactor(topic) >= RECOMMENDED);
    findings.warning(
        Problem.MIN_ISR_1.notice(
            "With min.insync.replicas 1, an acknowledged write may have only one copy.",
            "2 is recommended."),
        loose,
        Finding.Replan.toMinIsr(loose, 2));
  }

  /**
   * Reports a broker default that would give new topics too few replicas, or min ISR 1. The default
   * for an internal topic matters only while that topic does not exist.
   */
  private void newTopics(BrokerDefault setting, int value) {
    String topic = setting.topic();
    if (setting == BrokerDefault.MIN_ISR) {
      if (value == 1 && advised == RECOMMENDED) {
        findings.warning(
            Problem.DEFAULT_MIN_ISR.notice(
                "A broker has min.insync.replicas=1, so a new topic can acknowledge a write that"
                    + " has one copy.",
                "Set it to 2 on the brokers, but only once every topic that inherits it has three"
                    + " replicas."),
            Findings.cluster(setting.key()));
      }
    } else if (setting != BrokerDefault.AUTO_LEADER_REBALANCE && value < advised) {
      String has = "A broker has %s=%s, so ".formatted(setting.key(), value);
      String cure = "Set it to 3 on the brokers and restart them.";
      if (topic == null) {
        findings.warning(
            Problem.DEFAULT_RF.notice(
                has + "a topic that is created without a factor may get too few replicas.",
                cure
                    + " In KRaft the controllers' own value applies too, and a client cannot read"
                    + " that."),
            Findings.cluster(setting.key()));
      } else if (cluster.topic(topic) == null) {
        findings.warning(
            Problem.DEFAULT_RF.notice(
                has + topic + " may get too few replicas when it is first needed.", cure),
            Findings.cluster(setting.key()));
      }
    }
  }

  private Finding.Remedy[] raise(List<String> names, int currentRf, int now) {
    return advised > now && !names.isEmpty()
        ? new Finding.Remedy[] {Finding.Replan.toFactor(names, currentRf, advised)}
        : new Finding.Remedy[0];
  }

  /** A sentence that says why fewer than three replicas are advised; null if three are. */
  private @Nullable String shortage() {
    if (advised == RECOMMENDED) {
      return null;
    }
    List<Integer> others =
        cluster.brokers().ids(broker -> !PlacementRules.DEFAULT.mayReceive(broker));
    return others.isEmpty()
        ? "With %s up, add brokers for more copies.".formatted(Words.count(brokersUp, "broker"))
        : "Only %s can take copies now; the cluster also has %s."
            .formatted(Words.count(brokersUp, "broker"), Words.brokers(others));
  }

  private static int leastFactor(Topic topic) {
    return Audit.factorOf(topic).low();
  }

  private SortedMap<Integer, List<Topic>> grouped(
      Predicate<Topic> which, Function<Topic, Integer> key) {
    return topics.stream().filter(which).collect(groupingBy(key, TreeMap::new, toList()));
  }

  private static List<String> namesOf(List<Topic> some, Predicate<Topic> which) {
    return some.stream().filter(which).map(Topic::name).toList();
  }
}
