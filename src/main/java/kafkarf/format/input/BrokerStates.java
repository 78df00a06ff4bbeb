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
 * Works out which brokers there are and which are up, from everything that text inputs say of them.
 * One that has answered a tool of Kafka's is up, whatever the ISRs suggest; one that such a tool
 * calls down gets no replicas.
 */
public final class BrokerStates {
  private static final String DESCRIBED = "the describe text";

  /** By broker: an input that calls it up, and one that calls it down. */
  private final Map<Integer, String> up = new TreeMap<>();

  private final Map<Integer, String> down = new TreeMap<>();
  private final Map<Integer, @Nullable String> racks = new TreeMap<>();

  /** Those that only receive copies, and so are in no ISR whether they are up or not. */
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
    for (int id : listing.fromTheCluster() ? racks.keySet() : Set.<Integer>of()) {
      boolean listedUp =
          listing.brokers().stream().anyMatch(broker -> broker.id() == id && broker.up());
      (listedUp ? up : down).put(id, "the list of brokers");
    }
  }

  /** Call it after the racks: where there are some, a broker without one cannot be planned for. */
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

  /** Brokers that the operator says exist. */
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

  /** The cluster with these brokers, and with what is in doubt about them. */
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
