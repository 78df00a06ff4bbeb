package kafkarf.format.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kafkarf.app.DescribedCluster;
import kafkarf.message.Notice;
import kafkarf.message.Problem;
import kafkarf.message.Words;
import kafkarf.model.Broker;
import kafkarf.model.Brokers;
import kafkarf.model.ClusterState;
import kafkarf.model.LogDirs;
import org.jspecify.annotations.Nullable;

/**
 * Works out which brokers exist and which are up, by combining the text inputs: the describe text,
 * the list of racks and the list of log directories. A broker that has answered one of Kafka's
 * tools is up, even if it is in no ISR. A broker that such a tool shows as down is taken as down,
 * and so gets no replicas.
 */
public final class BrokerStates {
  private static final String DESCRIBED = "the describe text";

  /** For each broker that some input shows as up, the name of that input, for use in warnings. */
  private final Map<Integer, String> up = new TreeMap<>();

  /** For each broker that some input shows as down, the name of that input. */
  private final Map<Integer, String> down = new TreeMap<>();

  private final Map<Integer, @Nullable String> racks = new TreeMap<>();

  /**
   * The brokers whose only replicas are still being added by a reassignment. Such a broker is in no
   * ISR whether it is up or not, so the describe text cannot tell its state.
   */
  private final Set<Integer> catchingUp = new TreeSet<>();

  private final List<Notice> warnings = new ArrayList<>();

  public BrokerStates(ClusterState described) {
    Set<Integer> adding = new HashSet<>();
    Set<Integer> holding = new HashSet<>();
    if (!described.brokers().ids(broker -> !broker.up()).isEmpty()) {
      described
          .topics()
          .forEach(
              topic ->
                  topic.partitions().stream()
                      .filter(p -> !described.brokers().allUp(p.replicas()))
                      .forEach(
                          p -> {
                            p.adding().addTo(adding);
                            p.source().addTo(holding);
                          }));
    }
    for (Broker broker : described.brokers().all()) {
      racks.put(broker.id(), null);
      if (!broker.up() && adding.contains(broker.id()) && !holding.contains(broker.id())) {
        catchingUp.add(broker.id());
      } else {
        (broker.up() ? up : down).put(broker.id(), DESCRIBED);
      }
    }
  }

  public void add(RackReader.Listing listing) {
    for (Broker broker : listing.brokers()) {
      racks.put(broker.id(), broker.rack());
    }
    if (!listing.fromTheCluster()) {
      return;
    }
    for (int id : racks.keySet()) {
      boolean listedUp =
          listing.brokers().stream().anyMatch(broker -> broker.id() == id && broker.up());
      (listedUp ? up : down).put(id, "the list of brokers");
    }
  }

  /**
   * Takes each broker that reported log directories as up. Call this after adding the racks: if any
   * racks are known, a broker that no earlier input names cannot be planned for, and is left out
   * with a warning.
   */
  public void add(LogDirs logs) {
    boolean anyRack = racks.values().stream().anyMatch(Objects::nonNull);
    List<Integer> leftOut = new ArrayList<>();
    for (int id : new TreeSet<>(logs.brokers().keySet())) {
      if (anyRack && !racks.containsKey(id)) {
        leftOut.add(id);
      } else if (!logs.of(id).dirs().isEmpty()) {
        racks.putIfAbsent(id, null);
        up.putIfAbsent(id, "the list of log directories");
      }
    }
    warnIfAny(
        leftOut, "The list of log directories has %s, which the racks do not name. Left out.");
  }

  /**
   * Adds brokers that the operator says exist. A broker that no input shows is taken as up and
   * empty, with a warning.
   */
  public void declare(Collection<Integer> ids) {
    List<Integer> unseen =
        ids.stream().filter(id -> !racks.containsKey(id)).distinct().sorted().toList();
    unseen.forEach(id -> racks.put(id, null));
    warnIfAny(unseen, "No input shows %s. Taken on trust, as up and empty: check the ids.");
  }

  private void warnIfAny(List<Integer> ids, String sentence) {
    if (!ids.isEmpty()) {
      warnings.add(Problem.BROKER_STATE_UNSURE.notice(sentence.formatted(Words.brokers(ids))));
    }
  }

  /**
   * Returns the cluster with the combined list of brokers, and with a warning for brokers whose
   * state is disputed or unknown.
   */
  public DescribedCluster applyTo(DescribedCluster described) {
    List<Integer> lagging =
        up.keySet().stream().filter(id -> DESCRIBED.equals(down.get(id))).toList();
    down.keySet().removeAll(lagging);
    warnIfAny(
        lagging,
        "In no ISR, though another input shows an answer from there: %s. Taken as up and catching"
            + " up. If that input is the older, save them again together.");
    Map<List<String>, List<Integer>> disputed =
        down.keySet().stream()
            .filter(up::containsKey)
            .collect(
                groupingBy(
                    id -> List.of(requireNonNull(up.get(id)), requireNonNull(down.get(id))),
                    LinkedHashMap::new,
                    toList()));
    disputed.forEach(
        (inputs, ids) ->
            warnIfAny(
                ids,
                "The inputs disagree about %s: up by "
                    + inputs.get(0)
                    + ", down by "
                    + inputs.get(1)
                    + ". Taken as down. One is stale; save them again"
                    + " together."));
    List<Integer> unknown =
        catchingUp.stream().filter(id -> !up.containsKey(id) && !down.containsKey(id)).toList();
    warnIfAny(
        unknown,
        "Only receiving copies, and so in no ISR whether up or not: %s. Taken as down; the output"
            + " of kafka-broker-api-versions.sh, given as the racks, would tell.");
    List<Broker> brokers = new ArrayList<>();
    racks.forEach(
        (id, rack) ->
            brokers.add(Broker.of(id, rack, !down.containsKey(id) && !unknown.contains(id))));
    Brokers all = new Brokers(brokers);
    return (all.equals(described.cluster().brokers())
            ? described
            : described.with(described.cluster().withBrokers(all)))
        .warning(warnings);
  }
}
